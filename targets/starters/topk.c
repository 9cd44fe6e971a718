/* A sortfuzz target. Put your top-k in the place of my_topk, and say below what it accepts. */
#include <sortfuzz/target.h>

/* The indices of the k largest keys of a row, from the largest down. */
static void my_topk(const float *row, int64_t length, int64_t k, int32_t *indices) {
    for (int64_t i = 0, kept = 0; i < length; i++) {
        int64_t at = kept < k ? kept++ : k;
        for (; at > 0 && row[indices[at - 1]] < row[i]; at--)
            if (at < k)
                indices[at] = indices[at - 1];
        if (at < k)
            indices[at] = (int32_t)i;
    }
}

/* Pass empty and odd inputs straight on: a guard here would hide bugs. */
static int32_t topk(sortfuzz_call *call) {
    for (int64_t row = 0; row < call->lines; row++)
        my_topk((const float *)call->keys + row * call->length, call->length, call->k,
                call->indices32 + row * call->k);
    return SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    target->library = "my_topk 1.0";
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_FLOAT32);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_TOPK); /* or SORTFUZZ_TOPK_UNSORTED */
    target->indices_only = target->ops;
    target->index_size = 4;
    target->needs = SORTFUZZ_DESCENDING; /* it takes only the largest */
    target->accepts = SORTFUZZ_BATCHED;  /* and SORTFUZZ_NAN | SORTFUZZ_ROW_LENGTHS | ... */
    target->k.max = 64;                  /* `length` and `lines` can be limited too */
    target->sort = topk;
}
