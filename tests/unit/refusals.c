/* The mutator on a target that declines some of what it declares. */
#include "tests/support.h"

#include "harness/case/input.h"
#include "harness/engine/mutator.h"
#include "harness/engine/standalone.h"

#include <sys/mman.h>

enum { WARM_UP = 30000, COUNTED = 10000 };

typedef struct Counts {
    int declined;
    int topks; /* that ran */
} Counts;

static Counts counts_after_warm_up(bool (*declines)(const Case *c)) {
    Profile profile = any_profile();
    profile.accepts = SORTFUZZ_DESCENDING | SORTFUZZ_STABLE | SORTFUZZ_BATCHED |
                      SORTFUZZ_INNER_AXIS | SORTFUZZ_STRIDED;
    Error error;
    FuzzShared *fuzz = fuzz_shared_standalone(&profile, &error);
    assert_non_null(fuzz);
    Mutator *mutator = mutator_create(fuzz, 0, 1);
    Counts counts = {0};
    for (int i = -WARM_UP; i < COUNTED; i++) {
        Case c = input_case(mutator_next(mutator, (Bytes){0}, (Bytes){0}, MAX_ENGINE_INPUT));
        refusals_count(&fuzz->refusals, &c, !declines(&c), false);
        counts.declined += i >= 0 && declines(&c);
        counts.topks += i >= 0 && !declines(&c) && c.op == SORTFUZZ_TOPK;
    }
    free(mutator);
    munmap(fuzz, sizeof *fuzz);
    return counts;
}

static bool nothing(const Case *c) {
    (void)c;
    return false;
}

static bool some_calls(const Case *c) {
    return case_type(c)->size == 2 || (c->op == SORTFUZZ_TOPK && !c->descending);
}

static bool odd_lengths(const Case *c) {
    return c->op == SORTFUZZ_TOPK && case_length(c) % 2;
}

static void a_declined_call_becomes_rare_and_is_still_tried(void **state) {
    (void)state;
    Counts counts = counts_after_warm_up(some_calls);
    assert_in_range(counts.declined, 1, COUNTED / 25);
    assert_true(counts.topks > COUNTED / 50);
}

static void a_call_that_is_declined_for_its_size_keeps_its_share(void **state) {
    (void)state;
    Counts counts = counts_after_warm_up(odd_lengths);
    assert_true(counts.topks + counts.declined > counts_after_warm_up(nothing).topks * 4 / 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_declined_call_becomes_rare_and_is_still_tried),
        cmocka_unit_test(a_call_that_is_declined_for_its_size_keeps_its_share)};
    return run_group(tests);
}
