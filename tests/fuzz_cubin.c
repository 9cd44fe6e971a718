/* Damages the device code in sample.fatbin, packed and unpacked, and reads it as the stand-in does.
 * An input is a list of edits, each two bytes of position and one of value. */
#include "dryrun/cubin.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static uint8_t fatbin[1 << 16];
static size_t fatbin_size;
static Cubin sample;
static const char *kernel;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    FILE *file = fopen("sample.fatbin", "rb");
    if (!file)
        abort();
    fatbin_size = fread(fatbin, 1, sizeof fatbin, file);
    fclose(file);
    sample = fatbin_unpack(fatbin, fatbin_size);
    static const char prefix[] = ".nv.shared._Z";
    for (size_t at = 0; !kernel && at + sizeof prefix < sample.size; at++)
        if (!memcmp(sample.elf + at, prefix, sizeof prefix - 1))
            kernel = (const char *)sample.elf + at + strlen(".nv.shared.");
    /* As tests/targets/host_slips.cu declares it. */
    Needs needs = cubin_needs(&sample, kernel ? kernel : "");
    if (needs.most_threads != 96 || needs.static_shared != 4000 || !needs.registers)
        abort();
    return 0;
}

static uint8_t *damaged(const uint8_t *bytes, size_t count, const uint8_t *edits, size_t size) {
    uint8_t *copy = malloc(count);
    if (!copy)
        abort();
    memcpy(copy, bytes, count);
    for (size_t at = 0; at + 3 <= size; at += 3)
        copy[(size_t)(edits[at] | edits[at + 1] << 8) % count] = edits[at + 2];
    return copy;
}

static void read_and_free(Cubin cubin) {
    Needs needs = cubin_needs(&cubin, kernel);
    if ((needs.registers | needs.static_shared | needs.most_threads) < 0)
        abort();
    free(cubin.elf);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *packed = damaged(fatbin, fatbin_size, data, size);
    read_and_free(fatbin_unpack(packed, fatbin_size));
    free(packed);
    read_and_free((Cubin){damaged(sample.elf, sample.size, data, size), sample.size, sample.arch});
    return 0;
}
