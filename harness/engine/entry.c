#include "harness/engine/entry.h"

#include "harness/case/input.h"

#include <unistd.h>

_Noreturn void engine_give_up(const Error *error) {
    fprintf(stderr, "sortfuzz: %s\n", error->text);
    _exit(EXIT_BROKEN);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    int lane;
    entry_attach(&lane);
    engine_initialize();
    return 0;
}

/* AFL++ runs each new input several times over, which a large case is too expensive for. */
static bool repeats_large_case(Bytes input, const Case *c) {
    enum { LARGE_COST = 2048 };
    static uint64_t previous;
    uint64_t hash = case_cost(c) > LARGE_COST ? input_hash(input) : 0;
    bool repeats = hash && hash == previous;
    previous = hash;
    return repeats;
}

/* True if some of the coverage is new to all lanes. A plain binary runs under its user's options.
 */
static bool record(CoverageMap *coverage, const Case *c, const Edges *edges) {
    static uint8_t told[MAP_SIZE];
    if (!ENGINE_WANTS_ONLY_NEWS || coverage->unnumbered)
        return coverage_map_record(coverage, c, edges, engine_map());
    told[0] = 0;
    bool novel = coverage_map_record(coverage, c, edges, told);
    if (told[0])
        coverage_map_record(coverage, c, edges, engine_map());
    return novel;
}

static void keep_if_near(const Goal *goal, Lane *lane, Bytes input, const Edges *edges) {
    for (uint32_t i = 0; goal->has_edge && input.size <= sizeof lane->near_input &&
                         i < edges->count && i < MAX_EDGES;
         i++)
        if (edges->list[i] == goal->edge) {
            memcpy(lane->near_input, input.data, input.size);
            lane->near_size = (uint32_t)input.size;
        }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const Edges *edges;
    Bytes input = {(uint8_t *)data, size};
    engine_map()[0] = 1; /* Both engines refuse to start on an empty map. */
    Case c;
    Error ignored;
    if (size > MAX_ENGINE_INPUT || !input_decode(data, size, &c, &ignored))
        return 0;
    if (!repeats_large_case(input, &c))
        edges = entry_run(input, &c);
    int lane;
    FuzzShared *fuzz = entry_attach(&lane);
    /* The next run could not get through a corpus of cases that are slow to compile. */
    if (!edges || !fuzz->feedback || case_compiles_slowly(&c, &fuzz->profile))
        return 0;
    keep_if_near(&fuzz->goal, &fuzz->lanes[lane], input, edges);
    if (record(&fuzz->coverage, &c, edges))
        journal_add(&fuzz->journal, input, lane);
    pending_input_passed(&fuzz->pending, input, lane);
    return 0;
}
