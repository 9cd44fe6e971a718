/* A fatbin is a header and then entries, each a header and a cubin or PTX that may be compressed.
 */
#include "cubin.h"

#include <lz4.h>
#include <stdlib.h>
#include <zstd.h>

#define FATBIN_MAGIC 0xba55ed50U
enum { FATBIN_HEADER = 16, FATBIN_SIZE_AT = 8 };
enum {
    KIND_AT = 0,
    HEADER_SIZE_AT = 4,
    BODY_SIZE_AT = 8,
    PACKED_SIZE_AT = 16,
    ARCH_AT = 28,
    FLAGS_AT = 40,
    UNPACKED_SIZE_AT = 56
};
enum { KIND_PTX = 1, KIND_CUBIN = 2, FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000 };
enum { OUR_ARCH = 90, MOST_ARCH = 999, MOST_UNPACKED = 1 << 30 };

typedef struct Entry {
    View header;
    View body;
} Entry;

/* Only a cubin tells what its kernels need, so any cubin comes before PTX. */
static uint64_t merit_of(View header) {
    uint64_t kind = view_number(header, KIND_AT, 2), arch = view_number(header, ARCH_AT, 4);
    if ((kind != KIND_PTX && kind != KIND_CUBIN) || arch > MOST_ARCH)
        return 0;
    return (kind * 2 + (arch == OUR_ARCH)) * (MOST_ARCH + 1) + arch;
}

static Entry best_entry(View entries) {
    Entry best = {0};
    for (uint64_t at = 0;;) {
        View header = view_part(entries, at, view_number(entries, at + HEADER_SIZE_AT, 4));
        View body = view_part(entries, at + header.size, view_number(header, BODY_SIZE_AT, 8));
        if (!body.size)
            return best;
        if (merit_of(header) > merit_of(best.header))
            best = (Entry){header, body};
        at += header.size + body.size;
    }
}

static bool expand(Entry entry, Cubin *cubin) {
    uint64_t flags = view_number(entry.header, FLAGS_AT, 8);
    bool plain = !(flags & (FLAG_LZ4 | FLAG_ZSTD));
    View packed = view_part(entry.body, 0, view_number(entry.header, PACKED_SIZE_AT, 4));
    size_t size = plain ? entry.body.size : view_number(entry.header, UNPACKED_SIZE_AT, 8);
    if (!size || size > MOST_UNPACKED || !(plain || packed.size) || !(cubin->elf = malloc(size)))
        return false;
    cubin->size = size;
    if (plain)
        return memcpy(cubin->elf, entry.body.data, size);
    if (flags & FLAG_ZSTD)
        return ZSTD_decompress(cubin->elf, size, packed.data, packed.size) == size;
    return LZ4_decompress_safe((const char *)packed.data, (char *)cubin->elf, (int)packed.size,
                               (int)size) == (int)size;
}

Cubin fatbin_unpack(const uint8_t *fatbin, size_t most) {
    View whole = {fatbin, fatbin ? most : 0};
    if (view_number(whole, 0, 4) != FATBIN_MAGIC)
        return (Cubin){0};
    Entry entry =
        best_entry(view_part(whole, FATBIN_HEADER, view_number(whole, FATBIN_SIZE_AT, 8)));
    Cubin cubin = {.arch = (int)view_number(entry.header, ARCH_AT, 4)};
    if (view_number(entry.header, KIND_AT, 2) != KIND_CUBIN || expand(entry, &cubin))
        return cubin;
    free(cubin.elf);
    return (Cubin){0};
}
