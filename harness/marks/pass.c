/* A thread keeps its marks as bits in registers, and hands in the new ones when its function ends.
 * So a block costs one instruction, and its mark adds no access to memory among the kernel's. */
#include "harness/marks/pass.h"

#include "harness/base/file.h"
#include "harness/marks/delays.h"
#include "harness/marks/divisors.h"

#include <libgen.h>

typedef struct Pass {
    FILE *out;
    const char *copied; /* how far the text has been written */
    Unit *unit;
    Ptx ptx;
    char **paths;              /* by entry of ptx.files; NULL for one that is left out */
    size_t *noted;             /* by place: the latest mark that it was listed under */
    json_object *site_numbers; /* by their words; NULL where the GPU cannot sleep */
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

typedef struct Words {
    char text[200];
} Words;

/* "item.h:43, from sort.cu:12" */
static Words place_words(const Pass *pass, int number) {
    Words words = {""};
    for (size_t length = 0; number && length < sizeof words / 2; length = strlen(words.text)) {
        const Place *place = &pass->ptx.places[number];
        const char *path = path_at(pass, place);
        if (path)
            snprintf(words.text + length, sizeof words - length, "%s%s:%d", length ? ", from " : "",
                     path_last_part(path), place->line);
        number = place->inlined_at;
    }
    return words.text[0] ? words : (Words){"an unknown line"};
}

/* Accesses that a report could not tell apart are one site. -1 if the instruction is no access. */
static int64_t site_of(Pass *pass, const Instruction *instruction) {
    const char *access = pass->site_numbers ? access_of(instruction) : NULL;
    if (!access)
        return -1;
    char words[sizeof(Words) + 16];
    SET_TEXT(words, "%s at %s", access, place_words(pass, instruction->near).text);
    if (!json_object_object_get(pass->site_numbers, words)) {
        json_put_int(pass->site_numbers, words, (int64_t)json_length(pass->unit->sites));
        json_object_array_add(pass->unit->sites, json_object_new_string(words));
    }
    return json_int(pass->site_numbers, words);
}

/* Returns its number. */
static size_t note_division(Pass *pass, const Function *function, int number) {
    char kernel[256];
    SET_TEXT(kernel, "%.*s", TEXT(function->name));
    json_object *division = json_append_object(pass->unit->divisions);
    json_put_text(division, "kernel", kernel);
    json_put_text(division, "place", place_words(pass, number).text);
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
    if (pass->site_numbers)
        delays_write_opening(pass->out, pass->unit->id, function);
    int64_t latest_site = -1;
    for (size_t i = 0; i < function->count; i++) {
        const Instruction *instruction = &function->instructions[i];
        copy_to(pass, instruction->start);
        if (instruction->leads)
            write_mark(pass->out, block = next_mark++);
        note_lines(pass, instruction->place, block);
        int64_t site = site_of(pass, instruction);
        if (site >= 0 && (site != latest_site || access_stands_alone(instruction)))
            delays_write_site(pass->out, (size_t)site);
        latest_site = site >= 0 || is_wait(instruction) ? site : latest_site;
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

/* The PTX of an earlier architecture may have given some of the sites their numbers. */
static void begin_delays(Pass *pass) {
    enum { FIRST_WITH_NANOSLEEP = 70 };
    const Ptx *ptx = &pass->ptx;
    if (ptx->architecture < FIRST_WITH_NANOSLEEP || !ptx->start ||
        (ptx->function_count && ptx->start > ptx->functions[0].body))
        return;
    json_object *sites = pass->unit->sites;
    pass->site_numbers = json_object_new_object();
    for (size_t site = 0; site < json_length(sites); site++)
        json_put_int(pass->site_numbers,
                     json_object_get_string(json_object_array_get_idx(sites, site)), (int64_t)site);
    for (size_t number = 0; number < ptx->function_count; number++)
        for (size_t i = 0; i < ptx->functions[number].count; i++)
            site_of(pass, &ptx->functions[number].instructions[i]);
    copy_to(pass, ptx->start);
    delays_write_usual_row(pass->out, pass->unit->id, json_length(sites));
}

bool pass_run(const char *text, Unit *unit, FILE *out, Error *error) {
    Pass pass = {.out = out, .copied = text, .unit = unit};
    bool sound = ptx_parse(text, &pass.ptx, error);
    pass.paths = allocate(pass.ptx.file_count, sizeof *pass.paths);
    pass.noted = allocate(pass.ptx.place_count, sizeof *pass.noted);
    for (size_t i = 0; i < pass.ptx.file_count; i++)
        pass.paths[i] = path_to_keep(pass.ptx.files[i].path);
    if (sound)
        begin_delays(&pass);
    for (size_t i = 0; sound && i < pass.ptx.function_count; i++)
        mark_function(&pass, &pass.ptx.functions[i]);
    fputs(pass.copied, out);
    for (size_t i = 0; i < pass.ptx.file_count; i++)
        free(pass.paths[i]);
    json_object_put(pass.site_numbers);
    free(pass.paths);
    free(pass.noted);
    ptx_free(&pass.ptx);
    return sound;
}
