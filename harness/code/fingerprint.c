#include "harness/code/fingerprint.h"

#include "harness/base/file.h"

#include <ctype.h>
#include <elf.h>

static bool starts_with(Bytes text, size_t at, const char *start) {
    return at <= text.size && text.size - at >= strlen(start) &&
           !memcmp(text.data + at, start, strlen(start));
}

static bool holds(Bytes text, const char *part) {
    return text.size && memmem(text.data, text.size, part, strlen(part));
}

static size_t past(Bytes text, size_t at, const char *end) {
    while (at < text.size && !starts_with(text, at, end))
        at++;
    return (size_t)min_of((int64_t)(at + strlen(end)), (int64_t)text.size);
}

/* A raw string, whose opening quote is at `at`. */
static size_t past_raw_string(Bytes text, size_t at) {
    size_t body = past(text, at, "(");
    char end[20];
    SET_TEXT(end, ")%.*s\"", (int)min_of(max_of((int64_t)(body - at) - 2, 0), 16),
             text.data + at + 1);
    return past(text, body, end);
}

/* A literal, a number with its digit separators, or one other character. */
static size_t past_token(Bytes text, size_t at) {
    uint8_t first = text.data[at], before = at ? text.data[at - 1] : ' ';
    size_t end = at + 1;
    if (first == '"' && before == 'R')
        return past_raw_string(text, at);
    if (first == '"' || first == '\'') {
        while (end < text.size && text.data[end] != first && text.data[end] != '\n')
            end += 1 + (text.data[end] == '\\');
        return (size_t)min_of((int64_t)end + 1, (int64_t)text.size);
    }
    while (isdigit(first) && !isalnum(before) && end < text.size &&
           (isalnum(text.data[end]) || text.data[end] == '\''))
        end++;
    return end;
}

/* As the compiler does before all else. */
static Bytes join_lines(Bytes text) {
    Bytes joined = {allocate(text.size, 1), 0};
    for (size_t at = 0; at < text.size; at++) {
        if (text.data[at] == '\\' &&
            (starts_with(text, at, "\\\n") || starts_with(text, at, "\\\r\n")))
            at = past(text, at, "\n") - 1;
        else
            joined.data[joined.size++] = text.data[at];
    }
    return joined;
}

Stamp fingerprint_of_source(Bytes source) {
    Bytes text = join_lines(source), kept = {allocate(text.size, 1), 0};
    uint8_t gap = 0; /* the white space that is owed before the next token */
    for (size_t at = 0, end; at < text.size; at = end) {
        uint8_t first = text.data[at];
        bool line = first == '/' && starts_with(text, at, "//");
        bool block = first == '/' && starts_with(text, at, "/*");
        end = line ? past(text, at, "\n") : block ? past(text, at + 2, "*/") : past_token(text, at);
        if (line || block || isspace(first)) {
            gap = line || first == '\n' || gap == '\n' ? '\n' : ' ';
            continue;
        }
        if (gap && kept.size)
            kept.data[kept.size++] = gap;
        memcpy(kept.data + kept.size, text.data + at, end - at);
        kept.size += end - at;
        gap = 0;
    }
    Stamp stamp = XXH3_128bits(kept.data, kept.size);
    bytes_free(&kept);
    bytes_free(&text);
    return stamp;
}

bool source_includes_in_assembly(Bytes text) {
    return holds(text, ".incbin") || holds(text, ".include \\\"") || holds(text, ".include \"");
}

/* Empty unless all of it is there. */
static Bytes part_of(Bytes whole, uint64_t at, uint64_t size) {
    return at < whole.size && size <= whole.size - at ? (Bytes){whole.data + at, size} : (Bytes){0};
}

static bool read_at(Bytes whole, uint64_t at, void *item, size_t size) {
    Bytes part = part_of(whole, at, size);
    return part.size && memcpy(item, part.data, size);
}

static bool read_header(Bytes file, Elf64_Ehdr *header) {
    return starts_with(file, 0, ELFMAG "\2") && read_at(file, 0, header, sizeof *header);
}

bool is_shared_library(Bytes file) {
    Elf64_Ehdr header;
    return read_header(file, &header) && header.e_type == ET_DYN;
}

typedef struct Elf {
    Bytes file;
    Elf64_Ehdr header;
    Stamp *stamp;
} Elf;

static Bytes section_at(const Elf *elf, uint64_t index, Elf64_Shdr *section) {
    *section = (Elf64_Shdr){0};
    read_at(elf->file, elf->header.e_shoff + index * sizeof *section, section, sizeof *section);
    return section->sh_type == SHT_NOBITS
               ? (Bytes){0}
               : part_of(elf->file, section->sh_offset, section->sh_size);
}

static Path string_at(const Elf *elf, uint64_t table, uint64_t at) {
    Bytes strings = section_at(elf, table, &(Elf64_Shdr){0});
    return at < strings.size
               ? path_of("%.*s", (int)min_of((int64_t)(strings.size - at), PATH_MAX - 1),
                         strings.data + at)
               : path_of("%s", "");
}

/* nvcc puts a hash of the source's path in the names of what is private to it. */
static void add_without_path_hashes(Stamp *stamp, Bytes data) {
    static const char *const leads[] = {"_INTERNAL_", "_GLOBAL__N__"};
    enum { DIGITS = 8 };
    size_t from = 0;
    for (size_t at = 0; at < data.size; at++)
        for (size_t i = 0; data.data[at] == '_' && i < COUNT_OF(leads); i++)
            if (at >= from && starts_with(data, at, leads[i]) &&
                starts_with(data, at + strlen(leads[i]) + DIGITS, "_")) {
                stamp_add(stamp, data.data + from, at + strlen(leads[i]) - from);
                from = at + strlen(leads[i]) + DIGITS;
            }
    stamp_add(stamp, from ? data.data + from : data.data, data.size - from);
}

static void add_name(Stamp *stamp, const char *name) {
    add_without_path_hashes(stamp, (Bytes){(uint8_t *)name, strlen(name)});
}

/* The strings move with the run path, so they are taken by what refers to them. */
static void add_dynamic(const Elf *elf, const Elf64_Shdr *section, Bytes data) {
    Elf64_Sym symbol;
    Elf64_Dyn entry;
    for (size_t at = 0; section->sh_type == SHT_DYNSYM && read_at(data, at, &symbol, sizeof symbol);
         at += sizeof symbol) {
        add_name(elf->stamp, string_at(elf, section->sh_link, symbol.st_name).text);
        symbol.st_name = 0;
        stamp_add(elf->stamp, &symbol, sizeof symbol);
    }
    for (size_t at = 0; section->sh_type == SHT_DYNAMIC && read_at(data, at, &entry, sizeof entry);
         at += sizeof entry)
        if (entry.d_tag == DT_NEEDED)
            add_name(elf->stamp,
                     path_last_part(string_at(elf, section->sh_link, entry.d_un.d_val).text));
        else if (entry.d_tag == DT_INIT || entry.d_tag == DT_SYMBOLIC)
            stamp_add(elf->stamp, &entry, sizeof entry);
}

/* As a section and a distance into it, since a longer .dynamic moves some sections. */
static uint64_t place_of(const Elf *elf, uint64_t address) {
    for (uint64_t i = 0; i < elf->header.e_shnum; i++) {
        Elf64_Shdr section;
        section_at(elf, i, &section);
        if (section.sh_flags & SHF_ALLOC && !(section.sh_flags & SHF_TLS) &&
            address - section.sh_addr < section.sh_size)
            return i << 48 | (address - section.sh_addr);
    }
    return address;
}

static void add_relocations(const Elf *elf, Bytes data) {
    Elf64_Rela relocation;
    for (size_t at = 0; read_at(data, at, &relocation, sizeof relocation);
         at += sizeof relocation) {
        relocation.r_offset = place_of(elf, relocation.r_offset);
        stamp_add(elf->stamp, &relocation, sizeof relocation);
    }
}

static void add_versions(const Elf *elf, const Elf64_Shdr *section, Bytes data) {
    Elf64_Verneed need = {.vn_next = 1};
    for (uint64_t at = 0; need.vn_next && read_at(data, at, &need, sizeof need);
         at += need.vn_next) {
        Elf64_Vernaux version = {.vna_next = 1};
        for (uint64_t in = at + need.vn_aux;
             version.vna_next && read_at(data, in, &version, sizeof version);
             in += version.vna_next)
            add_name(elf->stamp, string_at(elf, section->sh_link, version.vna_name).text);
    }
}

static bool add_elf(Stamp *stamp, Bytes file, bool cubin, uint64_t *code_size);

/* Fatbins follow one another. Each is a header and then entries, and so is each entry. */
static void add_fatbins(Stamp *stamp, Bytes data) {
    struct {
        uint32_t magic, version;
        uint64_t size;
    } fatbin;
    struct {
        uint16_t kind, version;
        uint32_t header_size;
        uint64_t size;
        uint32_t other[3], arch;
    } entry;
    enum { KIND_PTX = 1 };
    uint64_t at = 0;
    while (read_at(data, at, &fatbin, sizeof fatbin) && fatbin.magic == 0xba55ed50U &&
           part_of(data, at + sizeof fatbin, fatbin.size).size) {
        Bytes entries = part_of(data, at + sizeof fatbin, fatbin.size), body;
        uint32_t cubin_arch = 0;
        uint64_t in = 0;
        for (; read_at(entries, in, &entry, sizeof entry) &&
               (body = part_of(entries, in + entry.header_size, entry.size)).size;
             in += entry.header_size + entry.size) {
            stamp_add(stamp, &entry.arch, sizeof entry.arch);
            /* PTX has the source's lines, and a cubin that was made from it stands for it. */
            if (add_elf(stamp, body, true, NULL))
                cubin_arch = entry.arch;
            else if (entry.kind != KIND_PTX || entry.arch != cubin_arch)
                stamp_add(stamp, body.data, body.size);
        }
        stamp_add(stamp, entries.data + in, entries.size - in);
        at += sizeof fatbin + fatbin.size;
    }
    stamp_add(stamp, at ? data.data + at : data.data, data.size - at);
}

/* The host's tables that are left out follow from the rest, and move with its strings or fatbins.
 */
static bool is_left_out(const Elf64_Shdr *section, const char *name, bool cubin) {
    if (section->sh_type == SHT_NOTE)
        return true;
    if (cubin)
        return strstr(name, ".debug_") || strstr(name, ".nv_debug_");
    return !(section->sh_flags & SHF_ALLOC) || section->sh_type == SHT_STRTAB ||
           section->sh_type == SHT_HASH || section->sh_type == SHT_GNU_HASH ||
           !strncmp(name, ".eh_frame", 9) || !strcmp(name, ".got.plt");
}

/* False if it has no sections to go by. */
static bool add_elf(Stamp *stamp, Bytes file, bool cubin, uint64_t *code_size) {
    Elf elf = {.file = file, .stamp = stamp};
    if (!read_header(file, &elf.header) ||
        !part_of(file, elf.header.e_shoff, elf.header.e_shnum * sizeof(Elf64_Shdr)).size)
        return false;
    for (uint64_t i = 0; i < elf.header.e_shnum; i++) {
        Elf64_Shdr section;
        Bytes data = section_at(&elf, i, &section);
        Path name = string_at(&elf, elf.header.e_shstrndx, section.sh_name);
        if (is_left_out(&section, name.text, cubin))
            continue;
        add_name(stamp, name.text);
        if (code_size && section.sh_flags & SHF_EXECINSTR)
            *code_size += section.sh_size;
        if (section.sh_type == SHT_DYNSYM || section.sh_type == SHT_DYNAMIC)
            add_dynamic(&elf, &section, data);
        else if (section.sh_type == SHT_GNU_verneed)
            add_versions(&elf, &section, data);
        else if (!cubin && section.sh_type == SHT_RELA)
            add_relocations(&elf, data);
        else if (!cubin && !strcmp(name.text, ".nv_fatbin"))
            add_fatbins(stamp, data);
        else if (data.size)
            add_without_path_hashes(stamp, data);
        else
            stamp_add(stamp, &section.sh_size, sizeof section.sh_size);
    }
    return true;
}

Stamp fingerprint_of_library(Bytes file, uint64_t *code_size) {
    Stamp stamp = {0};
    if (code_size)
        *code_size = 0;
    return add_elf(&stamp, file, false, code_size) ? stamp : XXH3_128bits(file.data, file.size);
}
