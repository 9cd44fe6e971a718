/// The rules for one line, as reference/ has them. tests/system/agreement.c holds the two together.
#if EITHER_ZERO
// In a bit range, both zeros may take the rank of -0. So a line may need a second try.
static __thread int other_zero;
// clang-format off
#define REQUIRE_OR_RETRY(holds, what) do { if (!(holds) && !other_zero++) goto again; REQUIRE(holds, what); } while (0)
// clang-format on
#endif

#if USES_RANK && IS_SIGNED && !DESCENDING && !HAS_BIT_RANGE
static uint64_t rank(Bits key) { return (uint64_t)key + SIGN; }
#elif USES_RANK
#if IS_COMPLEX
static uint64_t part_rank(uint32_t part) {
#if ZEROS_TIE
    if (!(part & MAGNITUDE)) return SIGN;                 // -0 equals +0
#endif
#if NANS_TIE
    if ((part & MAGNITUDE) > INFINITE) return UINT32_MAX; // NaN
#endif
    return part & SIGN ? ~part : part | SIGN;
}

#endif
static uint64_t rank(Bits key) { // its place in the order that is promised
#if IS_FLOAT
    Bits place = key & SIGN ? ~key : key | SIGN;
#if ZEROS_TIE
    if (!(key & MAGNITUDE)) place = SIGN; // -0 equals +0
#endif
#if EITHER_ZERO
    if (!(key & MAGNITUDE) && other_zero) place = MAGNITUDE;
#endif
#if NANS_TIE
    if ((key & MAGNITUDE) > INFINITE) place = NAN_PLACE; // NaN
#endif
#elif IS_COMPLEX
    uint64_t real = part_rank((uint32_t)key), imaginary = part_rank((uint32_t)(key >> 32));
    uint64_t place = real << 32 | imaginary;
#if NANS_GO_LAST
    uint64_t nans = (real == UINT32_MAX) * 2 + (imaginary == UINT32_MAX); // x+nanj, nan+xj, nan+nanj
    if (nans) place = (DESCENDING ? 3 - nans : UINT32_MAX - 3 + nans) << 32 | (real < imaginary ? real : imaginary);
#endif
#elif IS_SIGNED
    uint64_t place = (uint64_t)key + SIGN;
#elif IS_BOOL
    uint64_t place = key != 0;
#else
    uint64_t place = key;
#endif
#if DESCENDING
    return ~place & RANK_BITS;
#elif HAS_BIT_RANGE
    return place & RANK_BITS;
#else
    return place;
#endif
}
#endif
#if REWRITES_NAN || REWRITES_ZERO
// One key for all those that may come out as each other.
static Bits same(Bits key) {
#if REWRITES_NAN
    if ((key & MAGNITUDE) > INFINITE) return MAGNITUDE;
#endif
#if REWRITES_ZERO
    if (!(key & MAGNITUDE)) return 0;
#endif
    return key;
}
#endif
#if SELECTS
#include "selection.h"
#else
#if EXACT || RESTORES
// clang-format off
typedef struct { Bits key; int64_t from; } Item;
// clang-format on
static int precedes(Item a, Item b) { return rank(a.key) != rank(b.key) ? rank(a.key) < rank(b.key) : a.from < b.from; }
// By Shellsort, since qsort may be the sort under test.
static Item *stably_sorted(const Bits *line, int64_t length) {
    Item *items = (Item *)calloc(length + 1, sizeof(Item)), held;
    for (int64_t i = 0; i < length; i++) items[i].key = line[i * KEY_STEP], items[i].from = i;
    for (int64_t gap = length; gap > 1 && (gap = gap < 5 ? 1 : gap * 5 / 11);)
        for (int64_t i = gap; i < length; i++)
            for (int64_t at = i; at >= gap && precedes(items[at], items[at - gap]); at -= gap)
                held = items[at], items[at] = items[at - gap], items[at - gap] = held;
    return items;
}
#endif
static void check_line(CHECK_PARAMETERS) {
#if EITHER_ZERO
    other_zero = 0;
again:;
#endif
#if EXACT || RESTORES
    Item *expected = stably_sorted(line, length);
#endif
#if EXACT
    for (int64_t i = 0; i < length; i++) {
        EXPECT(SAME(sorted[i * OUT_STEP]) == SAME(expected[i].key),
               "a key is wrong, or not where a stable sort puts it");
    }
#elif HAS_SOURCES
#if CHECKS_INDICES
    uint8_t *seen = (uint8_t *)calloc(length / 8 + 1, 1);
#endif
#if CHECKS_ORDER
    int64_t previous = -1;
#endif
    for (int64_t i = 0; i < length; i++) {
#if HAS_INDICES
        int64_t from = indices[i * OUT_STEP];
#else
        int64_t from = (int64_t)((uint64_t)(Value)(values[i * OUT_STEP] * 0xf1de83e19937733du - 1) - first);
#if VALUES_INTERLEAVE
        from = from % OUT_STEP ? -1 : from / OUT_STEP;
#endif
#endif
        REQUIRE(from >= 0 && from < length, "an index or value is from outside the row");
#if CHECKS_INDICES
        REQUIRE((seen[from / 8] ^= 1 << from % 8) >> from % 8 & 1, "an index or value is repeated");
#endif
#if HAS_SORTED && CHECKS_PAIRING
        REQUIRE(SAME(sorted[i * OUT_STEP]) == SAME(line[from * KEY_STEP]), "an index or value has left its key");
#endif
#if CHECKS_ORDER
        uint64_t place = rank(line[from * KEY_STEP]), least = i ? rank(line[previous * KEY_STEP]) : 0;
        EXPECT(place >= least, "a key is out of order");
#if STABLE
        EXPECT(place > least || from > previous, "equal keys changed places");
#endif
        previous = from;
#endif
    }
#if CHECKS_INDICES
    free(seen);
#endif
#else
#if CHECKS_KEYS && SUMS_HASHES
    uint64_t balance = 0; // a sum of hashes, in which the result's keys cancel the line's
    for (int64_t i = 0; i < length; i++) balance += mix(SAME(sorted[i * OUT_STEP])) - mix(SAME(line[i * KEY_STEP]));
    REQUIRE(balance == 0, "a key is wrong: the result has other keys than the row");
#elif CHECKS_KEYS
    for (int64_t i = 0, balance = 0; i < length; i++) {
        Bits key = SAME(line[i * KEY_STEP]);
        for (int64_t j = 0; j < length; j++)
            balance += (SAME(sorted[j * OUT_STEP]) == key) - (SAME(line[j * KEY_STEP]) == key);
        REQUIRE(balance == 0, "a key is wrong: the result has other keys than the row");
    }
#endif
#if RESTORES
    uint64_t least = 0;
    for (int64_t i = 0, next[2] = {0, 0}; i < length; i++) {
        Bits key = sorted[i * OUT_STEP];
        if (same(key) == same(key ^ SIGN)) { // a rewritten zero or NaN stands for the next one of the sorted line
            int64_t *at = &next[same(key) != 0];
            while (*at < length && same(expected[*at].key) != same(key)) ++*at;
            if (*at < length) key = expected[(*at)++].key;
        }
        EXPECT(rank(key) >= least, "a key is wrong or out of order");
        least = rank(key);
    }
#elif CHECKS_ORDER
    for (int64_t i = 1; i < length; i++)
        EXPECT(rank(sorted[(i - 1) * OUT_STEP]) <= rank(sorted[i * OUT_STEP]), "a key is wrong or out of order");
#endif
#endif
#if EXACT || RESTORES
    free(expected);
#endif
}
#endif
