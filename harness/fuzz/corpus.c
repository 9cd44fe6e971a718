#include "harness/fuzz/corpus.h"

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

static bool has_met(const Corpus *corpus, uint64_t hash) {
    return tfind(&hash, &corpus->met, hashes_compare);
}

/* True the first time. */
static bool meet(Corpus *corpus, uint64_t hash) {
    return !has_met(corpus, hash) &&
           tsearch(bytes_copy(&hash, sizeof hash).data, &corpus->met, hashes_compare);
}

/* Its run writes and removes as we read, so what cannot be read is no error. */
static void visit(Corpus *corpus, const char *folder, BytesList *inputs) {
    Listing listing;
    Error ignored;
    folder_list(folder, &listing, &ignored);
    for (size_t i = 0; i < listing.count; i++) {
        uint64_t hash;
        Bytes input;
        if (!hash_in_name(listing.paths[i], &hash)) {
            visit(corpus, listing.paths[i], inputs);
        } else if (!has_met(corpus, hash) && read_own(listing.paths[i], hash, &input)) {
            meet(corpus, hash);
            bytes_list_add(inputs, input);
            corpus->imported++;
        }
    }
    listing_free(&listing);
}

static void visit_all(Corpus *corpus, BytesList *inputs) {
    double start = now();
    Listing runs = {0};
    Error ignored;
    if (corpus->share)
        folder_list(corpus->share, &runs, &ignored);
    for (size_t i = 0; i < runs.count; i++)
        visit(corpus, path_of("%s/corpus/%s", runs.paths[i], corpus->target).text, inputs);
    listing_free(&runs);
    corpus->next_visit = now() + fmax((now() - start) * VISIT_RATIO, LEAST_VISIT_SECONDS);
}

static int compare_costs(const void *first, const void *second) {
    const Bytes *a = first, *b = second;
    Case c = input_case(*a), d = input_case(*b);
    int64_t more = case_cost(&c) - case_cost(&d);
    more = more ? more : (int64_t)a->size - (int64_t)b->size;
    return more ? (more > 0) - (more < 0) : memcmp(a->data, b->data, a->size);
}

void corpus_arrange(Corpus *corpus, BytesList *seeds, size_t from) {
    size_t count = 0;
    for (size_t i = 0; i < seeds->count; i++) {
        if (meet(corpus, input_hash(seeds->items[i])) || i < from)
            seeds->items[count++] = seeds->items[i];
        else
            bytes_free(&seeds->items[i]);
    }
    seeds->count = count;
    visit_all(corpus, seeds);
    if (seeds->count > from)
        qsort(seeds->items + from, seeds->count - from, sizeof(Bytes), compare_costs);
}

void corpus_begin(Corpus *corpus, FuzzShared *fuzz) {
    PendingInputs *pending = &fuzz->pending;
    Listing listing;
    Error ignored;
    if (!corpus || corpus->keeps_all || !folder_list(corpus->folder, &listing, &ignored))
        return;
    for (int lane = 0; fuzz->setup.tool == TOOL_MARKS && lane < fuzz->setup.lanes; lane++)
        pending->blind_lanes |= (uint64_t)!lane_is_marked(&fuzz->setup, lane) << lane;
    for (size_t i = 0; i < listing.count && pending->count < MAX_PENDING_INPUTS; i++)
        pending->count += hash_in_name(listing.paths[i], &pending->hashes[pending->count]);
    qsort(pending->hashes, pending->count, sizeof *pending->hashes, hashes_compare);
    listing_free(&listing);
}

void corpus_import(Corpus *corpus, FuzzShared *fuzz) {
    if (!corpus || !corpus->share || now() < corpus->next_visit)
        return;
    Bytes input;
    for (int lane; journal_read(&fuzz->journal, &corpus->cursor, &input, &lane);)
        meet(corpus, input_hash(input));
    BytesList inputs = {0};
    visit_all(corpus, &inputs);
    for (size_t i = 0; i < inputs.count; i++)
        journal_add(&fuzz->journal, inputs.items[i], -1);
    bytes_list_free(&inputs);
}

/* Clears `spare` for each pending input that added coverage. False if one that did might be
 * missing from the journal, or could not be saved. */
static bool keep_useful(const Corpus *corpus, FuzzShared *fuzz, bool *spare) {
    const PendingInputs *pending = &fuzz->pending;
    uint32_t end = fuzz->journal.end, cursor = fuzz->journal.seeds_end;
    Bytes input;
    Error ignored;
    for (int lane; cursor < end && journal_read(&fuzz->journal, &cursor, &input, &lane);) {
        if (lane < 0)
            continue;
        uint64_t hash = input_hash(input);
        const uint64_t *at =
            bsearch(&hash, pending->hashes, pending->count, sizeof hash, hashes_compare);
        if (at)
            spare[at - pending->hashes] = false;
        Path path = hash_file(corpus->folder, hash);
        if (!path_exists(path.text) && !file_write(path.text, input.data, input.size, &ignored))
            return false;
    }
    return cursor == end && end < JOURNAL_SIZE - 2 * MAX_ENGINE_INPUT;
}

void corpus_distil(Corpus *corpus, FuzzShared *fuzz) {
    const PendingInputs *pending = &fuzz->pending;
    if (!corpus || !pending->passed_count)
        return;
    /* A lane adds to the journal before it notes a pass, so those are read first. */
    bool *spare = allocate(pending->count, sizeof *spare);
    for (uint32_t i = 0; i < pending->count; i++)
        spare[i] = pending->passed[i];
    bool safe = keep_useful(corpus, fuzz, spare);
    for (uint32_t i = 0; safe && i < pending->count; i++) {
        Path path = hash_file(corpus->folder, pending->hashes[i]);
        Bytes input;
        if (spare[i] && read_own(path.text, pending->hashes[i], &input)) {
            corpus->removed += unlink(path.text) == 0;
            bytes_free(&input);
        }
    }
    free(spare);
}

void corpus_close(Corpus *corpus) {
    tdestroy(corpus->met, free);
    corpus->met = NULL;
}
