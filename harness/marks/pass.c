/* A thread keeps its marks as bits in registers, and hands in the new ones when its function ends.
 * So a block costs one instruction, and the pass adds no access to memory among the kernel's. */
#include "harness/marks/pass.h"

#include "harness/base/file.h"
#include "harness/marks/divisors.h"

#include <libgen.h>

typedef struct Pass {
    FILE *out;
    const char *copied; /* how far the text has been written */
    Unit *unit;
    Ptx ptx;
    char **paths;  /* by entry of ptx.files; NULL for one that is left out */
    size_t *noted; /* by place: the latest mark that it was listed under */
} Pass;

static Path unescape(Text quoted) {
    Path path = {{0}};
    size_t length = 0;
    for (const char *at = quoted.at;
         at < quoted.at + quoted.length && length < sizeof path.text - 1;) {
        char letter = *at++;
        path.text[length++] = letter == '\\' ? text_unescape(&at) : letter;
    }
    return path;
}

/* The toolkit's own wrappers around instructions, such as __shfl_sync, are left out. */
static char *path_to_keep(Text quoted) {
    Path given = unescape(quoted), path;
    if (!realpath(given.text, path.text))
        path = given;
    Path copy = path;
    const char *folder = dirname(copy.text);
    const char *up = path_ends_with(folder, "/crt") ? "/.." : "";
    if (path_exists(path_of("%s%s/cuda_runtime.h", folder, up).text))
        return NULL;
    return text_copy(path.text);
}

static const char *path_at(const Pass *pass, const Place *place) {
    for (size_t i = 0; i < pass->ptx.file_count && place->line; i++)
        if (pass->ptx.files[i].number == place->file)
            return pass->paths[i];
    return NULL;
}

static void note_lines(Pass *pass, int number, size_t mark) {
    for (; number && pass->noted[number] != mark; number = pass->ptx.places[number].inlined_at) {
        const Place *place = &pass->ptx.places[number];
        const char *path = path_at(pass, place);
        pass->noted[number] = mark;
        if (!path)
            continue;
        json_object *list = json_object_object_get(pass->unit->lines, path);
        list = list ? list : json_put_array(pass->unit->lines, path);
        json_object_array_add(list, json_object_new_int(place->line));
        json_object_array_add(list, json_object_new_int64((int64_t)mark));
    }
}

/* Returns its number. */
static size_t note_division(Pass *pass, const Function *function, int number) {
    char words[200] = "", kernel[256];
    for (size_t length = 0; number && length < sizeof words / 2; length = strlen(words)) {
        const Place *place = &pass->ptx.places[number];
        const char *path = path_at(pass, place);
        if (path)
            snprintf(words + length, sizeof words - length, "%s%s:%d", length ? ", from " : "",
                     path_last_part(path), place->line);
        number = place->inlined_at;
    }
    SET_TEXT(kernel, "%.*s", TEXT(function->name));
    json_object *division = json_append_object(pass->unit->divisions);
    json_put_text(division, "kernel", kernel);
    json_put_text(division, "place", words[0] ? words : "an unknown line");
    return json_length(pass->unit->divisions);
}

/* nvcc fuses nested tests into one predicate, so each step of that has a mark too. */
static bool is_fused_test(const Instruction *instruction) {
    return (text_is(instruction->opcode, "and.pred") || text_is(instruction->opcode, "or.pred")) &&
           text_starts(instruction_operand(instruction, 0), "%");
}

static size_t count_words(const Function *function) {
    size_t marks = 0;
    for (size_t i = 0; i < function->count; i++)
        marks += function->instructions[i].leads + is_fused_test(&function->instructions[i]);
    return (marks + 31) / 32;
}

static void copy_to(Pass *pass, const char *end) {
    fwrite(pass->copied, 1, (size_t)(end - pass->copied), pass->out);
    pass->copied = end;
}

static void write_mark(FILE *out, size_t mark) {
    fprintf(out, "or.b32 %%sf_m%zu, %%sf_m%zu, %uU;\n\t", mark / 32, mark / 32, BIT(mark % 32));
}

static void write_opening(Pass *pass, const Function *function, size_t first, size_t end) {
    copy_to(pass, function->body);
    /* With more registers than this, a block of 1,024 threads would no longer launch. */
    fputs(function->unbounded ? ".maxnreg 64\n" : "", pass->out);
    copy_to(pass, function->body + 1);
    fputs("\n\t.reg .pred %sf_test, %sf_on;\n\t.reg .b64 %sf_words;\n", pass->out);
    for (size_t word = first; word < end; word++)
        fprintf(pass->out, "\t.reg .b32 %%sf_m%zu, %%sf_new%zu;\n\tmov.b32 %%sf_m%zu, 0;\n", word,
                word, word);
}

/* Outside sortfuzz there are no words, and a division by zero traps. */
static void write_closing(const Pass *pass, size_t first, size_t end) {
    FILE *out = pass->out;
    fprintf(out,
            "ld.const.u64 %%sf_words, [" MARKS_POINTER "%s];\n\t"
            "setp.ne.u64 %%sf_on, %%sf_words, 0;\n\t"
            "setp.ne.and.u32 %%sf_test, %%sf_fault, 0, !%%sf_on;\n\t@%%sf_test trap;\n\t"
            "setp.ne.u32 %%sf_test, %%sf_fault, 0;\n\t"
            "@%%sf_test red.global.max.u32 [%%sf_words], %%sf_fault;\n\t",
            pass->unit->id);
    for (size_t word = first; word < end; word++)
        fprintf(out,
                "mov.b32 %%sf_new%zu, -1;\n\t"
                "@%%sf_on ld.global.u32 %%sf_new%zu, [%%sf_words+%zu];\n\t",
                word, word, word * 4);
    for (size_t word = first; word < end; word++)
        fprintf(out,
                "lop3.b32 %%sf_new%zu, %%sf_m%zu, %%sf_new%zu, 0, 0x30;\n\t" /* a & ~b */
                "setp.ne.u32 %%sf_test, %%sf_new%zu, 0;\n\t"
                "@%%sf_test red.global.or.b32 [%%sf_words+%zu], %%sf_new%zu;\n\t",
                word, word, word, word, word * 4, word);
}

static void mark_fused_test(Pass *pass, const Instruction *instruction, size_t mark) {
    copy_to(pass, instruction->operands.at + instruction->operands.length + 1);
    fprintf(pass->out, "\n\t@%s%.*s ", instruction_is(instruction, "or") ? "!" : "",
            TEXT(instruction_operand(instruction, 0)));
    write_mark(pass->out, mark);
}

static void mark_function(Pass *pass, const Function *function) {
    size_t first = pass->unit->words, end = pass->unit->words += count_words(function);
    size_t next_mark = first * 32, block = 0;
    Shadows shadows = shadows_find(function);
    write_opening(pass, function, first, end);
    shadows_declare(pass->out, &shadows);
    for (size_t i = 0; i < function->count; i++) {
        const Instruction *instruction = &function->instructions[i];
        copy_to(pass, instruction->start);
        if (instruction->leads)
            write_mark(pass->out, block = next_mark++);
        note_lines(pass, instruction->place, block);
        shadows_follow(pass->out, &shadows, instruction,
                       is_checked_division(instruction)
                           ? note_division(pass, function, instruction->near)
                           : 0);
        if (instruction_is(instruction, "ret exit"))
            write_closing(pass, first, end);
        if (is_fused_test(instruction))
            mark_fused_test(pass, instruction, next_mark++);
    }
    free(shadows.of);
}

bool pass_run(const char *text, Unit *unit, FILE *out, Error *error) {
    Pass pass = {.out = out, .copied = text, .unit = unit};
    bool sound = ptx_parse(text, &pass.ptx, error);
    pass.paths = allocate(pass.ptx.file_count, sizeof *pass.paths);
    pass.noted = allocate(pass.ptx.place_count, sizeof *pass.noted);
    for (size_t i = 0; i < pass.ptx.file_count; i++)
        pass.paths[i] = path_to_keep(pass.ptx.files[i].path);
    for (size_t i = 0; sound && i < pass.ptx.function_count; i++)
        mark_function(&pass, &pass.ptx.functions[i]);
    fputs(pass.copied, out);
    for (size_t i = 0; i < pass.ptx.file_count; i++)
        free(pass.paths[i]);
    free(pass.paths);
    free(pass.noted);
    ptx_free(&pass.ptx);
    return sound;
}
