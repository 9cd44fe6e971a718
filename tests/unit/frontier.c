/* The mutator's changes to single keys. */
#include "tests/support.h"

#include "harness/case/input.h"
#include "harness/case/keys.h"
#include "harness/engine/frontier.h"

static void each_key_of_a_line_is_changed_and_the_others_are_kept(void **state) {
    (void)state;
    Case parent = case_from("{'dtype': 'int32', 'shape': [6], 'strides': [2], 'offset': 1}");
    Journal *journal = allocate(1, sizeof *journal);
    Frontier frontier = {0};
    Draw draw = {0};
    Case child;
    assert_false(frontier_draw(&frontier, journal, &draw, &child));
    Bytes input = input_of(&parent);
    journal_add(journal, input, 0);
    uint8_t *before = keys_make(&parent);
    uint32_t ever = 0;
    for (int round = 0; round < 200; round++) {
        assert_true(frontier_draw(&frontier, journal, &draw, &child));
        uint8_t *after = keys_make(&child);
        uint32_t changed = 0;
        for (int i = 0; i < case_storage_count(&parent); i++)
            changed |= key_load(before, 4, i) == key_load(after, 4, i) ? 0 : BIT(i);
        assert_in_range(__builtin_popcount(changed), 0, 1);
        ever |= changed;
        free(after);
    }
    assert_int_equal(ever, 0xaaa);
    free(before);
    bytes_free(&input);
    free(journal);
}

static void a_mark_is_news_again_when_one_line_first_reaches_it(void **state) {
    (void)state;
    static CoverageMap coverage;
    static uint8_t map[MAP_SIZE];
    static const Edges none, one = {1, {77}};
    Case many = case_from("{'dtype': 'int32', 'shape': [500, 6]}");
    Case single = case_from("{'dtype': 'int32', 'shape': [6]}");
    coverage_map_record(&coverage, &single, &none, map);
    assert_true(coverage_map_record(&coverage, &many, &one, map));
    assert_true(coverage_map_record(&coverage, &single, &one, map));
    assert_false(coverage_map_record(&coverage, &single, &one, map));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_key_of_a_line_is_changed_and_the_others_are_kept),
        cmocka_unit_test(a_mark_is_news_again_when_one_line_first_reaches_it),
    };
    return run_group(tests);
}
