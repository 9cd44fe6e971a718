/* An instruction belongs to the call before it. But a block may begin with a few instructions ahead
 * of its own call, so those between a jump and a call belong to that call. */
#include "harness/marks/host.h"

#include "harness/base/argv.h"
#include "harness/base/file.h"

#include <ctype.h>

enum { MAX_PLACES = 256 };

typedef struct Listed {
    Unit *unit;
    const char *places[MAX_PLACES]; /* "FILE:LINE" of the instructions that have no mark yet */
    size_t count;
    const char *latest; /* place, which holds until the listing names another */
    size_t mark;        /* of the latest call in this function, or 0 */
    bool jumped;        /* since that call */
    bool calling;       /* the last instruction was such a call */
} Listed;

static void add_place(Unit *unit, const char *place, size_t mark) {
    const char *colon = strrchr(place, ':');
    Path given = path_of("%.*s", colon ? (int)(colon - place) : 0, place), path;
    int64_t line = colon ? strtoll(colon + 1, NULL, 10) : 0;
    if (line < 1 || line > INT32_MAX || !strncmp(given.text, "/usr/", 5) ||
        path_ends_with(given.text, "sortfuzz/target.h"))
        return;
    if (!realpath(given.text, path.text))
        path = given;
    json_object *list = json_object_object_get(unit->lines, path.text);
    list = list ? list : json_put_array(unit->lines, path.text);
    json_object_array_add(list, json_object_new_int64(line));
    json_object_array_add(list, json_object_new_int64((int64_t)mark));
}

static void give_mark(Listed *listed) {
    for (size_t i = 0; i < listed->count && listed->mark && listed->mark < MAX_MARKS; i++)
        add_place(listed->unit, listed->places[i], listed->mark);
    listed->count = 0;
}

static void hold_place(Listed *listed, const char *place) {
    for (size_t i = 0; i < listed->count; i++)
        if (!strcmp(listed->places[i], place))
            return;
    if (listed->count < MAX_PLACES)
        listed->places[listed->count++] = place;
}

/* "  11a9:\tcall   1030 <__sanitizer_cov_trace_pc@plt>" */
static void read_instruction(Listed *listed, const char *line) {
    char *operation;
    uintptr_t address = strtoull(line, &operation, 16);
    operation += strspn(operation, ":\t ");
    if (listed->calling) {
        listed->mark = host_mark(address);
        listed->jumped = false;
        give_mark(listed);
    }
    listed->calling =
        !strncmp(operation, "call", 4) && strstr(operation, "__sanitizer_cov_trace_pc");
    if (listed->latest && !strstr(operation, "nop") && strncmp(operation, "xchg   %ax", 10) != 0)
        hold_place(listed, listed->latest);
    bool jumps =
        *operation == 'j' || !strncmp(operation, "ret", 3) || !strncmp(operation, "notrack", 7);
    listed->jumped |= jumps;
    if (jumps || (listed->mark && !listed->jumped && !listed->calling))
        give_mark(listed);
}

void host_table_read(char *listing, MarkTable *table) {
    *table = (MarkTable){.units = allocate(1, sizeof(Unit)), .count = 1, .words = MAX_MARKS / 32};
    *table->units = unit_create("");
    table->units->words = table->words;
    Listed listed = {.unit = table->units};
    for (char *line; (line = strsep(&listing, "\n"));) {
        char *note = strstr(line, " (");
        if (*line == ' ') {
            read_instruction(&listed, line);
        } else if (isxdigit((unsigned char)*line) && path_ends_with(line, ">:")) {
            give_mark(&listed);
            listed = (Listed){.unit = table->units};
        } else if (strchr(line, ':') && !path_ends_with(line, ":")) {
            if (note)
                *note = '\0';
            if (!strncmp(line, "inlined by ", 11))
                hold_place(&listed, line + 11);
            else
                listed.latest = line;
        }
    }
    give_mark(&listed);
}

bool host_table_load(const char *library, MarkTable *table, Error *error) {
    Argv command = {0};
    Bytes listing;
    *table = (MarkTable){0};
    argv_add_split(&command, "env LC_ALL=C objdump -dl --inlines --no-show-raw-insn -j .text",
                   error);
    argv_add(&command, "%s", library);
    bool listed = argv_run(&command, &listing, error) == 0 ||
                  fail_in(error, "objdump, of binutils, must list the target's lines");
    if (listed)
        host_table_read((char *)listing.data, table);
    bytes_free(&listing);
    argv_free(&command);
    return listed;
}
