#include "harness/executor/marked.h"

#include "harness/base/process.h"
#include "harness/executor/symbol.h"

#include <errno.h>
#include <unistd.h>

struct Marked {
    Target target;
    MarkTable table;
    const MarkStore *store;
    void *state;
    _Atomic uint8_t *reached;
};

Path marked_path(const char *library) {
    size_t stem = strlen(library) - (path_ends_with(library, ".so") ? strlen(".so") : 0);
    return path_of("%.*s" MARKED_ENDING, (int)stem, library);
}

/* The loader takes a file only once. The descriptor stays open, so that its name stays unique. */
static bool copy_library(const char *path, MarkTable *table, Path *copy, Error *error) {
    Bytes contents;
    if (!file_read(path, MAX_LIBRARY_SIZE, &contents, error))
        return false;
    int fd = shared_create(contents.size, error);
    bool copied = fd >= 0 &&
                  (mark_table_read(contents, false, table, error) || fail_in(error, path)) &&
                  (write(fd, contents.data, contents.size) == (ssize_t)contents.size ||
                   fail(error, "%s: cannot copy it: %s", path, strerror(errno)));
    *copy = path_of("/proc/self/fd/%d", fd);
    bytes_free(&contents);
    return copied;
}

static bool attach_units(const MarkTable *table, void *module, uint32_t *words, Error *error) {
    for (const Unit *unit = table->units; unit < table->units + table->count; unit++) {
        int (*attach)(uint32_t *);
        bool found = symbol_find(module, path_of(MARKS_ATTACH "%s", unit->id).text, &attach);
        int code = found ? attach(words + unit->first_word) : -1;
        if (code != 0)
            return fail(error, "cannot set up kernel coverage (error %d); --no-marks turns it off",
                        code);
    }
    return true;
}

static bool load_marked(Marked *marked, const char *path, Error *error) {
    Path copy;
    uint32_t *words;
    if (!copy_library(path, &marked->table, &copy, error))
        return false;
    return (target_load(copy.text, &marked->target, error) &&
            (marked->state = marked->store->open(marked->table.words, &words, error)) &&
            attach_units(&marked->table, dlopen(copy.text, RTLD_NOW), words, error)) ||
           fail_in(error, path);
}

Marked *marked_open(SlotServer *server, const char *library, const char *folder, Error *error) {
    Marked *marked = allocate(1, sizeof *marked);
    marked->store = cuda_module_part(folder, "CUDA_MARK_STORE", error);
    marked->reached = shared_map(REACHED_FD, 0, MAX_MARKS, error);
    if (!marked->store || !marked->reached ||
        !load_marked(marked, marked_path(library).text, error)) {
        mark_table_free(&marked->table);
        free(marked);
        return NULL;
    }
    server->target = &marked->target;
    server->trace.anchor = (uintptr_t)marked->target.invoke;
    return marked;
}

static void note_mark(Marked *marked, size_t mark, Edges *edges) {
    uint8_t count = atomic_load_explicit(&marked->reached[mark], memory_order_relaxed);
    if (count < UINT8_MAX)
        atomic_compare_exchange_strong(&marked->reached[mark], &count, (uint8_t)(count + 1));
    if (edges->count < MAX_EDGES)
        edges->list[edges->count++] = (uint16_t)mix(~(uint64_t)mark);
}

/* It goes before a wrong result, which it may well have caused. */
static void note_division(const Unit *unit, uint32_t number, Reply *reply) {
    if (number < 1 || number > json_length(unit->divisions) || reply->status != SORTFUZZ_OK)
        return;
    json_object *division = json_object_array_get_idx(unit->divisions, number - 1);
    reply->status = STATUS_DIVISION;
    SET_TEXT(reply->kernel, "%s", json_text(division, "kernel"));
    SET_TEXT(reply->result.message, "an integer is divided by zero at %s",
             json_text(division, "place"));
}

void marked_collect(Marked *marked, SlotServer *server) {
    Reply *reply = &server->view.slot->reply;
    const uint32_t *words =
        reply->context_lost ? NULL : marked->store->take(marked->state, server->call.stream);
    const MarkTable *table = &marked->table;
    for (const Unit *unit = table->units; words && unit < table->units + table->count; unit++) {
        note_division(unit, words[unit->first_word], reply);
        for (size_t word = unit->first_word + 1; word < unit->first_word + unit->words; word++)
            for (uint32_t bits = words[word]; bits; bits &= bits - 1)
                note_mark(marked, word * 32 + (size_t)__builtin_ctz(bits), &reply->edges);
    }
}
