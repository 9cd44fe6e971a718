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
    runner_board(&lane);
    engine_initialize();
    return 0;
}

/* AFL++ runs each new input several times over, which a large case is too dear for. */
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
static bool record(Atlas *atlas, const Case *c, const Edges *edges) {
    static uint8_t told[MAP_SIZE];
    if (!ENGINE_WANTS_ONLY_NEWS || atlas->unnumbered)
        return atlas_record(atlas, c, edges, engine_map());
    told[0] = 0;
    bool novel = atlas_record(atlas, c, edges, told);
    if (told[0])
        atlas_record(atlas, c, edges, engine_map());
    return novel;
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
        edges = runner_run(input, &c);
    int lane;
    Board *board = runner_board(&lane);
    if (edges && board->feedback && record(&board->atlas, &c, edges))
        journal_add(&board->journal, input, lane);
    if (edges && board->feedback)
        roll_tick(&board->roll, input, lane);
    return 0;
}
