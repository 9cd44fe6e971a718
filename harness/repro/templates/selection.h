/// The rules for one line of a selection, as reference/op_checks.c has them.
#if CHECKS_ORDER || !HAS_INDICES
// By Shellsort, since qsort may be the sort under test.
static void put_in_order(uint64_t *numbers, int64_t count) {
    for (int64_t gap = count; gap > 1 && (gap = gap < 5 ? 1 : gap * 5 / 11);)
        for (int64_t i = gap; i < count; i++)
            for (int64_t at = i; at >= gap && numbers[at] < numbers[at - gap]; at -= gap) {
                uint64_t held = numbers[at];
                numbers[at] = numbers[at - gap], numbers[at - gap] = held;
            }
}
#endif
static void check_line(CHECK_PARAMETERS) {
#if EITHER_ZERO
    other_zero = 0;
again:;
#endif
#if HAS_INDICES || !GIVES_NUMBER
    int64_t kept = KEPT;
#endif
#if CHECKS_ORDER || !HAS_INDICES
    uint64_t *expected = (uint64_t *)calloc(length * 2 + 1, 8), *got = expected + length;
#elif CHECKS_INDICES
    char *expected = (char *)calloc(length + 1, 1);
#endif
#if HAS_INDICES
    for (int64_t i = 0; i < kept; i++) {
        int64_t from = indices[i * OUT_STEP];
        REQUIRE(from >= 0 && from < length, "an index is from outside the row");
#if CHECKS_INDICES
        REQUIRE(!expected[from]++, "an index is repeated");
#endif
#if CHECKS_ORDER
        got[i] = rank(line[from * KEY_STEP]);
#endif
#if HAS_SORTED && CHECKS_PAIRING && GIVES_NUMBER
        Bits key = line[from * KEY_STEP];
        REQUIRE(SAME(*sorted) == SAME(key) || rank(*sorted) == rank(key), "the index has left its key");
#elif HAS_SORTED && CHECKS_PAIRING
        REQUIRE(SAME(sorted[i * OUT_STEP]) == SAME(line[from * KEY_STEP]), "an index has left its key");
#endif
    }
#if PADDED && CHECKS_INDICES
    for (int64_t i = kept; i < K; i++) REQUIRE(indices[i * OUT_STEP] == PADDING, "a short row has the wrong padding");
#endif
#elif GIVES_NUMBER
    *got = rank(*sorted);
#else
#if CHECKS_KEYS
    for (int64_t i = 0; i < length; i++) expected[i] = SAME(line[i * KEY_STEP]);
    for (int64_t i = 0; i < kept; i++) got[i] = SAME(sorted[i * OUT_STEP]);
    put_in_order(expected, length), put_in_order(got, kept);
    for (int64_t i = 0, at = 0; i < kept; i++) {
        while (at < length && expected[at] < got[i]) at++;
        REQUIRE(at < length && expected[at++] == got[i], "a key is wrong: the row has no such key left");
    }
#endif
#if CHECKS_ORDER
    for (int64_t i = 0; i < kept; i++) got[i] = rank(sorted[i * OUT_STEP]);
#endif
#if RESTORES
    for (int nans = 0; nans < 2; nans++) { // a rewritten zero or NaN stands for the next one of the sorted line
        int64_t count = 0, next = 0;
        Bits kind = nans ? MAGNITUDE : 0;
        for (int64_t i = 0; i < length; i++)
            if (same(line[i * KEY_STEP]) == kind) expected[count++] = rank(line[i * KEY_STEP]);
        put_in_order(expected, count);
        for (int64_t i = 0; i < kept; i++)
            if (same(sorted[i * OUT_STEP]) == kind) got[i] = expected[next++];
    }
#endif
#endif
#if CHECKS_ORDER
    for (int64_t i = 0; i < length; i++) expected[i] = rank(line[i * KEY_STEP]);
    put_in_order(expected, length);
#if KEEPS_KTH
    EXPECT(*got == expected[K - 1], "the key is not the kth");
#else
#if KEEPS_FIRST_K && !ORDERED
    put_in_order(got, kept);
#elif !ORDERED
    put_in_order(got, K), put_in_order(got + K + 1, kept - K - 1);
#endif
    EXPECT(!memcmp(got, expected, kept * 8), "the result has the wrong key");
#if STABLE && HAS_INDICES
    int64_t last = -1, left_behind = 0; // of the keys that tie with the last one taken
    for (int64_t i = 0; i < kept; i++) {
        int64_t from = indices[i * OUT_STEP];
        if (rank(line[from * KEY_STEP]) == got[kept - 1]) left_behind--, last = from > last ? from : last;
#if ORDERED
        EXPECT(!i || got[i - 1] < got[i] || indices[(i - 1) * OUT_STEP] < from, "equal keys have changed places");
#endif
    }
    for (int64_t i = 0; i <= last; i++) left_behind += rank(line[i * KEY_STEP]) == got[kept - 1];
    EXPECT(!left_behind, "an equal key that comes earlier was left behind");
#endif
#endif
#endif
#if CHECKS_ORDER || CHECKS_INDICES || !HAS_INDICES
    free(expected);
#endif
}
