/* Results for the checker, with no target. */
#ifndef SORTFUZZ_TEST_CALL_H
#define SORTFUZZ_TEST_CALL_H

#include "tests/support.h"

#include "harness/case/keys.h"
#include "reference/check.h"

enum { IMAGE_SIZE = 4096 };

/* A call whose results a test writes by hand. */
typedef struct Call {
    Case c;
    Contract contract;
    Plan plan;
    sortfuzz_result result;
    uint8_t image[IMAGE_SIZE];
    const uint8_t *on_cpu;
} Call;

static inline Call call_on(const char *members) {
    Call call = {.c = case_from("{%s}", members)};
    call.plan = plan_of(&call.c, &(Profile){0});
    assert_true(call.plan.size <= IMAGE_SIZE);
    image_fill(&call.c, &call.plan, call.image);
    call.result = (sortfuzz_result){.dtype = (uint32_t)call.c.dtype, .rank = call.c.rank};
    memcpy(call.result.shape, call.c.shape, sizeof call.c.shape);
    return call;
}

/* Writes words from element `at` on; "_" skips one. A value is given as where it came from. */
static inline void write_words(Call *call, Array array, int64_t at, const char *words) {
    const Span *span = &call->plan.spans[array];
    bool keys = array == ARRAY_KEYS || array == ARRAY_SORTED,
         values = array == ARRAY_VALUES || array == ARRAY_SORTED_VALUES;
    Path copy = path_of("%s", words);
    for (char *rest = copy.text, *word; (word = strsep(&rest, " ")); at++) {
        uint64_t bits;
        Error error;
        if (!strcmp(word, "_"))
            continue;
        assert_true(
            key_parse(keys ? case_type(&call->c) : &DTYPES[SORTFUZZ_INT64], word, &bits, &error));
        key_store(call->image + span->origin, (int)span->element_size, at,
                  values ? value_at((int64_t)bits) : bits);
    }
}

#endif
