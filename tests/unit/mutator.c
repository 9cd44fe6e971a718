/* What the mutator draws, for targets that accept much or little. */
#include "tests/unit/fixture.h"

#include "harness/case/keys.h"

static void every_case_fits_the_target(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        Profile profile = any_profile();
        profile.accepts = (profile.accepts | FEATURES_OF_PYTHON) & (uint32_t)mix(seed);
        profile.dtypes =
            ((uint32_t)mix(seed + 1000) & (BIT(DTYPE_COUNT) - 1)) | BIT(seed % DTYPE_COUNT);
        profile.ops &= (uint32_t)mix(seed + 2000) | BIT(seed % OP_COUNT);
        profile.needs = seed % 4 ? 0 : profile.accepts & SORTFUZZ_SEGMENTS;
        profile.ops = profile.needs ? (profile.ops & SORTFUZZ_ALL_OPS) | 1 : profile.ops;
        profile.max_rank = 1 + (int)(seed % MAX_RANK);
        profile.max_count = seed % 3 ? MAX_EXTENT : 100;
        Fixture fixture = fixture_open(profile, seed);
        for (int i = 0; i < 1000; i++) {
            Case c = next_case(&fixture);
            uint32_t odd = case_type(&c)->family == FAMILY_BOOL ? SORTFUZZ_ODD_BOOLS : SORTFUZZ_NAN;
            assert_true(
                profile_accepts(&profile, &c, case_features(&c) | (keys_may_be_odd(&c) ? odd : 0)));
        }
        fixture_free(&fixture);
    }
}

static Sizes some_sizes(uint64_t dice, int64_t unit) {
    const Sizes forms[] = {{.min = 0},
                           {.min = unit + 1},
                           {.min = unit, .power_of_two = 1},
                           {.max = unit * 9, .multiple_of = 3},
                           {.value_count = 2, .values = {unit, unit * 5}}};
    return forms[mix(dice) % COUNT_OF(forms)];
}

static void every_case_keeps_to_the_declared_sizes(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        Profile profile = any_profile();
        profile.accepts =
            ((profile.accepts | ROW_FEATURES) & (uint32_t)mix(seed)) | SORTFUZZ_BATCHED;
        profile.accepts |= profile.accepts & SORTFUZZ_ROW_STARTS ? SORTFUZZ_ROW_LENGTHS : 0;
        profile.ops &= (uint32_t)mix(seed + 1000) | BIT(seed % OP_COUNT);
        profile.sizes[SIZES_OF_LENGTH] = some_sizes(seed * 3, seed % 2 ? 64 : 16384);
        profile.sizes[SIZES_OF_LINES] = some_sizes(seed * 3 + 1, seed % 3 ? 2 : 32);
        profile.sizes[SIZES_OF_K] = some_sizes(seed * 3 + 2, 8);
        profile.packed_segments = seed % 5 == 0;
        profile.alignment = seed % 7 ? 0 : 16;
        Fixture fixture = fixture_open(profile, seed);
        uint32_t ops = 0;
        for (int i = 0; i < 500; i++) {
            Case c = next_case(&fixture);
            assert_true(profile_accepts(&profile, &c, case_features(&c)));
            ops |= case_count(&c) > 1 ? BIT(c.op) : 0;
        }
        assert_int_equal(ops, profile.ops);
        fixture_free(&fixture);
    }
}

static void it_reaches_every_class_and_stays_mostly_small(void **state) {
    (void)state;
    enum { CASES = 4000000 }; /* about half a minute on a GPU */
    static const int64_t tiles[] = {16, 32, 128, 256, 1024, 1792, 4096, 32768};
    Profile profile = any_profile();
    profile.device = SORTFUZZ_CUDA;
    profile.stresses = BIT(STRESS_COUNT) - 1;
    profile.delayed_dtypes = BIT(SORTFUZZ_FLOAT32);
    profile.accepts |= ROW_FEATURES | FEATURES_OF_PYTHON;
    profile.dtypes = BIT(DTYPE_COUNT) - 1;
    Fixture fixture = fixture_open(profile, 1);
    fixture.fuzz->setup.tool = TOOL_MARKS;
    uint32_t values[PROPERTY_COUNT] = {0}, ranks = 0, sides[COUNT_OF(tiles)] = {0};
    int64_t small = 0, in_traffic = 0, longest = 0, most_rows = 0;
    for (int i = 0; i < CASES; i++) {
        Case c = next_case(&fixture);
        small += case_cost(&c) <= 1024;
        for (Property property = 0; property < PROPERTY_COUNT && i < 20000; property++)
            values[property] |= property_of(&c, property);
        values[PROPERTY_STRESS] |= BIT(c.stress); /* some are far rarer */
        in_traffic += c.stress == STRESS_TRAFFIC;
        ranks |= BIT(c.rank);
        longest = max_of(longest, case_count(&c) ? case_length(&c) : 0);
        most_rows = max_of(most_rows, case_count(&c) ? case_rows(&c) : 0);
        for (size_t t = 0; t < COUNT_OF(tiles); t++)
            sides[t] |=
                llabs(case_length(&c) - tiles[t]) <= 1 ? BIT(case_length(&c) - tiles[t] + 1) : 0;
    }
    for (Property property = 0; property < PROPERTY_COUNT; property++)
        assert_int_equal(values[property], BIT(property_value_count(property)) - 1);
    for (size_t t = 0; t < COUNT_OF(tiles); t++)
        assert_int_equal(sides[t], 7);
    assert_int_equal(ranks, BIT(MAX_RANK + 1) - 1);
    assert_in_range(longest, 1 << 21, MAX_EXTENT);
    assert_in_range(most_rows, 65536, MAX_EXTENT);
    assert_in_range(in_traffic, 3, 100);
    assert_in_range(small, CASES * 8 / 10, CASES);
    fixture_free(&fixture);
}

static void every_selection_gets_a_k_just_out_of_range(void **state) {
    (void)state;
    Fixture fixture = fixture_open(any_profile(), 1);
    uint32_t ops = 0, empty = 0;
    for (int i = 0; i < 5000; i++) {
        Case c = next_case(&fixture);
        ops |= c.k_past_end == 1 ? BIT(c.op) : 0;
        empty |= c.k_past_end && !case_length(&c) ? BIT(c.op) : 0;
    }
    assert_int_equal(ops, BIT(OP_COUNT) - BIT(SORTFUZZ_TOPK));
    assert_int_equal(empty, BIT(SORTFUZZ_TOPK) | BIT(SORTFUZZ_TOPK_UNSORTED));
    fixture_free(&fixture);
}

static void a_seed_gives_the_same_cases(void **state) {
    (void)state;
    uint64_t digests[3] = {0};
    for (int run = 0; run < 3; run++) {
        Fixture fixture = fixture_open(any_profile(), run / 2);
        for (int i = 0; i < 2000; i++)
            next_case(&fixture);
        digests[run] = input_hash(fixture.pool[0]) + input_hash(fixture.pool[1]);
        fixture_free(&fixture);
    }
    assert_int_equal(digests[0], digests[1]);
    assert_int_not_equal(digests[0], digests[2]);
}

static void it_enters_a_fatal_known_trigger_only_while_it_is_open(void **state) {
    (void)state;
    Fixture fixture = fixture_open(any_profile(), 2);
    ReproducedTrigger *reproduced =
        &fixture.fuzz->reproduced_triggers[fixture.fuzz->reproduced_count++];
    reproduced->trigger.values[PROPERTY_DESCENDING] = BIT(1);
    reproduced->trigger.ranges[MEASURE_LENGTH].least = 2;
    reproduced->fatal = true;
    int inside = 0, beside = 0;
    for (int i = 0; i < 5000; i++) {
        reproduced->open = !inside;
        Case c = next_case(&fixture);
        inside += trigger_matches(&reproduced->trigger, &c);
        beside += c.descending;
    }
    assert_int_equal(inside, 1);
    assert_true(beside > 100);
    fixture_free(&fixture);
}

/* A target with another path above a size that no prior favours, seen only through one edge. */
static void feedback_finds_a_threshold(void **state) {
    (void)state;
    enum { THRESHOLD = 2711 };
    Fixture fixture = fixture_open(any_profile(), 3);
    static uint8_t map[MAP_SIZE];
    int on_it = 0;
    for (int i = 0; i < 60000; i++) {
        Case c = next_case(&fixture);
        int64_t length = measure_of(&c, MEASURE_LENGTH);
        coverage_map_record(&fixture.fuzz->coverage, &c, &(Edges){1, {length > THRESHOLD}}, map);
        on_it += length == THRESHOLD;
    }
    Thresholds found;
    coverage_map_thresholds(&fixture.fuzz->coverage, EXTENT_LENGTH, &found);
    assert_true(found.count == 1 && found.sizes[0] == THRESHOLD + 1 && on_it >= 5);
    fixture_free(&fixture);
}

static void a_large_case_is_one_that_the_target_takes(void **state) {
    (void)state;
    enum { SIZE = 1 << 22 };
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Profile profile = any_profile();
        profile.accepts &= (uint32_t)mix(seed);
        profile.needs = profile.accepts & (seed % 3 ? 0 : SORTFUZZ_SEGMENTS | SORTFUZZ_IN_PLACE);
        profile.max_count = seed % 4 ? MAX_EXTENT : 4096;
        Draw draw = {.rng = {seed}, .profile = &profile};
        Case c;
        Error error;
        memset(&c, 0x55, sizeof c);
        bool drawn = false;
        for (int attempt = 0; attempt < 30 && !drawn; attempt++)
            drawn = draw_large(
                &draw, &c,
                (LargeCase){SORTFUZZ_SORT, SIZE, FUZZ_ARENA_SIZE, seed % 2, seed % 5 < 2});
        assert_int_equal(drawn, profile.max_count >= SIZE);
        if (!drawn)
            continue;
        assert_true(case_validate(&c, &error) && profile_accepts(&profile, &c, case_features(&c)));
        assert_true(case_count(&c) >= SIZE && !case_bad_argument(&c));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_fits_the_target),
        cmocka_unit_test(every_case_keeps_to_the_declared_sizes),
        cmocka_unit_test(it_reaches_every_class_and_stays_mostly_small),
        cmocka_unit_test(every_selection_gets_a_k_just_out_of_range),
        cmocka_unit_test(a_large_case_is_one_that_the_target_takes),
        cmocka_unit_test(a_seed_gives_the_same_cases),
        cmocka_unit_test(it_enters_a_fatal_known_trigger_only_while_it_is_open),
        cmocka_unit_test(feedback_finds_a_threshold),
    };
    return run_group(tests);
}
