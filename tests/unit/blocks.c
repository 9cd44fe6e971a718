/* The checker and the recipes work a block at a time. No position may fall between two blocks. */
#include "tests/support.h"

#include "harness/case/keys.h"
#include "reference/block.h"
#include "reference/rules.h"

enum { LENGTH = BLOCK_SIZE * 2 + 3 };

typedef struct Sorted {
    uint32_t keys[LENGTH];
    uint32_t sorted[LENGTH];
    int64_t indices[LENGTH];
    LineCheck check;
} Sorted;

/* The keys are `first`, `first + step` and so on, and the result is right. */
static void sort_already(Sorted *line, uint32_t first, uint32_t step, bool has_indices) {
    Case c = case_from("{'dtype': 'float32', 'shape': [%d]}", LENGTH);
    for (uint32_t i = 0; i < LENGTH; i++) {
        line->keys[i] = line->sorted[i] = first + i * step;
        line->indices[i] = i;
    }
    line->check = (LineCheck){.order = order_of(&c, &(Contract){0}),
                              .op = has_indices ? SORTFUZZ_BOTH : SORTFUZZ_SORT,
                              .stable = true,
                              .length = LENGTH,
                              .keys = {(uint8_t *)line->keys, 1, 4},
                              .sorted = {(uint8_t *)line->sorted, 1, 4},
                              .sources = {has_indices ? (uint8_t *)line->indices : NULL, 1, 8}};
    assert_int_equal(line_broken_rule(&line->check, &(int64_t){0}), RULE_NONE);
}

static void swap_with_next(Sorted *line, int i) {
    line->sorted[i] = line->keys[i + 1];
    line->sorted[i + 1] = line->keys[i];
    line->indices[i]++;
    line->indices[i + 1]--;
}

static void assert_breaks(const Sorted *line, Rule rule, int64_t position) {
    int64_t at;
    assert_int_equal(line_broken_rule(&line->check, &at), rule);
    assert_int_equal(at, position);
}

static void a_slip_is_found_at_every_position(void **state) {
    (void)state;
    Sorted line;
    for (int i = 0; i < LENGTH - 1; i++) {
        sort_already(&line, 1, 1, true);
        swap_with_next(&line, i);
        assert_breaks(&line, RULE_ORDER, i + 1);

        sort_already(&line, 1, 0, true);
        swap_with_next(&line, i);
        assert_breaks(&line, RULE_STABILITY, i);

        sort_already(&line, 0, 0, false);
        line.keys[i] = UINT32_C(1) << 31; /* -0, among +0s */
        swap_with_next(&line, i);
        assert_breaks(&line, RULE_STABILITY, i);

        sort_already(&line, 1, 1, true);
        line.indices[i + 1] = i;
        assert_breaks(&line, RULE_INDICES, i + 1);

        sort_already(&line, 1, 1, true);
        line.sorted[i + 1] = line.sorted[i];
        assert_breaks(&line, RULE_PAIRING, i + 1);
        line.check.op = SORTFUZZ_SORT;
        line.check.sources.first = NULL;
        assert_breaks(&line, RULE_PERMUTATION, 0);
    }
}

static int64_t level_of(int pattern, int64_t i, int64_t count, int64_t levels) {
    int64_t run = (count + levels - 1) / levels, from_end = count - 1 - i;
    switch (pattern) {
    case PATTERN_ASCENDING: return i / run;
    case PATTERN_DESCENDING: return from_end / run;
    case PATTERN_SAWTOOTH: return i % levels;
    default: return min_of(i, from_end) * 2 / run;
    }
}

static void each_ordered_pattern_follows_its_formula(void **state) {
    (void)state;
    static const int patterns[] = {PATTERN_ASCENDING, PATTERN_DESCENDING, PATTERN_SAWTOOTH,
                                   PATTERN_ORGAN_PIPE};
    for (uint64_t round = 0; round < 4000; round++) {
        int64_t count = (int64_t)(mix(round) % (round % 3 ? 1500 : 8)) + 1;
        Case c = case_from("{'dtype': 'int32', 'shape': [%d]}", (int)count);
        c.recipe = (Recipe){.pattern = patterns[round % COUNT_OF(patterns)],
                            .palette = PALETTE_COUNTS,
                            .distinct = (int64_t)(mix(~round) % (uint64_t)(count * 2)) + 1};
        uint8_t *keys = keys_make(&c);
        for (int64_t i = 0; i < count; i++)
            assert_int_equal(key_load(keys, 4, i),
                             level_of((int)c.recipe.pattern, i, count, c.recipe.distinct));
        free(keys);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_slip_is_found_at_every_position),
                                       cmocka_unit_test(each_ordered_pattern_follows_its_formula)};
    return run_group(tests);
}
