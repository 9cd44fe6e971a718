#include "harness/finding/curator.h"

#include "harness/case/input.h"

#include <inttypes.h>
#include <math.h>
#include <search.h>
#include <unistd.h>

/* On a slow file system, or among many runs, visits take no more than a fiftieth of the time. */
static const double LEAST_VISIT_SECONDS = 2, VISIT_RATIO = 50;

static Path hash_file(const char *folder, uint64_t hash) {
    return path_of("%s/%016" PRIx64, folder, hash);
}

Path corpus_file(const char *folder, Bytes input) {
    return hash_file(folder, input_hash(input));
}

static bool hash_in_name(const char *path, uint64_t *hash) {
    const char *name = path_last_part(path);
    *hash = strtoull(name, NULL, 16);
    return strlen(name) == 16 && strspn(name, "0123456789abcdef") == 16;
}

/* False unless the file is whole, and as a run wrote it. */
static bool read_own(const char *path, uint64_t hash, Bytes *input) {
    Error ignored;
    Case c;
    if (!file_read(path, MAX_ENGINE_INPUT, input, &ignored))
        return false;
    if (input_hash(*input) == hash && input_decode(input->data, input->size, &c, &ignored))
        return true;
    bytes_free(input);
    return false;
}

static bool has_met(const Curator *curator, uint64_t hash) {
    return tfind(&hash, &curator->met, hashes_compare);
}

/* True the first time. */
static bool meet(Curator *curator, uint64_t hash) {
    return !has_met(curator, hash) &&
           tsearch(bytes_copy(&hash, sizeof hash).data, &curator->met, hashes_compare);
}

/* Its run writes and removes as we read, so what cannot be read is no error. */
static void visit(Curator *curator, const char *folder, BytesList *inputs) {
    Listing listing;
    Error ignored;
    folder_list(folder, &listing, &ignored);
    for (size_t i = 0; i < listing.count; i++) {
        uint64_t hash;
        Bytes input;
        if (!hash_in_name(listing.paths[i], &hash)) {
            visit(curator, listing.paths[i], inputs);
        } else if (!has_met(curator, hash) && read_own(listing.paths[i], hash, &input)) {
            meet(curator, hash);
            bytes_list_add(inputs, input);
            curator->imported++;
        }
    }
    listing_free(&listing);
}

static void visit_all(Curator *curator, BytesList *inputs) {
    double start = now();
    Listing runs = {0};
    Error ignored;
    if (curator->share)
        folder_list(curator->share, &runs, &ignored);
    for (size_t i = 0; i < runs.count; i++)
        visit(curator, path_of("%s/corpus/%s", runs.paths[i], curator->target).text, inputs);
    listing_free(&runs);
    curator->next_visit = now() + fmax((now() - start) * VISIT_RATIO, LEAST_VISIT_SECONDS);
}

static int compare_costs(const void *first, const void *second) {
    const Bytes *a = first, *b = second;
    Case c = input_case(*a), d = input_case(*b);
    int64_t more = case_cost(&c) - case_cost(&d);
    more = more ? more : (int64_t)a->size - (int64_t)b->size;
    return more ? (more > 0) - (more < 0) : memcmp(a->data, b->data, a->size);
}

void curator_arrange(Curator *curator, BytesList *seeds, size_t from) {
    size_t count = 0;
    for (size_t i = 0; i < seeds->count; i++) {
        if (meet(curator, input_hash(seeds->items[i])) || i < from)
            seeds->items[count++] = seeds->items[i];
        else
            bytes_free(&seeds->items[i]);
    }
    seeds->count = count;
    visit_all(curator, seeds);
    if (seeds->count > from)
        qsort(seeds->items + from, seeds->count - from, sizeof(Bytes), compare_costs);
}

void curator_begin(Curator *curator, Board *board) {
    Roll *roll = &board->roll;
    Listing listing;
    Error ignored;
    if (!curator || curator->keeps_all || !folder_list(curator->folder, &listing, &ignored))
        return;
    for (int lane = 0; board->setup.tool == TOOL_MARKS && lane < board->setup.lanes; lane++)
        roll->blind_lanes |= (uint64_t)!lane_is_marked(&board->setup, lane) << lane;
    for (size_t i = 0; i < listing.count && roll->count < ROLL_SIZE; i++)
        roll->count += hash_in_name(listing.paths[i], &roll->hashes[roll->count]);
    qsort(roll->hashes, roll->count, sizeof *roll->hashes, hashes_compare);
    listing_free(&listing);
}

void curator_import(Curator *curator, Board *board) {
    if (!curator || !curator->share || now() < curator->next_visit)
        return;
    Bytes input;
    for (int lane; journal_read(&board->journal, &curator->cursor, &input, &lane);)
        meet(curator, input_hash(input));
    BytesList inputs = {0};
    visit_all(curator, &inputs);
    for (size_t i = 0; i < inputs.count; i++)
        journal_add(&board->journal, inputs.items[i], -1);
    bytes_list_free(&inputs);
}

/* Clears `spare` for each input on the roll that added coverage. False if one that did might be
 * missing from the journal, or could not be saved. */
static bool keep_useful(const Curator *curator, Board *board, bool *spare) {
    const Roll *roll = &board->roll;
    uint32_t end = board->journal.end, cursor = board->journal.seeds_end;
    Bytes input;
    Error ignored;
    for (int lane; cursor < end && journal_read(&board->journal, &cursor, &input, &lane);) {
        if (lane < 0)
            continue;
        uint64_t hash = input_hash(input);
        const uint64_t *at = bsearch(&hash, roll->hashes, roll->count, sizeof hash, hashes_compare);
        if (at)
            spare[at - roll->hashes] = false;
        Path path = hash_file(curator->folder, hash);
        if (!path_exists(path.text) && !file_write(path.text, input.data, input.size, &ignored))
            return false;
    }
    return cursor == end && end < JOURNAL_SIZE - 2 * MAX_ENGINE_INPUT;
}

void curator_distil(Curator *curator, Board *board) {
    const Roll *roll = &board->roll;
    if (!curator || !roll->ticked)
        return;
    /* A lane adds to the journal before it ticks, so the ticks are read first. */
    bool *spare = allocate(roll->count, sizeof *spare);
    for (uint32_t i = 0; i < roll->count; i++)
        spare[i] = roll->ticks[i];
    bool safe = keep_useful(curator, board, spare);
    for (uint32_t i = 0; safe && i < roll->count; i++) {
        Path path = hash_file(curator->folder, roll->hashes[i]);
        Bytes input;
        if (spare[i] && read_own(path.text, roll->hashes[i], &input)) {
            curator->removed += unlink(path.text) == 0;
            bytes_free(&input);
        }
    }
    free(spare);
}

void curator_close(Curator *curator) {
    tdestroy(curator->met, free);
    curator->met = NULL;
}
