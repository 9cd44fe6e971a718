#include "harness/runner/stack.h"

#include <elf.h>
#include <inttypes.h>
#include <xxhash.h>

/* Keeps the last word outside all brackets: "void ns::f<int>(int*) const" gives "f". A lambda
 * goes by the function around it. */
static void shorten(const char *full, char *name, size_t size) {
    char outside[1024];
    size_t length = 0;
    int depth = 0;
    for (const char *at = full; *at && length < sizeof outside - 1; at++) {
        bool symbol = length >= 8 && !strncmp(outside + length - 8, "operator", 8) && depth == 0;
        while (symbol && *at && strchr("<>=-[]", *at) && length < sizeof outside - 2)
            outside[length++] = *at++;
        if (!*at)
            break;
        depth += strchr("<([{", *at) != NULL;
        if (depth == 0)
            outside[length++] = *at;
        depth -= depth > 0 && strchr(">)]}", *at);
    }
    outside[length] = '\0';
    const char *last = "";
    char *rest = outside;
    for (char *word; (word = strsep(&rest, " :"));)
        last = *word && strcmp(word, "const") != 0 && strcmp(word, "operator") != 0 ? word : last;
    /* The compiler's copies of a function end in .isra.0 and the like. */
    snprintf(name, size, "%.*s", (int)strcspn(last, ".?"), last);
    /* binutils cannot demangle every name. */
    kernel_name(name, size);
    text_tame(name, size);
}

/* The target can overwrite a frame. */
static Path module_of(const Frame *frame) {
    return path_of("%.*s", (int)sizeof frame->module - 1, frame->module);
}

static bool has_symbol_table(const char *path) {
    Bytes file;
    if (!file_map(path, &file))
        return false;
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file.data;
    bool found = false,
         whole = file.size >= sizeof *header && header->e_shoff <= file.size &&
                 header->e_shnum <= (file.size - header->e_shoff) / sizeof(Elf64_Shdr);
    for (int i = 0; whole && i < header->e_shnum; i++)
        found |= ((const Elf64_Shdr *)(file.data + header->e_shoff))[i].sh_type == SHT_SYMTAB;
    file_unmap(&file);
    return found;
}

/* Pairs of lines, a function and its place, with the innermost inlined function first. */
static Bytes look_up(const Frame *frame) {
    char address[32];
    SET_TEXT(address, "0x%" PRIx64, frame->address);
    Path module = module_of(frame);
    const char *const argv[] = {"addr2line", "-C",        "-r",    "-f", "-i",
                                "-e",        module.text, address, NULL};
    Bytes output;
    Error ignored;
    bool named = process_capture(argv, &output, &ignored);
    /* In a stripped library, it offers the nearest exported function, which is some other. */
    if (named && !frame->exported && strstr((char *)output.data, "\n??:") &&
        !has_symbol_table(module.text)) {
        bytes_free(&output);
        named = false;
    }
    return named ? output : bytes_copy("??\n??", 6);
}

static uint32_t frame_count(const Fault *fault) {
    return (uint32_t)min_of(fault->frame_count, MAX_FRAMES);
}

/* A Python target's code is in any library but the interpreter and the system's. */
static bool is_in(const Frame *frame, const TargetFile *file) {
    static const char *const others[] = {"python", "libpython",  "libc.",  "libstdc++",
                                         "libgcc", "libpthread", "libffi", "_ctypes"};
    Path module = module_of(frame);
    for (size_t i = 0; file->fork_server && i < COUNT_OF(others); i++)
        if (!strncmp(path_last_part(module.text), others[i], strlen(others[i])))
            return false;
    return file->fork_server || !strncmp(module.text, file->path.text, sizeof frame->module - 1);
}

void stack_culprit(Symbols *symbols, const Fault *fault, const TargetFile *file, char *name,
                   size_t size) {
    const Frame *frame = fault->frames, *end = frame + frame_count(fault);
    while (frame < end && !is_in(frame, file))
        frame++;
    name[0] = '\0';
    if (frame == end)
        return;
    Path module = module_of(frame);
    uint64_t place = XXH3_64bits(module.text, strlen(module.text)) + frame->address;
    int at = 0;
    while (at < symbols->count && symbols->known[at].place != place)
        at++;
    if (at == symbols->count) {
        at = symbols->count < (int)COUNT_OF(symbols->known) ? symbols->count++ : 0;
        Bytes output = look_up(frame);
        char *rest = (char *)output.data;
        symbols->known[at].place = place;
        shorten(strsep(&rest, "\n"), symbols->known[at].function,
                sizeof symbols->known[at].function);
        bytes_free(&output);
    }
    snprintf(name, size, "%s", symbols->known[at].function);
}

static bool is_in_runtime(const Frame *frame) {
    Path module = module_of(frame);
    const char *name = path_last_part(module.text);
    return !strncmp(name, "libc.", 5) || strstr(name, "san.so");
}

void stack_print(FILE *out, const Fault *fault, const TargetFile *file, const char *indent) {
    /* A framework's stack is deep, and each look into its libraries is slow. */
    uint32_t end = (uint32_t)min_of(frame_count(fault), file->fork_server ? 8 : MAX_FRAMES);
    while (end > 0 && !is_in(&fault->frames[end - 1], file))
        end--;
    /* Of how libc or a sanitizer raised the signal, only the call that led there is news. */
    const Frame *first = fault->frames;
    while (first + 1 < fault->frames + end && is_in_runtime(first) && is_in_runtime(first + 1))
        first++;
    int number = 0;
    for (const Frame *frame = first; frame < fault->frames + end; frame++) {
        Bytes output = look_up(frame);
        char *rest = (char *)output.data, *function, *place, line[400], name[256];
        while ((function = strsep(&rest, "\n")) && (place = strsep(&rest, "\n"))) {
            shorten(function, name, sizeof name);
            if (place[0] == '?' || strstr(place, ":?"))
                SET_TEXT(line, "%s in %.100s+0x%" PRIx64, name[0] ? name : "?",
                         path_last_part(module_of(frame).text), frame->address);
            else
                SET_TEXT(line, "%s at %.*s", name, (int)strcspn(place, "("), place);
            text_tame(line, sizeof line);
            fprintf(out, "%s#%-2d %s\n", indent, number++, line);
        }
        bytes_free(&output);
    }
}

void kernel_name(char *name, size_t size) {
    /* A mangled name may be cut short, so this reads just the nested names at its start. */
    char *at = name + strspn(name, "_ZNLK"), *word = NULL;
    size_t length = 0;
    while (!strncmp(name, "_Z", 2) && *at >= '1' && *at <= '9') {
        length = strtoul(at, &word, 10);
        length = strnlen(word, length);
        at = word + length + (word[length] == 'L');
    }
    if (word && length < size) {
        memmove(name, word, length);
        name[length] = '\0';
    }
}
