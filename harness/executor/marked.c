#include "harness/executor/marked.h"

#include "harness/base/process.h"
#include "harness/executor/stress/delay_plan.h"
#include "harness/executor/symbol.h"

#include <errno.h>
#include <unistd.h>

struct Marked {
    Target target;
    const Target *plain;
    MarkTable table;
    const MarkStore *store;
    MarkMemory memory;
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

static size_t row_size(const Unit *unit) {
    return delay_row_size(json_length(unit->sites));
}

static bool attach_units(Marked *marked, void *module, Error *error) {
    const MarkTable *table = &marked->table;
    MarkMemory *memory = &marked->memory;
    memory->size = memory->rows_at = (table->words * sizeof(uint32_t) + 15) / 16 * 16;
    for (size_t i = 0; i < table->count; i++)
        memory->size += row_size(&table->units[i]);
    if (!marked->store->open(memory, error))
        return false;
    uint8_t *row = memory->on_device + memory->rows_at;
    for (const Unit *unit = table->units; unit < table->units + table->count;
         row += row_size(unit++)) {
        int (*attach)(void *, void *);
        bool found = symbol_find(module, path_of(MARKS_ATTACH "%s", unit->id).text, &attach);
        int code =
            found ? attach(memory->on_device + unit->first_word * sizeof(uint32_t), row) : -1;
        if (code != 0)
            return fail(error, "cannot set up kernel coverage (error %d); --no-marks turns it off",
                        code);
    }
    return true;
}

static bool load_marked(Marked *marked, const char *path, Error *error) {
    Path copy;
    if (!copy_library(path, &marked->table, &copy, error))
        return false;
    return (target_load(copy.text, &marked->target, error) &&
            attach_units(marked, dlopen(copy.text, RTLD_NOW), error)) ||
           fail_in(error, path);
}

bool marked_describe(const char *library, Profile *profile, Error *error) {
    Path path = marked_path(library);
    MarkTable table;
    Target target;
    bool sound =
        mark_table_load(path.text, false, &table, error) && target_load(path.text, &target, error);
    if (sound && mark_table_site_count(&table))
        profile->delayed_dtypes = profile->dtypes & target.profile.dtypes;
    mark_table_free(&table);
    return sound;
}

Marked *marked_open(const char *library, const Target *plain, const char *folder, Error *error) {
    Marked *marked = allocate(1, sizeof *marked);
    marked->plain = plain;
    marked->store = cuda_module_part(folder, "CUDA_MARK_STORE", error);
    marked->reached = shared_map(REACHED_FD, 0, MAX_MARKS, error);
    if (!marked->store || !marked->reached ||
        !load_marked(marked, marked_path(library).text, error)) {
        mark_table_free(&marked->table);
        free(marked);
        return NULL;
    }
    return marked;
}

void marked_begin(Marked *marked, SlotServer *server, const Request *request) {
    bool has_dtype = marked->target.profile.dtypes & BIT(request->call.dtype);
    server->target = has_dtype ? &marked->target : marked->plain;
    server->trace.anchor = (uintptr_t)server->target->invoke;
    if (!has_dtype || !STRESSES[request->stress].delays)
        return;
    uint8_t *row = marked->memory.on_host + marked->memory.rows_at;
    size_t first = 0;
    for (const Unit *unit = marked->table.units; unit < marked->table.units + marked->table.count;
         row += row_size(unit++)) {
        delay_plan((DelayRow *)row, first, json_length(unit->sites), request->delay_seed,
                   &request->sites);
        first += json_length(unit->sites);
    }
    marked->store->put(&marked->memory, server->call.stream);
}

static void note_mark(Marked *marked, size_t mark, Edges *edges) {
    uint8_t count = atomic_load_explicit(&marked->reached[mark], memory_order_relaxed);
    if (count < UINT8_MAX)
        atomic_compare_exchange_strong(&marked->reached[mark], &count, (uint8_t)(count + 1));
    if (edges->count < MAX_EDGES)
        edges->list[edges->count++] = edge_of_mark(mark);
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
    if (server->target == marked->plain || reply->context_lost ||
        !marked->store->take(&marked->memory, server->call.stream))
        return;
    const uint32_t *words = (const uint32_t *)marked->memory.on_host;
    const MarkTable *table = &marked->table;
    for (const Unit *unit = table->units; unit < table->units + table->count; unit++) {
        note_division(unit, words[unit->first_word], reply);
        for (size_t word = unit->first_word + 1; word < unit->first_word + unit->words; word++)
            for (uint32_t bits = words[word]; bits; bits &= bits - 1)
                note_mark(marked, word * 32 + (size_t)__builtin_ctz(bits), &reply->edges);
    }
}
