/* What the mutator makes of the atlas, on stand-in targets that have only edges. */
#include "tests/support.h"

#include "harness/case/input.h"
#include "harness/engine/mutator.h"
#include "harness/engine/solo.h"

#include <sys/mman.h>

enum { SEEDS = 5 };

typedef struct Rig {
    Board *board;
    Mutator *mutator;
} Rig;

static Rig rig_for(uint64_t seed, bool feedback) {
    Error error;
    Profile profile = any_profile();
    profile.ops = SORTFUZZ_ALL_OPS;
    Board *board = solo_board(&profile, &error);
    assert_non_null(board);
    board->feedback = feedback;
    return (Rig){board, mutator_create(board, 0, seed)};
}

static void rig_free(Rig *rig) {
    free(rig->mutator);
    munmap(rig->board, sizeof(Board));
}

static Case next_case(Rig *rig) {
    return input_case(mutator_next(rig->mutator, (Bytes){0}, (Bytes){0}, MAX_ENGINE_INPUT));
}

static void record(Rig *rig, const Case *c, uint16_t edge) {
    static uint8_t map[MAP_SIZE];
    if (rig->board->feedback)
        atlas_record(&rig->board->atlas, c, &(Edges){1, {edge}}, map);
}

/* The edge needs a direction too, so that most draws near the threshold would miss it. */
static void a_threshold_is_bisected(void **state) {
    (void)state;
    static const int64_t thresholds[EXTENT_COUNT] = {[EXTENT_LENGTH] = 713, [EXTENT_LINES] = 219};
    for (int run = 0; run < SEEDS * EXTENT_COUNT; run++) {
        Extent extent = run % EXTENT_COUNT;
        Rig rig = rig_for((uint64_t)run, true);
        for (int i = 0; i < 3000; i++) {
            Case c = next_case(&rig);
            record(&rig, &c,
                   c.descending && case_axis(&c) >= 0 && case_count(&c) &&
                       extent_of(&c, extent) >= thresholds[extent]);
        }
        Atlas *atlas = &rig.board->atlas;
        assert_int_equal(atlas_floor(atlas, atlas->numbers[1], extent), thresholds[extent]);
        rig_free(&rig);
    }
}

static void each_band_starts_with_its_longest_line(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Rig rig = rig_for(seed, true);
        int64_t seen = 0;
        for (int i = 0; i < 2000; i++) {
            Case c = next_case(&rig);
            int64_t below = case_length(&c) - 1;
            seen |= below > 0 && !(below & (below - 1)) ? below : 0;
            record(&rig, &c, 0);
        }
        int64_t wanted = 1024 | 4096 | 16384 | 65536;
        assert_int_equal(seen & wanted, wanted);
        rig_free(&rig);
    }
}

/* Of the dtypes, those that as many of the first long lines have had. */
static int dtypes_of_long_lines(bool feedback) {
    int count = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Rig rig = rig_for(seed, feedback);
        uint32_t dtypes = 0;
        for (int lines = 0; lines < DTYPE_COUNT;) {
            Case c = next_case(&rig);
            bool is_long = case_count(&c) && !c.segments.present && case_length(&c) > 1024 &&
                           case_length(&c) <= 8192;
            dtypes |= is_long ? BIT(c.dtype) : 0;
            lines += is_long;
        }
        count += __builtin_popcount(dtypes);
        rig_free(&rig);
    }
    return count;
}

static void dear_cases_repeat_less_than_plain_draws(void **state) {
    (void)state;
    assert_in_range(dtypes_of_long_lines(true), dtypes_of_long_lines(false) + SEEDS,
                    DTYPE_COUNT * SEEDS);
}

static void dear_cases_wait_while_every_case_is_new(void **state) {
    (void)state;
    Rig rig = rig_for(1, true);
    for (uint16_t edge = 1; edge <= 1000; edge++) {
        Case c = next_case(&rig);
        assert_int_equal(band_of(case_cost(&c)), 0);
        record(&rig, &c, edge);
    }
    rig_free(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_threshold_is_bisected),
        cmocka_unit_test(each_band_starts_with_its_longest_line),
        cmocka_unit_test(dear_cases_repeat_less_than_plain_draws),
        cmocka_unit_test(dear_cases_wait_while_every_case_is_new),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
