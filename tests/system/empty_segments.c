/* A failure that needs many keys, of which none lies in a segment. */
#include "tests/support.h"

static const char SOURCE[] =
    "#include <sortfuzz/target.h>\n"
    "static int32_t sort(sortfuzz_call *call) {\n"
    "    int fails = call->count > 100 && call->segments && call->begins[0] == call->ends[0];\n"
    "    return fails ? SORTFUZZ_ERROR : SORTFUZZ_UNSUPPORTED;\n"
    "}\n"
    "SORTFUZZ_TARGET(target) {\n"
    "    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);\n"
    "    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);\n"
    "    target->accepts = SORTFUZZ_SEGMENTS;\n"
    "    target->sort = sort;\n"
    "}\n";

static void it_is_explained(void **state) {
    (void)state;
    Error error;
    assert_true(file_write("sort.c", SOURCE, strlen(SOURCE), &error));
    assert_status(
        1, "echo '{\"dtype\": \"int32\", \"shape\": [101], \"segments\": [[0, 0]]}' >c.json && "
           "SORTFUZZ_CACHE=cache sortfuzz replay c.json --target sort.c --out out");
    assert_int_equal(finding_elements(), 101);
}

int main(void) {
    const struct CMUnitTest tests[] = {FOLDER_TEST(it_is_explained)};
    return run_group(tests);
}
