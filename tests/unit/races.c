/* Triage of a race, against a model of one, and the plans of delays. */
#include "tests/support.h"

#include "harness/case/input.h"
#include "harness/executor/stress/delay_plan.h"
#include "harness/finding/race_lines.h"
#include "harness/reduce/reducer.h"

#include <math.h>

/* A pair sort of over 64 keys fails so often, in percent. Equal keys hide it, and large ones help.
 */
typedef struct Race {
    int plain, delayed;
    uint64_t dice;
} Race;

static const Verdict WRONG = {.kind = KIND_MISMATCH, .rule = RULE_ORDER, .where = "order"};

static Answer ask(void *owner, const Case *c, bool fresh, Failure *failure) {
    Race *race = owner;
    (void)fresh;
    *failure = (Failure){.verdict = WRONG};
    int percent = case_is_delayed(c) ? race->delayed : race->plain;
    if (percent < 100 && (!c->stable || property_of(c, PROPERTY_KEYS) == BIT(KEY_ORDINARY)))
        percent = (percent + 1) / 2;
    bool due = (int)(mix(race->dice++) % 100) < percent;
    return due && c->op == SORTFUZZ_PAIRS && case_length(c) > 64 ? ANSWER_FAILS : ANSWER_PASSES;
}

static Case reduced(Race race, const char *stress, bool marked, double seconds, Trigger *trigger) {
    Profile profile = any_profile();
    profile.delayed_dtypes = marked ? BIT(SORTFUZZ_FLOAT32) : 0;
    Case c = case_from(
        "{'op': 'pairs', 'dtype': 'float32', 'shape': [900], 'stable': true, 'descending': true, "
        "'recipe': {'palette': 'mixed'}, 'stress': '%s'}",
        stress);
    Bytes input = input_of(&c);
    Reducer *reducer = reducer_open((Oracle){ask, &race}, &profile, input, &WRONG);
    reducer->attempts = race.plain < 100 ? 30 : 1;
    reducer_run(reducer, seconds, trigger, &(Signatures){0});
    c = reducer->c;
    reducer_close(reducer);
    bytes_free(&input);
    return c;
}

static void assert_needs_only_pairs_and_size(Trigger trigger) {
    assert_true(trigger.values[PROPERTY_OP] & BIT(SORTFUZZ_PAIRS) &&
                !(trigger.values[PROPERTY_OP] & BIT(SORTFUZZ_SORT)));
    assert_int_equal(trigger.ranges[MEASURE_LENGTH].least, 65);
    assert_int_equal(trigger.values[PROPERTY_KEYS] | trigger.values[PROPERTY_STABLE] |
                         trigger.values[PROPERTY_DESCENDING] | trigger.values[PROPERTY_DTYPE],
                     0);
}

static void a_trigger_holds_only_what_the_counts_support(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        Trigger trigger;
        Case c = reduced((Race){0, 20, seed << 32}, "delays", true, INFINITY, &trigger);
        assert_true(case_is_delayed(&c) && c.shape[0] < 300);
        assert_int_equal(trigger.values[PROPERTY_STRESS], BIT(STRESS_DELAYS));
        assert_needs_only_pairs_and_size(trigger);
        reduced((Race){30, 0, seed << 32}, "none", false, INFINITY, &trigger);
        assert_needs_only_pairs_and_size(trigger);
    }
}

static void a_flaky_case_gets_delays_but_is_not_said_to_need_them(void **state) {
    (void)state;
    Trigger trigger;
    Case c = reduced((Race){10, 80, 0}, "none", true, INFINITY, &trigger);
    assert_true(case_is_delayed(&c));
    assert_int_equal(trigger.values[PROPERTY_STRESS], 0);
    assert_needs_only_pairs_and_size(trigger);
    /* Delays that change nothing are no sign of a race. */
    assert_int_equal(reduced((Race){30, 30, 0}, "none", true, INFINITY, &trigger).stress,
                     STRESS_NONE);
}

static void a_steady_failure_is_never_blamed_on_a_stress(void **state) {
    (void)state;
    for (int stress = 1; stress < STRESS_COUNT; stress++)
        for (int late = 0; late < 2; late++) {
            Trigger trigger;
            Case c = reduced((Race){100, 100, 0}, stress_name(stress), true, late ? -1 : INFINITY,
                             &trigger);
            assert_int_equal(c.stress, STRESS_NONE);
            assert_int_equal(trigger.values[PROPERTY_STRESS], 0);
        }
}

enum { SITES = 500 };

/* It may fail if a site is on in each of two ranges. */
typedef struct Needs {
    int ranges[2][2];
    int undelayed_percent;
    uint64_t seed;
} Needs;

static Rate test_sites(void *owner, SiteChoice sites, int enough) {
    Needs *needs = owner;
    DelayRow *row = allocate(delay_row_size(SITES), 1);
    Rate rate = {0};
    for (; rate.tries < 300 && rate.failures < enough; rate.tries++) {
        delay_plan(row, 0, SITES, ++needs->seed, &sites);
        bool on[2] = {false, false};
        for (int i = 0; i < 2; i++)
            for (int site = needs->ranges[i][0]; site <= needs->ranges[i][1]; site++)
                on[i] |= row->nanoseconds[site] > 0;
        rate.failures +=
            (int)(mix(~needs->seed) % 100) < (on[0] && on[1] ? 50 : needs->undelayed_percent);
    }
    free(row);
    return rate;
}

static void sites_are_narrowed_to_the_last_that_are_needed(void **state) {
    (void)state;
    SiteChoice one = narrow_sites(test_sites, &(Needs){{{100, 140}, {100, 140}}, 1, 0}, SITES);
    assert_int_equal(one.kept_count, 1);
    assert_int_equal(one.kept[0], 140);
    SiteChoice two = narrow_sites(test_sites, &(Needs){{{0, 0}, {499, 499}}, 0, 0}, SITES);
    assert_int_equal(two.kept_count, 2);
    assert_int_equal(two.kept[0], 0);
    assert_int_equal(two.kept[1], 499);
    assert_int_equal(narrow_sites(test_sites, &(Needs){{{7, 7}, {7, 7}}, 50, 0}, SITES).kept_count,
                     0);
}

static void a_plan_is_the_same_however_the_sites_are_split_into_units(void **state) {
    (void)state;
    DelayRow *whole = allocate(delay_row_size(SITES), 1),
             *part = allocate(delay_row_size(SITES), 1);
    uint32_t scopes = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        delay_plan(whole, 0, SITES, seed, &(SiteChoice){0});
        delay_plan(part, 100, 50, seed, &(SiteChoice){0});
        assert_memory_equal(whole, part, sizeof *whole);
        assert_memory_equal(whole->nanoseconds + 100, part->nanoseconds, 50 * sizeof(uint16_t));
        assert_true(whole->chance < UINT32_MAX || whole->victims < UINT32_MAX);
        scopes |= BIT(whole->scopes & 15);
    }
    assert_int_equal(scopes, BIT(DELAY_LANES) | BIT(DELAY_WARPS) | BIT(DELAY_BLOCKS));
    free(whole);
    free(part);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trigger_holds_only_what_the_counts_support),
        cmocka_unit_test(a_flaky_case_gets_delays_but_is_not_said_to_need_them),
        cmocka_unit_test(a_steady_failure_is_never_blamed_on_a_stress),
        cmocka_unit_test(sites_are_narrowed_to_the_last_that_are_needed),
        cmocka_unit_test(a_plan_is_the_same_however_the_sites_are_split_into_units),
    };
    return run_group(tests);
}
