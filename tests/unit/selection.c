/* The selections, held to a sort of the line on every small input and every answer. */
#include "tests/support.h"

#include "reference/rules.h"

enum { LENGTH = 4, LEVELS = 3, LINES = 81, ANSWERS = 256 };

static int ascending(const void *a, const void *b) {
    return *(const uint8_t *)a - *(const uint8_t *)b;
}

static bool oracle_allows(const Case *c, const uint8_t *keys, const int64_t *picks, int kept) {
    int op = c->op, k = (int)c->k, lower = c->alternate ? k / 2 : k;
    uint8_t sorted[LENGTH], got[LENGTH] = {0};
    memcpy(sorted, keys, LENGTH);
    qsort(sorted, LENGTH, 1, ascending);
    int taken = 0;
    for (int i = 0; i < kept; i++) {
        got[i] = keys[picks[i]];
        taken |= 1 << picks[i];
    }
    if (op == SORTFUZZ_TOPK_UNSORTED)
        qsort(got, (size_t)k, 1, ascending);
    if (op >= SORTFUZZ_PARTITION) {
        qsort(got, (size_t)lower, 1, ascending);
        qsort(got + lower + 1, (size_t)max_of(k - lower - 1, 0), 1, ascending);
        qsort(got + k + 1, (size_t)(LENGTH - k - 1), 1, ascending);
    }
    return __builtin_popcount((unsigned)taken) == kept &&
           !memcmp(got, sorted + (op == SORTFUZZ_KTHVALUE ? k - 1 : 0), (size_t)kept);
}

static void check_every_answer(const Case *c, const uint8_t *keys) {
    int kept = (int)op_kept(c->op, c->k, LENGTH);
    for (int answer = 0; answer < ANSWERS; answer++) {
        int64_t picks[LENGTH], at;
        uint8_t got[LENGTH];
        for (int i = 0; i < LENGTH; i++)
            got[i] = keys[picks[i] = answer >> 2 * i & 3];
        LineCheck check = {order_of(c, &(Contract){0}),
                           c->op,
                           c->k,
                           .length = LENGTH,
                           .keys = {keys, 1, 1},
                           .sorted = {op_writes_keys(c->op) ? got : NULL, 1, 1},
                           .sources = {(const uint8_t *)picks, 1, 8}};
        check.two_pivots = c->alternate;
        bool allowed = oracle_allows(c, keys, picks, kept);
        assert_int_equal(line_broken_rule(&check, &at) == RULE_NONE, allowed);
        /* Without indices, a key may not be taken more often than the line has it. */
        int spare[LEVELS] = {0};
        bool possible = true;
        for (int i = 0; i < LENGTH; i++)
            spare[keys[i]]++;
        for (int i = 0; i < kept; i++)
            possible &= spare[got[i]]-- > 0;
        check.sources.first = NULL;
        if (check.sorted.first && (allowed || !possible))
            assert_int_equal(line_broken_rule(&check, &at) == RULE_NONE, allowed);
    }
}

static void exactly_the_right_selections_pass(void **state) {
    (void)state;
    Case c = case_from("{'dtype': 'uint8', 'shape': [%d]}", LENGTH);
    Error ignored;
    for (c.op = SORTFUZZ_TOPK; c.op < OP_COUNT; c.op++)
        for (c.k = 0; c.k <= LENGTH; c.k++)
            for (int line = 0; line < LINES && case_validate(&c, &ignored); line++) {
                const uint8_t keys[LENGTH] = {line % 3, line / 3 % 3, line / 9 % 3, line / 27};
                for (int alternate = 0; alternate < 2; alternate++) {
                    c.alternate = alternate;
                    check_every_answer(&c, keys);
                }
            }
}

static Rule stable_selection_of(int op, const char *dtype_and_keys, Contract contract, int k,
                                const int64_t *picks) {
    Case c = case_from("{'op': 'topk', 'shape': [%d], %s}", LENGTH, dtype_and_keys);
    LineCheck check = {order_of(&c, &contract),
                       op,
                       k,
                       .stable = true,
                       .length = LENGTH,
                       .keys = {c.storage, 1, case_type(&c)->size},
                       .sources = {(const uint8_t *)picks, 1, 8}};
    int64_t at;
    return line_broken_rule(&check, &at);
}

static void a_stable_topk_is_the_start_of_a_stable_sort(void **state) {
    (void)state;
    static const int64_t stable[LENGTH] = {1, 0, 2, 3};
    static const uint8_t keys[LENGTH] = {7, 5, 7, 7};
    for (int k = 0; k <= LENGTH; k++)
        for (int answer = 0; answer < ANSWERS; answer++) {
            const int64_t picks[LENGTH] = {answer & 3, answer >> 2 & 3, answer >> 4 & 3,
                                           answer >> 6};
            Rule rule =
                stable_selection_of(SORTFUZZ_TOPK, "'dtype': 'uint8', 'storage': [7, 5, 7, 7]",
                                    (Contract){0}, k, picks);
            assert_int_equal(rule == RULE_NONE, !memcmp(picks, stable, (size_t)k * sizeof *picks));
            assert_int_equal(rule == RULE_NONE || rule == RULE_STABILITY,
                             oracle_allows(&(Case){.op = SORTFUZZ_TOPK, .k = k}, keys, picks, k));
            uint32_t taken = 0, due = 0;
            for (int i = 0; i < k; i++)
                taken |= BIT(picks[i]), due |= BIT(stable[i]);
            rule = stable_selection_of(SORTFUZZ_TOPK_UNSORTED,
                                       "'dtype': 'uint8', 'storage': [7, 5, 7, 7]", (Contract){0},
                                       k, picks);
            assert_int_equal(rule == RULE_NONE, taken == due);
        }
}

static void an_order_by_bits_ties_only_the_same_bits(void **state) {
    (void)state;
    const char *zeros = "'dtype': 'float32', 'storage': [0, -0.0, 0, -0.0]";
    Contract by_bits = {.by_bits_ops = BIT(SORTFUZZ_TOPK)};
    assert_int_equal(stable_selection_of(SORTFUZZ_TOPK, zeros, by_bits, 3, (int64_t[]){0, 1, 2}),
                     RULE_NONE);
    assert_int_equal(stable_selection_of(SORTFUZZ_TOPK, zeros, by_bits, 3, (int64_t[]){1, 3, 0}),
                     RULE_NONE);
    assert_int_equal(stable_selection_of(SORTFUZZ_TOPK, zeros, by_bits, 3, (int64_t[]){1, 3, 2}),
                     RULE_STABILITY);
    assert_int_equal(stable_selection_of(SORTFUZZ_TOPK, zeros, by_bits, 3, (int64_t[]){3, 1, 0}),
                     RULE_STABILITY);
    assert_int_equal(
        stable_selection_of(SORTFUZZ_TOPK, zeros, (Contract){0}, 3, (int64_t[]){1, 3, 0}),
        RULE_STABILITY);
}

/* A library that widens its keys quiets a signalling NaN, which changes its place among bits. */
static void nans_of_one_sign_are_equal_where_the_sign_places_them(void **state) {
    (void)state;
    Case c = case_from("{'op': 'partition', 'dtype': 'bfloat16', 'shape': [1]}");
    Order order = order_of(&c, &(Contract){.by_bits_ops = BIT(SORTFUZZ_PARTITION)});
    assert_int_equal(rank_of(&order, 0x7fa0), rank_of(&order, 0x7fe0));
    assert_int_equal(rank_of(&order, 0xffa0), rank_of(&order, 0xffe0));
    assert_true(rank_of(&order, 0xffa0) < rank_of(&order, 0xff80));
    assert_true(rank_of(&order, 0x7fa0) > rank_of(&order, 0x7f80));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exactly_the_right_selections_pass),
        cmocka_unit_test(a_stable_topk_is_the_start_of_a_stable_sort),
        cmocka_unit_test(an_order_by_bits_ties_only_the_same_bits),
        cmocka_unit_test(nans_of_one_sign_are_equal_where_the_sign_places_them)};
    return run_group(tests);
}
