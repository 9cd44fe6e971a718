#include "tests/support.h"

#include "harness/case/keys.h"
#include "harness/case/lines.h"
#include "harness/case/property.h"

#include <math.h>
#include <xxhash.h>

static uint64_t parsed(int dtype, const char *text) {
    uint64_t key = 0;
    Error error;
    if (!key_parse(&DTYPES[dtype], text, &key, &error))
        fail_msg("%s", error.text);
    return key;
}

static void text_gives_back_the_same_bits(void **state) {
    (void)state;
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++) {
        const Dtype *type = &DTYPES[dtype];
        for (uint64_t i = 0; i < 65536; i++) {
            uint64_t key = (type->size <= 2 ? i
                            : i % 2         ? mix(i)
                                            : key_at_edge(type, mix(i))) &
                           type->mask;
            assert_int_equal(parsed(dtype, key_text(type, key).text), key);
        }
    }
}

static void rounding_agrees_with_the_hardware(void **state) {
    (void)state;
    for (uint64_t i = 0; i < 300000; i++) {
        /* Few bits of significand, so that ties come up, at every exponent that float32 has. */
        double value =
            ldexp((double)(int32_t)mix(i) / (i % 2 ? 1 : 64), (int)(mix(~i) % 300) - 190);
        float narrow = (float)value;
        assert_int_equal(float_from_double(&DTYPES[SORTFUZZ_FLOAT32], value),
                         key_load((uint8_t *)&narrow, 4, 0));
        assert_int_equal(float_from_double(&DTYPES[SORTFUZZ_FLOAT64], value),
                         key_load((uint8_t *)&value, 8, 0));
    }
}

static void half_types_have_their_known_values(void **state) {
    (void)state;
    assert_int_equal(parsed(SORTFUZZ_FLOAT16, "1"), 0x3c00);
    assert_int_equal(parsed(SORTFUZZ_FLOAT16, "65504"), 0x7bff);
    assert_int_equal(parsed(SORTFUZZ_FLOAT16, "6e-8"), 0x0001);
    assert_int_equal(parsed(SORTFUZZ_FLOAT16, "2049"), 0x6800);
    assert_int_equal(parsed(SORTFUZZ_FLOAT16, "-nan"), 0xfe00);
    assert_int_equal(parsed(SORTFUZZ_BFLOAT16, "-2"), 0xc000);
    assert_int_equal(parsed(SORTFUZZ_BFLOAT16, "inf"), 0x7f80);
    assert_int_equal(key_from_number(&DTYPES[SORTFUZZ_FLOAT16], -3), 0xc200);
    assert_int_equal(key_from_number(&DTYPES[SORTFUZZ_FLOAT16], 1 << 20), 0x7bff);
}

static void float8_and_complex_have_their_known_values(void **state) {
    (void)state;
    static const struct {
        int dtype;
        const char *text;
        int64_t key; /* or -1 if it is refused */
    } keys[] = {{SORTFUZZ_FLOAT8_E4M3FN, "448", 0x7e},
                {SORTFUZZ_FLOAT8_E4M3FN, "-1", 0xb8},
                {SORTFUZZ_FLOAT8_E4M3FN, "0.002", 1},
                {SORTFUZZ_FLOAT8_E4M3FN, "nan", 0x7f},
                {SORTFUZZ_FLOAT8_E4M3FN, "inf", -1},
                {SORTFUZZ_FLOAT8_E4M3FN, "500", -1},
                {SORTFUZZ_FLOAT8_E5M2, "57344", 0x7b},
                {SORTFUZZ_FLOAT8_E5M2, "-inf", 0xfc},
                {SORTFUZZ_FLOAT8_E5M2, "1e5", -1},
                {SORTFUZZ_COMPLEX64, "1", 0x3f800000},
                {SORTFUZZ_COMPLEX64, "2j", INT64_C(0x4000000000000000)},
                {SORTFUZZ_COMPLEX64, "(-1e0+2j)", INT64_C(0x40000000bf800000)},
                {SORTFUZZ_COMPLEX64, "1+2", -1},
                {SORTFUZZ_COMPLEX64, "1+j", -1},
                {SORTFUZZ_COMPLEX64, "(1+2j", -1},
                {SORTFUZZ_COMPLEX64, "1+1e99j", -1},
                {SORTFUZZ_COMPLEX64, "j", -1}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        uint64_t key;
        Error error;
        bool read = key_parse(&DTYPES[keys[i].dtype], keys[i].text, &key, &error);
        assert_int_equal(read ? (int64_t)key : -1, keys[i].key);
    }
}

static void values_lead_back_to_their_index(void **state) {
    (void)state;
    for (int64_t index = 0; index < INT64_C(1) << 32; index = index * 3 + 1) {
        assert_int_equal(value_index(value_at(index), 8), index);
        assert_int_equal(value_index(value_at(index) & UINT32_MAX, 4), index);
    }
}

static void a_recipe_is_odd_only_if_it_says_so(void **state) {
    (void)state;
    uint32_t odd = BIT(KEY_NAN) | BIT(KEY_NEGATIVE_NAN) | BIT(KEY_ODD_BOOL), seen = 0;
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++)
        for (int palette = 0; palette < PALETTE_COUNT; palette++) {
            Case c = case_from("{'dtype': '%s', 'shape': [3000]}", DTYPES[dtype].name);
            c.recipe.palette = palette;
            assert_int_equal(property_of(&c, PROPERTY_KEYS) & odd, 0);
            c.recipe.odd = true;
            seen |= property_of(&c, PROPERTY_KEYS);
        }
    assert_int_equal(seen, BIT(KEY_CLASS_COUNT) - 1);
}

static uint64_t digest_of_palettes(int dtypes, int first, int count, int64_t run_length) {
    uint64_t digest = 0;
    for (int i = 0; i < dtypes * PATTERN_COUNT * count * 4; i++) {
        Case c = case_from("{'dtype': '%s', 'shape': [601]}", DTYPES[i % dtypes].name);
        int rest = i / dtypes;
        c.recipe = (Recipe){rest % PATTERN_COUNT,
                            first + rest / PATTERN_COUNT % count,
                            (uint64_t)i,
                            rest / PATTERN_COUNT / count % 2 * 37,
                            .odd = rest / PATTERN_COUNT / count / 2,
                            .override_count = run_length > 0,
                            .overrides = {{i, 1}},
                            .run_length = run_length,
                            .run_period = i % 3 * 50};
        uint8_t *keys = keys_make(&c);
        digest = XXH3_64bits_withSeed(keys, 601 * (size_t)case_type(&c)->size, digest);
        free(keys);
    }
    return digest;
}

/* Saved inputs depend on every key of every recipe. If this fails, undo the change. */
static void recipes_are_frozen(void **state) {
    (void)state;
    assert_int_equal(digest_of_palettes(SORTFUZZ_FLOAT64 + 1, 0, PALETTE_NORMAL, 0),
                     UINT64_C(0x43962b01766c32c0));
    assert_int_equal(digest_of_palettes(SORTFUZZ_COMPLEX64 + 1, 0, PALETTE_CLUSTER + 1, 7),
                     UINT64_C(0x4394aed439c24e54));

    uint64_t digest = 0;
    for (int i = 0; i < SPREAD_COUNT * 2; i++) {
        Case c = case_from("{'dtype': 'int8', 'shape': [5000], 'segments': {'count': 300, 'first': "
                           "3, 'seed': 9}}");
        c.segments.spread = i / 2;
        c.segments.gaps = i % 2;
        for (LineWalk walk = lines_of(&c); lines_next(&walk);)
            digest = mix(mix(digest + (uint64_t)walk.line.begin) + (uint64_t)walk.line.length);
    }
    assert_int_equal(digest, UINT64_C(0x2279abfd10daf1a7));
}

static void a_recipe_can_be_read_by_eye(void **state) {
    (void)state;
    Case c = case_from(
        "{'dtype': 'int8', 'shape': [7], 'recipe': {'pattern': 'sawtooth', 'palette': 'numbers',"
        " 'distinct': 3, 'overrides': [[-1, 100], [8, -128]]}}");
    int8_t keys[7];
    keys_fill(&c, (uint8_t *)keys);
    assert_memory_equal(keys, ((int8_t[]){-1, -128, 1, -1, 0, 1, 100}), 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_gives_back_the_same_bits),
        cmocka_unit_test(rounding_agrees_with_the_hardware),
        cmocka_unit_test(half_types_have_their_known_values),
        cmocka_unit_test(float8_and_complex_have_their_known_values),
        cmocka_unit_test(values_lead_back_to_their_index),
        cmocka_unit_test(a_recipe_is_odd_only_if_it_says_so),
        cmocka_unit_test(recipes_are_frozen),
        cmocka_unit_test(a_recipe_can_be_read_by_eye),
    };
    return run_group(tests);
}
