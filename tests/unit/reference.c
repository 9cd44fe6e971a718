/* The reference and the rules, against an oracle that compares numbers and knows no ranks. */
#include "tests/support.h"

#include "harness/case/keys.h"
#include "reference/rules.h"
#include "reference/sort.h"

#include <math.h>

typedef struct Oracle {
    const Dtype *type;
    Contract contract;
    bool descending;
} Oracle;

static int sign_of(long double difference) {
    return (difference > 0) - (difference < 0);
}

static long double number_of(const Dtype *type, uint64_t key) {
    if (type->family == FAMILY_FLOAT)
        return key_to_double(type, key);
    if (type->family == FAMILY_BOOL)
        return key != 0;
    return type->family == FAMILY_SIGNED && key & type->sign ? (long double)key - 2.0L * type->sign
                                                             : key;
}

static int compare_nans(const Oracle *oracle, uint64_t a, uint64_t b) {
    const Dtype *type = oracle->type;
    bool a_nan = isnan(number_of(type, a)), b_nan = isnan(number_of(type, b));
    if (oracle->contract.nan_order != SORTFUZZ_NAN_BY_BITS)
        return (a_nan - b_nan) *
               (oracle->contract.nan_order == SORTFUZZ_NAN_LAST && oracle->descending ? -1 : 1);
    long double a_far = a_nan ? (a & ~type->sign) : 0, b_far = b_nan ? (b & ~type->sign) : 0;
    return sign_of((a & type->sign ? -a_far : a_far) - (b & type->sign ? -b_far : b_far));
}

static int compare_reals(const Oracle *oracle, uint64_t a, uint64_t b) {
    long double x = number_of(oracle->type, a), y = number_of(oracle->type, b);
    int order = isnan(x) || isnan(y) ? compare_nans(oracle, a, b) : (x > y) - (x < y);
    if (x == 0 && y == 0 && oracle->contract.terms & SORTFUZZ_NEGATIVE_ZERO_FIRST)
        order = !!signbit(y) - !!signbit(x);
    return oracle->descending ? -order : order;
}

/* Below 0 if `a` must come first. */
static int compare(const Oracle *oracle, uint64_t a, uint64_t b) {
    if (oracle->type->family != FAMILY_COMPLEX)
        return compare_reals(oracle, a, b);
    Oracle part = {COMPLEX_PART, oracle->contract, oracle->descending};
    int order = 0;
    for (int shift = 0; shift <= 32 && !order && oracle->contract.nan_order == SORTFUZZ_NAN_LAST;
         shift += 32)
        order = key_is_nan(COMPLEX_PART, real_part(a >> shift)) -
                key_is_nan(COMPLEX_PART, real_part(b >> shift));
    for (int shift = 0; shift <= 32 && !order; shift += 32)
        order = compare_reals(&part, real_part(a >> shift), real_part(b >> shift));
    return order;
}

static Oracle oracle_of(int dtype, int variety) {
    return (Oracle){&DTYPES[dtype],
                    {.nan_order = (uint32_t)variety % 3,
                     .terms = variety / 3 % 2 ? SORTFUZZ_NEGATIVE_ZERO_FIRST : 0},
                    variety / 6 % 2};
}

static Order order_for(const Oracle *oracle) {
    return order_of(
        &(Case){.dtype = (int)(oracle->type - DTYPES), .descending = oracle->descending},
        &oracle->contract);
}

static void the_reference_agrees_with_an_insertion_sort(void **state) {
    (void)state;
    enum { MOST = 150 };
    for (uint64_t round = 0; round < DTYPE_COUNT * 12 * 12; round++) {
        Oracle oracle = oracle_of((int)(round % DTYPE_COUNT), (int)(round / DTYPE_COUNT));
        Order order = order_for(&oracle);
        int64_t count = (int64_t)(mix(round) % MOST), expected[MOST];
        uint64_t keys[MOST];
        Ranked items[MOST], spare[MOST];
        for (int64_t i = 0; i < count; i++) {
            uint64_t noise = mix(round << 20 | (uint64_t)i);
            keys[i] = noise >> 63 ? key_at_edge(oracle.type, noise) : noise & oracle.type->mask;
            items[i] = (Ranked){rank_of(&order, keys[i]), i};
            int64_t at = i;
            for (; at > 0 && compare(&oracle, keys[i], keys[expected[at - 1]]) < 0; at--)
                expected[at] = expected[at - 1];
            expected[at] = i;
        }
        const Ranked *sorted = reference_sort(items, spare, count);
        for (int64_t i = 0; i < count; i++)
            assert_int_equal(sorted[i].source, expected[i]);
    }
}

enum { LENGTH = 3, PADDING = 200 };
static const uint16_t ALPHABET[] = {0x0000, 0x8000, 0x3c00, 0xfc00, 0x7e00, 0xfe01};

/* Whether picking these positions of the keys is a sort. */
static bool is_allowed(const Oracle *oracle, bool stable, const uint16_t *keys,
                       const int64_t *picks) {
    for (int i = 0; i < LENGTH; i++)
        for (int later = i + 1; later < LENGTH; later++) {
            int order = compare(oracle, keys[picks[i]], keys[picks[later]]);
            if (picks[i] == picks[later] || order > 0 ||
                (order == 0 && stable && picks[i] > picks[later]))
                return false;
        }
    return true;
}

static void set_picks(int64_t *picks, int code) {
    for (int i = 0; i < LENGTH; i++, code /= LENGTH)
        picks[i] = code % LENGTH;
}

/* With no indices, a result is allowed if any allowed picks give its bits. */
static bool could_be_allowed(const Oracle *oracle, bool stable, const uint16_t *keys,
                             const uint16_t *sorted) {
    for (int code = 0; code < 27; code++) {
        int64_t picks[LENGTH];
        set_picks(picks, code);
        if (keys[picks[0]] == sorted[0] && keys[picks[1]] == sorted[1] &&
            keys[picks[2]] == sorted[2] && is_allowed(oracle, stable, keys, picks))
            return true;
    }
    return false;
}

static bool accepts(LineCheck check, const uint16_t *keys, const uint16_t *sorted,
                    const int64_t *picks) {
    int64_t at;
    check.keys = (Strided){(const uint8_t *)keys, 1, 2};
    check.sorted = (Strided){(const uint8_t *)sorted, 1, 2};
    check.sources = (Strided){(const uint8_t *)picks, 1, 8};
    return line_broken_rule(&check, &at) == RULE_NONE;
}

/* Every input of three keys, and every answer. With padding, the line is too long for the reference
 * to sort, so the one-pass rules decide alone. */
static void check_every_answer(const Oracle *oracle, bool stable, int padding) {
    uint16_t keys[LENGTH + PADDING], sorted[LENGTH + PADDING];
    int64_t picks[LENGTH + PADDING];
    for (int i = LENGTH; i < LENGTH + padding; i++) {
        keys[i] = sorted[i] = 0x7fff;
        picks[i] = i;
    }
    LineCheck check = {.order = order_for(oracle), .stable = stable, .length = LENGTH + padding};
    for (int input = 0; input < 216; input++) {
        for (int i = 0, rest = input; i < LENGTH; i++, rest /= 6)
            keys[i] = ALPHABET[rest % 6];
        for (int code = 0; code < 27; code++) {
            set_picks(picks, code);
            for (int i = 0; i < LENGTH; i++)
                sorted[i] = keys[picks[i]];
            bool allowed = is_allowed(oracle, stable, keys, picks);
            assert_int_equal(accepts(check, keys, sorted, picks), allowed);
            assert_int_equal(accepts(check, keys, NULL, picks), allowed);
            assert_int_equal(accepts(check, keys, sorted, NULL),
                             could_be_allowed(oracle, stable, keys, sorted));
        }
    }
}

static void the_rules_accept_exactly_the_allowed_answers(void **state) {
    (void)state;
    for (int variety = 0; variety < 24; variety++) {
        Oracle oracle = oracle_of(SORTFUZZ_FLOAT16, variety);
        check_every_answer(&oracle, variety / 12, 0);
        /* The padding sorts last only by its bits, and ascending. */
        if (oracle.contract.nan_order == SORTFUZZ_NAN_BY_BITS && !oracle.descending)
            check_every_answer(&oracle, variety / 12, PADDING);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_agrees_with_an_insertion_sort),
        cmocka_unit_test(the_rules_accept_exactly_the_allowed_answers),
    };
    return run_group(tests);
}
