// A sortfuzz target. Put your top-k in the place of my_topk, and say below what it accepts.
#include <sortfuzz/target.h>

#include <algorithm>
#include <numeric>
#include <vector>

// The indices of the k largest keys of a row, in any order.
static void my_topk(const float *row, int64_t length, int64_t k, int32_t *indices) {
    std::vector<int32_t> all(length);
    std::iota(all.begin(), all.end(), 0);
    std::nth_element(all.begin(), all.begin() + k, all.end(),
                     [=](int32_t a, int32_t b) { return row[a] > row[b]; });
    std::copy_n(all.begin(), k, indices);
}

// Pass empty and odd inputs straight on: a guard here would hide bugs.
static int32_t topk(sortfuzz_call *call) {
    for (int64_t row = 0; row < call->lines; row++)
        my_topk(static_cast<const float *>(call->keys) + row * call->length, call->length, call->k,
                call->indices32 + row * call->k);
    return SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    target->library = "my_topk 1.0";
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_FLOAT32);
    target->ops = target->indices_only = SORTFUZZ_BIT(SORTFUZZ_TOPK_UNSORTED); // or SORTFUZZ_TOPK
    target->index_size = 4;
    target->needs = SORTFUZZ_DESCENDING; // it takes only the largest
    target->accepts = SORTFUZZ_BATCHED;  // and SORTFUZZ_NAN | SORTFUZZ_ROW_LENGTHS | ...
    target->sort = topk;
}
