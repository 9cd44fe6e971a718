/* Keys from NumPy's files. */
#include "harness/case/npy.h"
#include "harness/case/input.h"
#include "tests/support.h"

static Error error;

static bool parse(const char *header, const char *keys, size_t size, const char *call, Case *c) {
    static uint8_t file[512];
    static Bytes input;
    bytes_free(&input);
    memset(file, 0, sizeof file);
    snprintf((char *)file, sizeof file, "\x93NUMPY\x01?%c?%s", (int)strlen(header), header);
    file[7] = file[9] = 0;
    memcpy(file + 10 + strlen(header), keys, size);
    if (!npy_parse((Bytes){file, 10 + strlen(header) + size}, call, &input, &error))
        return false;
    *c = input_case(input);
    return true;
}

#define HEADER(descr, order, shape)                                                                \
    "{'descr': '" descr "', 'fortran_order': " order ", 'shape': " shape ", }\n"

static void the_layout_and_byte_order_are_kept(void **state) {
    (void)state;
    Case c = {0};
    assert_true(parse(HEADER("|u1", "True", "(2, 3)"), "abcdef", 6, NULL, &c));
    assert_true(c.rank == 2 && c.shape[1] == 3 && c.strides[0] == 1 && c.strides[1] == 2);
    assert_memory_equal(c.storage, "abcdef", 6);
    assert_true(parse(HEADER(">i2", "False", "(2,)"), "abcd", 4, NULL, &c));
    assert_int_equal(c.dtype, SORTFUZZ_INT16);
    assert_memory_equal(c.storage, "badc", 4);
    assert_true(parse(HEADER("<f4", "False", "(0, 7)"), "", 0, NULL, &c));
    assert_int_equal(case_count(&c), 0);
}

static void the_call_names_the_op_and_a_dtype_that_numpy_lacks(void **state) {
    (void)state;
    Case c = {0};
    assert_true(parse(HEADER("<V2", "False", "(2,)"), "abcd", 4,
                      "{\"dtype\": \"bfloat16\", \"op\": \"topk\", \"k\": 1}", &c));
    assert_true(c.dtype == SORTFUZZ_BFLOAT16 && c.op == SORTFUZZ_TOPK && c.k == 1);
}

static void a_bad_file_is_explained(void **state) {
    (void)state;
    static const char *const files[][3] = {
        {HEADER("<f4", "False", "(2,)"), NULL, "needs 8 bytes of keys, and it has 4"},
        {HEADER("|O", "False", "(1,)"), NULL, "not one of numbers"},
        {HEADER("<V2", "False", "(2,)"), NULL, "does not name its dtype"},
        {HEADER("<f4", "False", "(1,1,1,1,1,1,1,1,1)"), NULL, "rank"},
        {HEADER("<f4", "False", "(1,)"), "{\"dtype\": \"int8\"}", "4 bytes each"},
        {HEADER("<f4", "False", "(1,)"), "{\"shape\": [1]}", "the file gives the shape"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Case c;
        assert_false(parse(files[i][0], "abcd", 4, files[i][1], &c));
        assert_contains(error.text, files[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_layout_and_byte_order_are_kept),
        cmocka_unit_test(the_call_names_the_op_and_a_dtype_that_numpy_lacks),
        cmocka_unit_test(a_bad_file_is_explained),
    };
    return run_group(tests);
}
