#include "harness/marks/ptx.h"

#include <ctype.h>

enum { RECENT_PLACES = 4096, RECENT_BRANCHES = 256 };

typedef struct Reader {
    const char *at;
    Ptx *ptx;
    int place;
    int near;
    bool leads;
    bool by_asm;
    int recent[RECENT_PLACES]; /* the latest place with each hash of file, line and column */
    struct {
        Text label;
        int near;
    } branches[RECENT_BRANCHES];
    size_t branch_count;
} Reader;

#define APPEND(array, count)                                                                       \
    ((array) =                                                                                     \
         (count) & ((count)-1) ? (array) : reallocate(array, (count)*2 + 1, sizeof *(array)),      \
     &(array)[(count)++])

bool text_starts(Text text, const char *word) {
    return (size_t)text.length >= strlen(word) && !strncmp(text.at, word, strlen(word));
}

bool text_is(Text text, const char *word) {
    return (size_t)text.length == strlen(word) && text_starts(text, word);
}

bool instruction_is(const Instruction *instruction, const char *words) {
    Text opcode = instruction->opcode;
    const char *dot = memchr(opcode.at, '.', (size_t)opcode.length);
    size_t length = (size_t)(dot ? dot - opcode.at : opcode.length);
    for (; *words; words += strcspn(words, " "), words += *words == ' ')
        if (strcspn(words, " ") == length && !strncmp(words, opcode.at, length))
            return true;
    return false;
}

Text instruction_operand(const Instruction *instruction, int number) {
    const char *start = instruction->operands.at, *end = start + instruction->operands.length;
    const char *at = start;
    for (int depth = 0; at < end; at++) {
        depth += (strchr("{[(", *at) != NULL) - (strchr("}])", *at) != NULL);
        if (*at != ',' || depth != 0)
            continue;
        if (number == 0)
            break;
        number--;
        start = at + 1;
    }
    while (start < at && isspace((unsigned char)*start))
        start++;
    while (at > start && isspace((unsigned char)at[-1]))
        at--;
    return (Text){start, number ? 0 : (int)(at - start)};
}

static void skip_space(Reader *reader) {
    for (const char *at = reader->at;; reader->at = at) {
        if (isspace((unsigned char)*at)) {
            at++;
        } else if (!strncmp(at, "//", 2)) {
            reader->by_asm |= !strncmp(at, "// begin inline asm", 19);
            reader->by_asm &= strncmp(at, "// end inline asm", 17) != 0;
            at += strcspn(at, "\n");
        } else if (!strncmp(at, "/*", 2)) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return;
        }
    }
}

static bool is_letter(char letter) {
    return isalnum((unsigned char)letter) || (letter && strchr("_$%.", letter));
}

/* A word, a string, or one other character. It is empty at the end of the text. */
static Text next_token(Reader *reader) {
    skip_space(reader);
    const char *start = reader->at, *at = start;
    if (*at == '"') {
        for (at++; *at && *at != '"';)
            at += 1 + (at[0] == '\\' && at[1]);
        at += *at == '"';
    } else {
        while (is_letter(*at) || !strncmp(at, "::", 2))
            at += *at == ':' ? 2 : 1;
        at += at == start && *at;
    }
    reader->at = at;
    return (Text){start, (int)(at - start)};
}

static bool take(Reader *reader, const char *word) {
    const char *before = reader->at;
    bool taken = text_is(next_token(reader), word);
    reader->at = taken ? reader->at : before;
    return taken;
}

/* Moves past the token, and returns where it starts. NULL if the text ends first. */
static const char *skip_past(Reader *reader, const char *word) {
    for (Text token; (token = next_token(reader)).length;)
        if (text_is(token, word))
            return token.at;
    return NULL;
}

static int next_number(Reader *reader) {
    return (int)min_of(max_of(strtoll(next_token(reader).at, NULL, 10), 0), INT32_MAX);
}

static Place next_place(Reader *reader) {
    Place place = {0};
    place.file = next_number(reader);
    place.line = next_number(reader);
    place.column = next_number(reader);
    return place;
}

static int *recent_entry(Reader *reader, Place place) {
    uint64_t hash = mix(mix((uint64_t)place.file << 32 | (uint64_t)place.line) + place.column);
    return &reader->recent[hash % RECENT_PLACES];
}

static int add_place(Reader *reader, Place place) {
    Ptx *ptx = reader->ptx;
    *APPEND(ptx->places, ptx->place_count) = place;
    return *recent_entry(reader, place) = (int)ptx->place_count - 1;
}

/* A .loc names only its own caller. That one's caller stands in the latest .loc of its place. */
static int find_caller(Reader *reader, Place place) {
    int number = *recent_entry(reader, place);
    bool found = !memcmp(&reader->ptx->places[number], &place, offsetof(Place, inlined_at));
    return found ? number : add_place(reader, place);
}

static void read_loc(Reader *reader) {
    Place place = next_place(reader);
    while (take(reader, ",")) {
        if (take(reader, "inlined_at"))
            place.inlined_at = find_caller(reader, next_place(reader));
        else if (take(reader, "function_name") && next_token(reader).length && take(reader, "+"))
            next_token(reader);
    }
    reader->place = place.line ? add_place(reader, place) : 0;
    reader->near = reader->place ? reader->place : reader->near;
}

static void read_label(Reader *reader, Text label) {
    reader->leads = true;
    for (size_t i = 0; i < RECENT_BRANCHES && i < reader->branch_count; i++)
        if (reader->branches[i].label.length == label.length &&
            !memcmp(reader->branches[i].label.at, label.at, (size_t)label.length))
            reader->near = reader->branches[i].near;
}

static bool read_instruction(Reader *reader, Text first, Function *function) {
    Instruction instruction = {.start = first.at,
                               .guard = {first.at, 0},
                               .opcode = first,
                               .place = reader->place,
                               .near = reader->place ? reader->place : reader->near,
                               .leads = reader->leads,
                               .by_asm = reader->by_asm};
    if (text_is(first, "@")) {
        take(reader, "!");
        next_token(reader);
        instruction.guard = (Text){first.at + 1, (int)(reader->at - first.at - 1)};
        instruction.opcode = next_token(reader);
    }
    const char *start = reader->at, *end = skip_past(reader, ";");
    if (!end)
        return false;
    instruction.operands = (Text){start, (int)(end - start)};
    reader->leads = instruction_is(&instruction, "bra brx ret exit");
    if (instruction_is(&instruction, "bra")) {
        size_t slot = reader->branch_count++ % RECENT_BRANCHES;
        reader->branches[slot].label = instruction_operand(&instruction, 0);
        reader->branches[slot].near = instruction.near;
    }
    *APPEND(function->instructions, function->count) = instruction;
    return true;
}

static bool read_body(Reader *reader, Function *function) {
    reader->place = reader->near = 0;
    reader->leads = true;
    for (int depth = 1; depth > 0;) {
        Text token = next_token(reader);
        if (!token.length)
            return false;
        if (strchr("{};", *token.at))
            depth += (*token.at == '{') - (*token.at == '}');
        else if (text_is(token, ".loc"))
            read_loc(reader);
        else if (*token.at == '.')
            skip_past(reader, ";");
        else if (take(reader, ":"))
            read_label(reader, token);
        else if (!read_instruction(reader, token, function))
            return false;
    }
    return true;
}

static bool read_function(Reader *reader, bool kernel, Error *error) {
    while (take(reader, ".attribute") || take(reader, "("))
        skip_past(reader, ")");
    Function function = {.name = next_token(reader), .kernel = kernel, .unbounded = kernel};
    Text token;
    while ((token = next_token(reader)).length && !strchr("{;", *token.at)) {
        if (text_is(token, ".maxntid") || text_is(token, ".reqntid") || text_is(token, ".maxnreg"))
            function.unbounded = false;
        else if (text_is(token, ".pragma"))
            skip_past(reader, ";");
    }
    if (text_is(token, ";"))
        return true;
    function.body = token.at;
    bool whole = read_body(reader, &function);
    *APPEND(reader->ptx->functions, reader->ptx->function_count) = function;
    return whole || fail(error, "the PTX ends inside the function %.*s", TEXT(function.name));
}

static void read_file(Reader *reader) {
    int number = next_number(reader);
    Text path = next_token(reader);
    if (path.length > 2 && *path.at == '"')
        *APPEND(reader->ptx->files, reader->ptx->file_count) =
            (SourceFile){number, {path.at + 1, path.length - 2}};
}

static void read_target(Reader *reader) {
    Text target = next_token(reader);
    if (text_starts(target, "sm_"))
        reader->ptx->architecture = (int)min_of(strtoll(target.at + strlen("sm_"), NULL, 10), 1000);
}

bool ptx_parse(const char *text, Ptx *ptx, Error *error) {
    *ptx = (Ptx){0};
    Reader *reader = allocate(1, sizeof *reader);
    reader->at = text;
    reader->ptx = ptx;
    add_place(reader, (Place){0});
    bool sound = take(reader, ".version") || fail(error, "not PTX: it has no .version");
    for (Text token; sound && (token = next_token(reader)).length;) {
        if (text_is(token, ".entry") || text_is(token, ".func"))
            sound = read_function(reader, text_is(token, ".entry"), error);
        else if (text_is(token, ".file"))
            read_file(reader);
        else if (text_is(token, ".target"))
            read_target(reader);
        else if (text_is(token, ".address_size") && next_token(reader).length)
            ptx->start = reader->at;
    }
    free(reader);
    return sound;
}

void ptx_free(Ptx *ptx) {
    for (size_t i = 0; i < ptx->function_count; i++)
        free(ptx->functions[i].instructions);
    free(ptx->functions);
    free(ptx->places);
    free(ptx->files);
    *ptx = (Ptx){0};
}
