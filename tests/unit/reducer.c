/* The reducer, over plain functions and with no process. */
#include "tests/unit/fixture.h"

#include "harness/case/keys.h"
#include "harness/case/layout.h"
#include "harness/reduce/passes.h"
#include "harness/reduce/simpler.h"
#include "harness/reduce/words.h"

#include <math.h>

typedef bool Bug(const Case *c);

typedef struct Subject {
    Bug *bug;
    Profile profile;
    int period;    /* it fails on one in so many tries; 0 for always */
    bool poisoned; /* in a process that is not fresh, every case fails */
    int asked;
    Bug *other;      /* another bug, which hides what this one would do */
    Verdict verdict; /* how it fails, if not by a wrong order */
} Subject;

static const Verdict WRONG = {.kind = KIND_MISMATCH, .rule = RULE_ORDER, .where = "order"};

static Answer ask(void *owner, const Case *c, bool fresh, Failure *failure) {
    Subject *subject = owner;
    Error error;
    assert_true(case_validate(c, &error));
    assert_true(profile_accepts(&subject->profile, c, case_features(c)));
    subject->asked++;
    *failure = (Failure){.verdict = subject->verdict.kind ? subject->verdict : WRONG};
    if (subject->other && subject->other(c))
        return ANSWER_UNKNOWN;
    bool due = !subject->period || subject->asked % subject->period == 0;
    return (subject->poisoned && !fresh) || (due && subject->bug(c)) ? ANSWER_FAILS : ANSWER_PASSES;
}

static Reducer *open_on(Subject *subject, const Case *c) {
    Bytes input = input_of(c);
    Reducer *reducer = reducer_open((Oracle){ask, subject}, &subject->profile, input, &WRONG);
    reducer->deadline = INFINITY;
    bytes_free(&input);
    return reducer;
}

static bool is_long(const Case *c) {
    return measure_of(c, MEASURE_LENGTH) > 100;
}

static bool has_nan(const Case *c) {
    return property_of(c, PROPERTY_KEYS) & BIT(KEY_NAN);
}

static bool is_long_and_descending(const Case *c) {
    return is_long(c) && c->descending;
}

static bool has_many_lines(const Case *c) {
    return measure_of(c, MEASURE_LINES) > 20;
}

static bool has_a_stride_of_0(const Case *c) {
    return property_of(c, PROPERTY_LAYOUT) & BIT(STYLE_ZERO);
}

static bool is_past_a_tile(const Case *c) {
    return measure_of(c, MEASURE_LENGTH) % 32 == 1 && case_count(c) > 32;
}

static bool selects_several(const Case *c) {
    return c->k > 5;
}

static bool is_empty(const Case *c) {
    return case_count(c) == 0;
}

static bool is_scattered(const Case *c) {
    return mix((uint64_t)(case_count(c) * 64 + c->dtype)) % 4 == 0;
}

static Profile profile_number(int number) {
    Profile profile = any_profile();
    profile.max_count = 3000;
    if (number % 4 == 1) {
        profile.needs = SORTFUZZ_DESCENDING;
        profile.dtypes = BIT(SORTFUZZ_FLOAT16) | BIT(SORTFUZZ_UINT8);
    } else if (number % 4 == 2) {
        profile.needs = SORTFUZZ_SEGMENTS | SORTFUZZ_IN_PLACE;
        profile.ops = BIT(SORTFUZZ_PAIRS);
    } else if (number % 4 == 3) {
        profile.accepts = SORTFUZZ_BATCHED | SORTFUZZ_NAN;
        profile.ops = ops_where(op_selects);
        profile.compiles = true;
    }
    return profile;
}

static void assert_shrinks_to_a_fixed_point(Subject *subject, const Case *c) {
    Reducer *reducer = open_on(subject, c);
    shrink(reducer);
    assert_true(subject->bug(&reducer->c));
    assert_false(case_is_simpler(c, &reducer->c));
    uint64_t hash = input_hash(reducer->input);
    for (const Pass *pass = PASSES; pass->run; pass++) {
        pass->run(reducer);
        assert_int_equal(input_hash(reducer->input), hash);
    }
    Trigger trigger;
    assert_true(explain(reducer, &trigger, &(Signatures){0}));
    assert_true(trigger_matches(&trigger, &reducer->c));
    reducer_close(reducer);
}

/* `ask` checks that no variant leaves the profile. */
static void a_result_still_fails_and_no_pass_simplifies_it(void **state) {
    (void)state;
    static Bug *const bugs[] = {is_long,         has_nan,           is_long_and_descending,
                                has_many_lines,  has_a_stride_of_0, is_past_a_tile,
                                selects_several, is_empty,          is_scattered};
    int shrunk = 0;
    for (int number = 0; number < 4; number++) {
        Fixture fixture = fixture_open(profile_number(number), (uint64_t)number);
        for (size_t i = 0; i < COUNT_OF(bugs); i++) {
            Subject subject = {.bug = bugs[i], .profile = profile_number(number)};
            for (int drawn = 0, failing = 0; drawn < 1500 && failing < 12; drawn++) {
                Case c = next_case(&fixture);
                if (!subject.bug(&c))
                    continue;
                assert_shrinks_to_a_fixed_point(&subject, &c);
                failing++, shrunk++;
            }
        }
        fixture_free(&fixture);
    }
    assert_true(shrunk > 350);
}

static void the_order_is_strict(void **state) {
    (void)state;
    Fixture fixture = fixture_open(profile_number(0), 9);
    BytesList inputs = {0};
    for (int i = 0; i < 40; i++) {
        Case c = next_case(&fixture);
        bytes_list_add(&inputs, input_of(&c));
    }
    for (size_t i = 0; i < inputs.count * inputs.count * inputs.count; i++) {
        Case a = input_case(inputs.items[i % 40]), b = input_case(inputs.items[i / 40 % 40]),
             c = input_case(inputs.items[i / 1600]);
        if (!case_is_simpler(&a, &b))
            continue;
        assert_false(case_is_simpler(&b, &a));
        assert_true(!case_is_simpler(&b, &c) || case_is_simpler(&a, &c));
    }
    bytes_list_free(&inputs);
    fixture_free(&fixture);
}

#define MESSY                                                                                      \
    "{'op': 'both', 'dtype': 'int16', 'shape': [3, 700], 'strides': [1, 3], 'offset': 9, "         \
    "'descending': true, 'stable': true}"

static void assert_is_the_least(const Reducer *reducer) {
    assert_int_equal(case_count(&reducer->c), 101);
    assert_int_equal(case_features(&reducer->c), SORTFUZZ_DESCENDING);
    assert_int_equal(reducer->c.op, SORTFUZZ_SORT);
}

static void only_what_matters_is_left_and_is_in_the_trigger(void **state) {
    (void)state;
    Subject subject = {.bug = is_long_and_descending, .profile = any_profile()};
    Case c = case_from(MESSY);
    Reducer *reducer = open_on(&subject, &c);
    Trigger trigger;
    assert_true(reducer_run(reducer, INFINITY, &trigger, &(Signatures){0}));
    assert_is_the_least(reducer);
    assert_int_equal(trigger.ranges[MEASURE_LENGTH].least, 101);
    assert_int_equal(trigger.values[PROPERTY_DESCENDING], BIT(true));
    assert_int_equal(trigger.values[PROPERTY_DTYPE] | trigger.values[PROPERTY_LAYOUT], 0);
    reducer_close(reducer);
}

static bool has_dense_outer_dims(const Case *c) {
    return c->rank == 3 && c->shape[0] > 1 && c->shape[1] > 2 && c->shape[2] > 1 &&
           c->strides[0] == 1 && c->strides[1] > 1 && c->strides[2] == c->strides[1] * c->shape[1];
}

static void a_gap_closes_under_strides_that_must_keep_their_proportion(void **state) {
    (void)state;
    Subject subject = {.bug = has_dense_outer_dims, .profile = any_profile()};
    Case c = case_from("{'dtype': 'int32', 'shape': [2, 3, 2], 'strides': [1, 32, 96], 'axis': 0}");
    Reducer *reducer = open_on(&subject, &c);
    shrink(reducer);
    assert_int_equal(reducer->c.strides[1], 2);
    assert_int_equal(reducer->c.strides[2], 6);
    reducer_close(reducer);
}

static bool has_three_dims_that_do_not_fold(const Case *c) {
    int unfolded = 0;
    for (int d = 0; d + 1 < c->rank; d++)
        unfolded += c->shape[d] > 1 && c->shape[d + 1] > 1 &&
                    c->strides[d] != c->strides[d + 1] * c->shape[d + 1];
    return unfolded >= 2;
}

static void a_layout_is_also_tried_in_a_form_that_does_not_fold(void **state) {
    (void)state;
    Subject subject = {.bug = has_three_dims_that_do_not_fold, .profile = any_profile()};
    Case c = case_from("{'dtype': 'int32', 'shape': [2, 2, 2], 'strides': [1, 2, 4]}");
    Reducer *reducer = open_on(&subject, &c);
    Trigger trigger;
    assert_true(explain(reducer, &trigger, &(Signatures){0}));
    uint32_t layouts = trigger.values[PROPERTY_LAYOUT];
    assert_true(layouts & BIT(STYLE_GAPPED) && layouts & BIT(STYLE_ZERO));
    assert_false(layouts & BIT(STYLE_ROW_MAJOR));
    reducer_close(reducer);
}

static void retries_and_fresh_processes_see_through_a_bad_oracle(void **state) {
    (void)state;
    Case c = case_from(MESSY);
    for (int poisoned = 0; poisoned < 2; poisoned++) {
        Subject subject = {is_long_and_descending, any_profile(), poisoned ? 0 : 3,
                           .poisoned = poisoned};
        Reducer *reducer = open_on(&subject, &c);
        reducer->attempts = poisoned ? 1 : 3;
        reducer->needs_fresh = poisoned;
        shrink(reducer);
        assert_is_the_least(reducer);
        reducer_close(reducer);
    }
}

static bool selects_all(const Case *c) {
    return c->op == SORTFUZZ_TOPK && c->k == case_length(c) && c->k > 1;
}

static bool is_not_empty(const Case *c) {
    return !is_empty(c);
}

static bool has_either_nan(const Case *c) {
    return property_of(c, PROPERTY_KEYS) & (BIT(KEY_NAN) | BIT(KEY_NEGATIVE_NAN));
}

static bool has_negative_neighbours(const Case *c) {
    const Dtype *type = case_type(c);
    uint8_t *keys = keys_make(c);
    uint64_t least = UINT64_MAX, most = 0;
    for (int64_t i = c->offset; i < case_storage_count(c); i++) {
        uint64_t key = key_load(keys, type->size, i);
        least = key < least ? key : least;
        most = key > most ? key : most;
    }
    free(keys);
    return is_long(c) && c->dtype == SORTFUZZ_FLOAT64 && least & type->sign && most - least == 1;
}

static void assert_explained(Subject subject, Case c, bool shrinks, const char *expected) {
    subject.profile = any_profile();
    subject.profile.accepts = SORTFUZZ_NAN;
    subject.profile.ops = BIT(c.op);
    subject.profile.dtypes = BIT(c.dtype);
    Reducer *reducer = open_on(&subject, &c);
    if (shrinks)
        shrink(reducer);
    Trigger trigger;
    char words[1024];
    assert_true(explain(reducer, &trigger, &(Signatures){0}));
    trigger_words(&trigger, &subject.profile, words, sizeof words);
    assert_string_equal(words, expected);
    reducer_close(reducer);
}

static void a_trigger_names_what_one_change_at_a_time_would_miss(void **state) {
    (void)state;
    assert_explained((Subject){.bug = selects_all},
                     case_from("{'op': 'topk', 'dtype': 'int8', 'shape': [57], 'k': 57}"), true,
                     "needs the largest k that the row allows");
    assert_explained((Subject){.bug = is_empty, .other = is_not_empty},
                     case_from("{'dtype': 'int8', 'shape': [0]}"), true,
                     "needs a sort axis of size 0");
    assert_explained((Subject){.bug = has_either_nan},
                     case_from("{'dtype': 'float32', 'shape': [3], 'storage': ['nan', '-nan', 0]}"),
                     false, "needs a NaN of either sign and a row of length 3 or more");
    assert_explained(
        (Subject){.bug = has_negative_neighbours},
        case_from("{'dtype': 'float64', 'shape': [1000], 'recipe': {'pattern': 'sawtooth', "
                  "'palette': 'near', 'seed': 851051, 'distinct': 2}}"),
        true, "needs many close but unequal keys, a negative key and a row of length 101 or more");
}

static void with_no_time_nothing_is_asked(void **state) {
    (void)state;
    Subject subject = {.bug = is_long, .profile = any_profile()};
    Case c = case_from(MESSY);
    Reducer *reducer = open_on(&subject, &c);
    Trigger trigger;
    assert_false(reducer_run(reducer, -1, &trigger, &(Signatures){0}));
    assert_int_equal(subject.asked, 0);
    assert_int_equal(case_count(&reducer->c), 2100);
    reducer_close(reducer);
}

static bool has_a_very_long_row(const Case *c) {
    return case_length(c) >= 200000;
}

static bool takes_too_many(const Case *c) {
    return c->k >= 500;
}

static void sizes_that_only_came_along_are_dropped(void **state) {
    (void)state;
    Subject subject = {has_a_very_long_row, .profile = any_profile()};
    Case c = case_from("{'dtype': 'int8', 'shape': [51, 328966]}");
    Reducer *reducer = open_on(&subject, &c);
    shrink_huge(reducer);
    assert_int_equal(case_count(&reducer->c), 328966);
    reducer_close(reducer);

    subject.bug = takes_too_many;
    subject.profile.accepts |= SORTFUZZ_SHORT_ROWS;
    c = case_from("{'op': 'topk', 'dtype': 'int8', 'shape': [900], 'k': 700}");
    reducer = open_on(&subject, &c);
    reducer->verdict = subject.verdict = (Verdict){.kind = KIND_EXCEPTION};
    shrink(reducer);
    assert_true(case_count(&reducer->c) <= 1 && reducer->c.k == 500);
    reducer_close(reducer);
}

static void sizes_that_had_no_time_to_shrink_are_not_claimed(void **state) {
    (void)state;
    Subject subject = {is_long, .profile = any_profile()};
    Case c = case_from("{'dtype': 'int8', 'shape': [1, 1, 1, 900]}");
    Reducer *reducer = open_on(&subject, &c);
    reducer->deadline = 0;
    shrink(reducer);
    assert_true(reducer->unsettled);
    reducer->deadline = INFINITY;
    shrink(reducer);
    assert_false(reducer->unsettled);
    reducer_close(reducer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_still_fails_and_no_pass_simplifies_it),
        cmocka_unit_test(the_order_is_strict),
        cmocka_unit_test(only_what_matters_is_left_and_is_in_the_trigger),
        cmocka_unit_test(a_gap_closes_under_strides_that_must_keep_their_proportion),
        cmocka_unit_test(a_layout_is_also_tried_in_a_form_that_does_not_fold),
        cmocka_unit_test(retries_and_fresh_processes_see_through_a_bad_oracle),
        cmocka_unit_test(a_trigger_names_what_one_change_at_a_time_would_miss),
        cmocka_unit_test(sizes_that_only_came_along_are_dropped),
        cmocka_unit_test(sizes_that_had_no_time_to_shrink_are_not_claimed),
        cmocka_unit_test(with_no_time_nothing_is_asked),
    };
    return run_group(tests);
}
