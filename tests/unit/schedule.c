/* How time is shared between targets, and what is recorded of their turns. */
#include "harness/fuzz/schedule.h"
#include "tests/support.h"

/* Ten seconds, with this coverage after the first and after the ninth. */
static Stats stats_of(uint32_t early, uint32_t late, double start_seconds) {
    Stats stats = {.coverage = late, .seconds = 10, .start_seconds = start_seconds};
    history_note(&stats.history, 1, early);
    history_note(&stats.history, 9, late);
    return stats;
}

static void only_a_settled_target_gives_up_its_turn(void **state) {
    (void)state;
    Stats settled = stats_of(500, 502, 0), gaining = stats_of(500, 600, 0);
    Stats slow = stats_of(500, 500, 4);
    assert_true(schedule_is_settled(&settled, 20));
    assert_false(schedule_is_settled(&settled, 21));
    assert_false(schedule_is_settled(&gaining, 20));
    assert_false(schedule_is_settled(&slow, 20));
}

static void spare_time_goes_by_late_gain(void **state) {
    (void)state;
    Stats flat = stats_of(500, 500, 0), some = stats_of(90, 100, 0), much = stats_of(700, 1000, 0);
    Stats slow = stats_of(1, 100, 8);
    double seconds[5];
    schedule_divide((const Stats *[]){&flat, &some, NULL, &much, &slow}, 5, 20, seconds);
    static const double expected[] = {0, 5, 0, 15, 0};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_float_equal(seconds[i], expected[i], 0.01);

    schedule_divide((const Stats *[]){&flat, &flat}, 2, 20, seconds);
    assert_float_equal(seconds[0], 10, 0.01);
    schedule_divide((const Stats *[]){&flat, &flat}, 2, 3, seconds);
    assert_float_equal(seconds[0] + seconds[1], 3, 0.01);
    assert_float_equal(seconds[0] * seconds[1], 0, 0.01);
    schedule_divide((const Stats *[]){&much}, 1, -1, seconds);
    assert_float_equal(seconds[0], 0, 0.01);
}

static void each_queue_has_its_share_of_the_lanes_or_there_is_one(void **state) {
    (void)state;
    assert_int_equal(schedule_lanes(16, 7, 23), 5);
    assert_int_equal(schedule_lanes(2, 1, 2), 1);
    assert_int_equal(schedule_lanes(2, 1, 12), 0);
    assert_int_equal(schedule_lanes(16, 3, 3), 0);
    assert_int_equal(schedule_lanes(1, 1, 2), 0);
    assert_int_equal(schedule_lanes(16, 0, 0), 0);
}

static void a_slow_target_leaves_the_later_ones_most_of_their_share(void **state) {
    (void)state;
    assert_float_equal(schedule_latest(0, 4, 14, 60), 12, 0.01);
    assert_float_equal(schedule_latest(0, 20, 2, 60), 30, 0.01);
    assert_float_equal(schedule_latest(56, 4, 0, 60), 60, 0.01);
}

static void time_is_lent_only_where_it_would_do(void **state) {
    (void)state;
    assert_true(schedule_may_borrow(0, 1, 8));
    assert_true(schedule_may_borrow(300, 4, 8));
    assert_false(schedule_may_borrow(60, 4, 8));
    assert_false(schedule_may_borrow(ENOUGH_CASES, 1, 8));
    assert_false(schedule_may_borrow(900, 1, 0));
}

static void a_long_history_stays_short_and_ends_at_the_last_gain(void **state) {
    (void)state;
    CoverageHistory history = {0};
    for (uint32_t i = 1; i <= 2000000; i++)
        history_note(&history, i * 0.5, i);
    assert_in_range(history.count, 100, MAX_MOMENTS - 1);
    assert_int_equal(history.moments[history.count - 1].coverage, 2000000);
    assert_in_range(history_gain(&history, 500000), 1000000, 1100000);
}

static bool is_open(const CaseCounts *tried, const Profile *profile, int layout, int size) {
    return cell_is_open(tried, profile, (Cell){SORTFUZZ_INT32, layout, size});
}

static void what_a_target_does_not_accept_is_no_hole(void **state) {
    (void)state;
    static CaseCounts tried;
    Profile profile = any_profile();
    assert_true(is_open(&tried, &profile, STYLE_PERMUTED, 2));
    assert_false(is_open(&tried, &profile, STYLE_PERMUTED, 1));
    profile.accepts = SORTFUZZ_STRIDED;
    profile.max_count = 511;
    assert_true(is_open(&tried, &profile, STYLE_GAPPED, 3));
    assert_false(is_open(&tried, &profile, STYLE_GAPPED, 4));
    assert_false(is_open(&tried, &profile, STYLE_PERMUTED, 2));
    assert_false(is_open(&tried, &profile, STYLE_NEGATIVE, 2));
    assert_false(is_open(&tried, &profile, LAYOUT_SEGMENTS, 2));
    Case c = case_from("{'dtype': 'int32', 'shape': [32], 'strides': [2]}");
    for (int i = 0; i < 8; i++)
        case_counts_add_case(&tried, &c, false);
    assert_false(is_open(&tried, &profile, STYLE_GAPPED, 3));
    case_counts_add_case(&tried, &c, true);
    assert_true(is_open(&tried, &profile, STYLE_GAPPED, 3));
    profile.accepts = profile.needs = SORTFUZZ_SEGMENTS;
    assert_true(is_open(&tried, &profile, LAYOUT_SEGMENTS, 2));
    assert_false(is_open(&tried, &profile, STYLE_ROW_MAJOR, 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_settled_target_gives_up_its_turn),
        cmocka_unit_test(spare_time_goes_by_late_gain),
        cmocka_unit_test(each_queue_has_its_share_of_the_lanes_or_there_is_one),
        cmocka_unit_test(a_slow_target_leaves_the_later_ones_most_of_their_share),
        cmocka_unit_test(time_is_lent_only_where_it_would_do),
        cmocka_unit_test(a_long_history_stays_short_and_ends_at_the_last_gain),
        cmocka_unit_test(what_a_target_does_not_accept_is_no_hole),
    };
    return run_group(tests);
}
