/* A run is the results of one rank, and is mixed if they differ in their bits. Each input key that
 * belongs in a mixed run must be the next one there. A huge line is taken in pieces, all at once.
 */
#include "reference/ties.h"

#include "harness/base/parallel.h"
#include "reference/block.h"
#include "reference/sort.h"

enum { MOST_PIECES = 64, CACHE_LINE_WORDS = 16 };

/* The rank and the start of each, in ascending order. */
typedef struct Runs {
    Ranked *items;
    size_t count;
} Runs;

typedef struct Ties {
    const LineCheck *check;
    int64_t pieces;
    Runs mixed[MOST_PIECES]; /* of each piece of the result, and then all of them in the first */
    int64_t *places;         /* for each piece of the input, where its next key goes in each run */
    bool checking;           /* or else `places` only counts the keys */
} Ties;

static int64_t piece_start(const Ties *ties, int64_t piece) {
    return ties->check->length * piece / ties->pieces;
}

static int64_t over_pieces(Stretch *stretch, Ties *ties) {
    return ties->pieces > 1 ? parallel_spread(stretch, ties, ties->pieces) : stretch(ties, 0, 1);
}

static void runs_add(Runs *runs, Ranked run) {
    if (runs->count && runs->items[runs->count - 1].rank == run.rank)
        return;
    if (!(runs->count & (runs->count + 1)))
        runs->items = reallocate(runs->items, runs->count * 2 + 1, sizeof run);
    runs->items[runs->count++] = run;
}

static Ranked run_around(const LineCheck *check, int64_t at) {
    Ranked run = {result_rank(check, at), at};
    for (int64_t step = INT64_C(1) << bit_length((uint64_t)at); step > 0; step /= 2)
        if (step <= run.source && result_rank(check, run.source - step) == run.rank)
            run.source -= step;
    return run;
}

static void find_mixed(const LineCheck *check, int64_t begin, int64_t end, Runs *mixed) {
    Ranked run = run_around(check, begin);
    uint64_t keys[BLOCK_SIZE], ranks[BLOCK_SIZE];
    for (int64_t at = begin; at < end - 1; at += BLOCK_SIZE - 1) {
        Block block = block_at(at, end);
        block_results(check, block, keys);
        block_ranks(&check->order, block, keys, ranks);
        for (int i = 1; i < block.count; i++) {
            if (ranks[i] != run.rank)
                run = (Ranked){ranks[i], at + i};
            else if (keys[i] != keys[i - 1])
                runs_add(mixed, run);
        }
    }
}

static int64_t mixed_stretch(void *job, int64_t first, int64_t end) {
    Ties *ties = job;
    for (int64_t piece = first; piece < end; piece++) {
        Runs mixed = {0};
        find_mixed(ties->check, max_of(piece_start(ties, piece) - 1, 0),
                   piece_start(ties, piece + 1), &mixed);
        ties->mixed[piece] = mixed;
    }
    return NOTHING_FOUND;
}

/* Its number, or -1. */
static int64_t run_of_rank(Runs runs, uint64_t rank) {
    size_t at = 0;
    for (size_t left = runs.count; left > 1; left -= left / 2)
        at += runs.items[at + left / 2].rank <= rank ? left / 2 : 0;
    return runs.count && runs.items[at].rank == rank ? (int64_t)at : -1;
}

static int64_t *places_of(const Ties *ties, int64_t piece) {
    return ties->places + (size_t)piece * (ties->mixed[0].count + CACHE_LINE_WORDS);
}

static int64_t follow_piece(const Ties *ties, int64_t piece) {
    const LineCheck *check = ties->check;
    int64_t *places = places_of(ties, piece), end = piece_start(ties, piece + 1);
    uint64_t keys[BLOCK_SIZE], ranks[BLOCK_SIZE];
    for (Block block = block_at(piece_start(ties, piece), end); block.count;
         block = block_after(block, end)) {
        block_keys(&check->keys, block, keys);
        block_ranks(&check->order, block, keys, ranks);
        for (int i = 0; i < block.count; i++) {
            int64_t run = run_of_rank(ties->mixed[0], ranks[i]);
            int64_t place = run < 0 ? 0 : min_of(places[run]++, check->length - 1);
            if (run >= 0 && ties->checking &&
                identity(check, result_at(check, place)) != identity(check, keys[i]))
                return place;
        }
    }
    return NOTHING_FOUND;
}

static int64_t follow_stretch(void *job, int64_t first, int64_t end) {
    int64_t found = NOTHING_FOUND;
    for (int64_t piece = first; piece < end; piece++)
        found = min_of(found, follow_piece(job, piece));
    return found;
}

/* A piece's keys go after those of the pieces before it. */
static void find_places(Ties *ties) {
    const Runs *mixed = &ties->mixed[0];
    ties->places =
        allocate((size_t)ties->pieces * (mixed->count + CACHE_LINE_WORDS), sizeof(int64_t));
    if (ties->pieces > 1)
        over_pieces(follow_stretch, ties);
    for (size_t run = 0; run < mixed->count; run++)
        for (int64_t piece = 0, next = mixed->items[run].source; piece < ties->pieces; piece++) {
            int64_t count = places_of(ties, piece)[run];
            places_of(ties, piece)[run] = next;
            next += count;
        }
}

int64_t tie_out_of_place(const LineCheck *check) {
    Ties ties = {check, .pieces = check->length < PARALLEL_WORK ? 1 : MOST_PIECES};
    Runs *mixed = &ties.mixed[0];
    over_pieces(mixed_stretch, &ties);
    for (const Runs *later = mixed + 1; later < mixed + ties.pieces; later++) {
        for (size_t i = 0; i < later->count; i++)
            runs_add(mixed, later->items[i]);
        free(later->items);
    }
    /* With many runs there are fewer pieces, so that their places take about a bit for each key. */
    ties.pieces = min_of(ties.pieces, check->length / (int64_t)(mixed->count * 64 + 1) + 1);
    find_places(&ties);
    ties.checking = true;
    int64_t found = over_pieces(follow_stretch, &ties);
    free(ties.places);
    free(mixed->items);
    return found;
}
