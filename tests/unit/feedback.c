/* What the mutator makes of the coverage map, on stand-in targets that have only edges. */
#include "tests/unit/fixture.h"

enum { SEEDS = 5 };

static Fixture fixture_of(Profile profile, uint64_t seed, bool feedback) {
    Fixture fixture = fixture_open(profile, seed);
    fixture.fuzz->feedback = feedback;
    return fixture;
}

static Fixture fixture_for(uint64_t seed, bool feedback) {
    Profile profile = any_profile();
    profile.ops = SORTFUZZ_ALL_OPS;
    return fixture_of(profile, seed, feedback);
}

/* It has batches and views, and selects as well as sorts. */
static Profile framework_profile(void) {
    Profile profile = any_profile();
    profile.accepts &= ~(uint32_t)(SORTFUZZ_SEGMENTS | SORTFUZZ_DOUBLE_BUFFER);
    profile.python = true;
    return profile;
}

static void record(Fixture *fixture, const Case *c, uint16_t edge) {
    static uint8_t map[MAP_SIZE];
    if (fixture->fuzz->feedback)
        coverage_map_record(&fixture->fuzz->coverage, c, &(Edges){1, {edge}}, map);
}

/* The edge needs a direction too, so that most draws near the threshold would miss it. */
static void a_threshold_is_bisected(void **state) {
    (void)state;
    static const int64_t thresholds[EXTENT_COUNT] = {[EXTENT_LENGTH] = 713, [EXTENT_LINES] = 219};
    for (int run = 0; run < SEEDS * EXTENT_COUNT; run++) {
        Extent extent = run % EXTENT_COUNT;
        Fixture fixture = fixture_for((uint64_t)run, true);
        for (int i = 0; i < 3000; i++) {
            Case c = next_case(&fixture);
            record(&fixture, &c,
                   c.descending && case_axis(&c) >= 0 && case_count(&c) &&
                       extent_of(&c, extent) >= thresholds[extent]);
        }
        CoverageMap *coverage = &fixture.fuzz->coverage;
        assert_int_equal(coverage_map_floor(coverage, coverage->numbers[1], extent),
                         thresholds[extent]);
        fixture_free(&fixture);
    }
}

static void each_band_starts_with_its_longest_line(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Fixture fixture = fixture_for(seed, true);
        int64_t seen = 0;
        for (int i = 0; i < 2000; i++) {
            Case c = next_case(&fixture);
            int64_t below = case_length(&c) - 1;
            seen |= below > 0 && !(below & (below - 1)) ? below : 0;
            record(&fixture, &c, 0);
        }
        int64_t wanted = 1024 | 4096 | 16384 | 65536;
        assert_int_equal(seen & wanted, wanted);
        fixture_free(&fixture);
    }
}

/* Of the dtypes, those that as many of the first long lines have had. */
static int dtypes_of_long_lines(bool feedback) {
    int count = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Fixture fixture = fixture_for(seed, feedback);
        uint32_t dtypes = 0;
        for (int lines = 0; lines < DTYPE_COUNT;) {
            Case c = next_case(&fixture);
            bool is_long = case_count(&c) && !c.segments.present && case_length(&c) > 1024 &&
                           case_length(&c) <= 8192;
            dtypes |= is_long ? BIT(c.dtype) : 0;
            lines += is_long;
        }
        count += __builtin_popcount(dtypes);
        fixture_free(&fixture);
    }
    return count;
}

static void expensive_cases_repeat_less_than_plain_draws(void **state) {
    (void)state;
    assert_in_range(dtypes_of_long_lines(true), dtypes_of_long_lines(false) + SEEDS,
                    DTYPE_COUNT * SEEDS);
}

static void long_dense_lines_meet_every_kind_of_call(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Fixture fixture = fixture_of(framework_profile(), seed, true);
        uint32_t dtypes[2] = {0}, placements[2] = {0};
        bool few_of_many = false;
        for (int i = 0; i < 30000; i++) {
            Case c = next_case(&fixture);
            if (c.rank != 1 || c.strides[0] != 1 || c.shape[0] <= 2048 || case_bad_argument(&c))
                continue;
            few_of_many |= OPERATIONS[c.op].kept == KEEPS_FIRST_K && c.k > 0 && c.k <= 16;
            dtypes[c.descending] |= op_selects(c.op) ? 0 : BIT(c.dtype);
            placements[c.descending] |= op_selects(c.op) ? 0 : property_of(&c, PROPERTY_PLACEMENT);
        }
        assert_int_equal(dtypes[0] & dtypes[1], SORTFUZZ_ALL_DTYPES);
        assert_int_equal(placements[0] & placements[1], BIT(PLACED_DOUBLE) - 1);
        assert_true(few_of_many);
        fixture_free(&fixture);
    }
}

/* Whether the next case is the last one with other keys. */
static bool next_is_refill(Fixture *fixture, Case *c) {
    int refills = fixture->mutator->shapes.refills;
    *c = next_case(fixture);
    return refills > 0 && fixture->mutator->shapes.refills == refills - 1;
}

static void every_run_compiles_the_same_first_shapes_with_other_keys(void **state) {
    (void)state;
    enum { SHAPES = 8 };
    Profile profile = framework_profile();
    profile.compiles = true;
    uint64_t shapes[2] = {0}, keys[2] = {0};
    for (uint64_t seed = 0; seed < 2; seed++) {
        Fixture fixture = fixture_of(profile, seed, true);
        uint32_t dtypes = 0;
        for (int count = 0; count < SHAPES;) {
            Case c;
            if (next_is_refill(&fixture, &c))
                continue;
            count++;
            dtypes |= BIT(c.dtype);
            keys[seed] += c.recipe.seed;
            c.recipe = CASE_DEFAULTS.recipe;
            Bytes input = input_of(&c);
            shapes[seed] += input_hash(input);
            bytes_free(&input);
        }
        assert_int_equal(__builtin_popcount(dtypes), SHAPES);
        fixture_free(&fixture);
    }
    assert_int_equal(shapes[0], shapes[1]);
    assert_int_not_equal(keys[0], keys[1]);
}

static int slow_compiles_in(double seconds_left) {
    Profile profile = framework_profile();
    profile.accepts |= FEATURE_COMPILE;
    profile.compile_seconds = 1;
    Fixture fixture = fixture_of(profile, 1, true);
    fixture.fuzz->deadline = now() + seconds_left;
    int shapes = 0, cases = 0;
    for (int i = 0; i < 45000; i++) {
        Case c;
        bool refill = next_is_refill(&fixture, &c);
        shapes += !refill && c.transform == TRANSFORM_COMPILE;
        cases += c.transform == TRANSFORM_COMPILE;
    }
    assert_true(cases >= shapes * 50);
    fixture_free(&fixture);
    return shapes;
}

static void a_slow_compile_is_rare_and_needs_a_long_run(void **state) {
    (void)state;
    assert_int_equal(slow_compiles_in(3600), 4);
    assert_int_equal(slow_compiles_in(5), 0);
}

static void a_compiled_shape_outlasts_a_known_bug_in_its_keys(void **state) {
    (void)state;
    Profile profile = framework_profile();
    profile.compiles = true;
    profile.dtypes = BIT(SORTFUZZ_FLOAT32);
    Fixture fixture = fixture_of(profile, 1, true);
    fixture.fuzz->reproduced_triggers[fixture.fuzz->reproduced_count++]
        .trigger.values[PROPERTY_KEYS] = BIT(KEY_NAN);
    int refilled = 0, shapes = 0;
    for (int i = 0; i < 10000; i++) {
        Case c;
        bool refill = next_is_refill(&fixture, &c);
        refilled += refill;
        shapes += !refill && fixture.mutator->shapes.refills > 0;
    }
    assert_in_range(refilled / shapes, 100, 400);
    fixture_free(&fixture);
}

/* Of 20 cases, how many keep the first one's layout, if that took so long. */
static int refills_after(double seconds, uint64_t runs) {
    Profile profile = framework_profile();
    profile.compiles_layouts = true;
    Fixture fixture = fixture_of(profile, 1, true);
    fixture.fuzz->runs = runs;
    CompiledShapes *shapes = &fixture.mutator->shapes;
    Case first = next_case(&fixture);
    while (case_length(&first) < 2 || !case_count(&first) || case_bad_argument(&first))
        first = next_case(&fixture);
    int refills = 0;
    shapes->sent_at -= shapes->sent_at ? seconds : 0;
    for (int i = 0; i < 20; i++) {
        Case c = next_case(&fixture);
        refills += c.dtype == first.dtype && c.op == first.op &&
                   !memcmp(c.shape, first.shape, sizeof c.shape) &&
                   !memcmp(c.strides, first.strides, sizeof c.strides);
    }
    fixture_free(&fixture);
    return refills;
}

static void a_layout_gets_more_keys_only_if_it_was_slow(void **state) {
    (void)state;
    assert_int_equal(refills_after(1, 0), 20);
    assert_int_equal(refills_after(-3600, 0), 0);
    assert_int_equal(refills_after(1, 1000), 0);
}

static void expensive_cases_wait_while_every_case_is_new(void **state) {
    (void)state;
    Fixture fixture = fixture_for(1, true);
    for (uint16_t edge = 1; edge <= 1000; edge++) {
        Case c = next_case(&fixture);
        assert_int_equal(band_of(case_cost(&c)), 0);
        record(&fixture, &c, edge);
    }
    fixture_free(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_threshold_is_bisected),
        cmocka_unit_test(each_band_starts_with_its_longest_line),
        cmocka_unit_test(expensive_cases_repeat_less_than_plain_draws),
        cmocka_unit_test(long_dense_lines_meet_every_kind_of_call),
        cmocka_unit_test(every_run_compiles_the_same_first_shapes_with_other_keys),
        cmocka_unit_test(a_slow_compile_is_rare_and_needs_a_long_run),
        cmocka_unit_test(a_compiled_shape_outlasts_a_known_bug_in_its_keys),
        cmocka_unit_test(a_layout_gets_more_keys_only_if_it_was_slow),
        cmocka_unit_test(expensive_cases_wait_while_every_case_is_new),
    };
    return run_group(tests);
}
