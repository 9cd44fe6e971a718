/* A cubin is an ELF file. Each kernel has sections named after it, and .nv.info lists attributes.
 */
#include "cubin.h"

#include <elf.h>

#define FIELD(view, type, field) view_number(view, offsetof(type, field), sizeof((type *)0)->field)

/* An attribute is a format, a number and two bytes, which in this format count the bytes after. */
enum { FORMAT_SIZED = 4, ATTRIBUTE_MOST_THREADS = 0x05, ATTRIBUTE_REGISTERS = 0x2f };
enum { NOTE_VIRTUAL_ARCH_AT = 26, FIRST_ABI_WITH_NOTE = 8, MOST_REGISTERS = 255 };
enum { FIRST_ARCH_WITH_RESERVE = 90, MOST_STATIC_SHARED = 48 << 10, MOST_BOUND = 1024 };

static View section_header(View elf, uint64_t number) {
    return view_part(elf, FIELD(elf, Elf64_Ehdr, e_shoff) + number * sizeof(Elf64_Shdr),
                     sizeof(Elf64_Shdr));
}

static View contents(View elf, View header) {
    return view_part(elf, FIELD(header, Elf64_Shdr, sh_offset), FIELD(header, Elf64_Shdr, sh_size));
}

static bool is_named(View strings, uint64_t at, const char *prefix, const char *rest) {
    size_t first = strlen(prefix), second = strlen(rest) + 1;
    View name = view_part(strings, at, first + second);
    return name.size && !memcmp(name.data, prefix, first) &&
           !memcmp(name.data + first, rest, second);
}

/* The header of a section, or an empty view. */
static View find_section(View elf, const char *prefix, const char *rest) {
    View names = contents(elf, section_header(elf, FIELD(elf, Elf64_Ehdr, e_shstrndx)));
    for (uint64_t number = 0; number < FIELD(elf, Elf64_Ehdr, e_shnum); number++) {
        View header = section_header(elf, number);
        if (is_named(names, FIELD(header, Elf64_Shdr, sh_name), prefix, rest))
            return header;
    }
    return (View){0};
}

/* Moves *at past the next attribute with this number, and returns its value or an empty view. */
static View next_attribute(View info, uint64_t *at, uint64_t wanted) {
    while (*at < info.size) {
        uint64_t start = *at, number = view_number(info, start + 1, 1);
        uint64_t size =
            view_number(info, start, 1) == FORMAT_SIZED ? view_number(info, start + 2, 2) : 0;
        *at += 4 + size;
        if (number == wanted)
            return view_part(info, start + 4, size);
    }
    return (View){0};
}

/* Each attribute is the number of a function's symbol, and then a count. */
static uint64_t registers_of(View elf, const char *kernel) {
    View table = find_section(elf, ".symtab", ""), symbols = contents(elf, table);
    View names = contents(elf, section_header(elf, FIELD(table, Elf64_Shdr, sh_link)));
    View info = contents(elf, find_section(elf, ".nv.info", "")), value;
    for (uint64_t at = 0; (value = next_attribute(info, &at, ATTRIBUTE_REGISTERS)).size;) {
        View symbol =
            view_part(symbols, view_number(value, 0, 4) * sizeof(Elf64_Sym), sizeof(Elf64_Sym));
        if (is_named(names, FIELD(symbol, Elf64_Sym, st_name), "", kernel))
            return view_number(value, 4, 4);
    }
    return 0;
}

static uint64_t bound_of(View elf, const char *kernel) {
    View dims = next_attribute(contents(elf, find_section(elf, ".nv.info.", kernel)),
                               &(uint64_t){0}, ATTRIBUTE_MOST_THREADS);
    return view_number(dims, 0, 4) * view_number(dims, 4, 4) * view_number(dims, 8, 4);
}

static uint64_t static_shared_of(View elf, int arch, const char *kernel) {
    uint64_t size = FIELD(find_section(elf, ".nv.shared.", kernel), Elf64_Shdr, sh_size);
    return size -
           (arch >= FIRST_ARCH_WITH_RESERVE && size >= RESERVED_SHARED ? RESERVED_SHARED : 0);
}

static int virtual_arch_of(View elf) {
    if (view_number(elf, EI_ABIVERSION, 1) < FIRST_ABI_WITH_NOTE)
        return (int)(FIELD(elf, Elf64_Ehdr, e_flags) >> 16 & 0xff);
    return (int)view_number(contents(elf, find_section(elf, ".note.nv.cuinfo", "")),
                            NOTE_VIRTUAL_ARCH_AT, 2);
}

static int if_at_most(uint64_t number, uint64_t most) {
    return number <= most ? (int)number : 0;
}

Needs cubin_needs(const Cubin *cubin, const char *kernel) {
    View elf = {cubin->elf, cubin->size};
    int virtual_arch = virtual_arch_of(elf);
    return (Needs){cubin->arch, virtual_arch ? virtual_arch : cubin->arch,
                   if_at_most(registers_of(elf, kernel), MOST_REGISTERS),
                   if_at_most(static_shared_of(elf, cubin->arch, kernel), MOST_STATIC_SHARED),
                   if_at_most(bound_of(elf, kernel), MOST_BOUND)};
}
