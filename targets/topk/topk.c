/* topk.cpu: the example top-k on the CPU. */
#include "declare.h"
#include "select.h"

static int32_t topk(sortfuzz_call *call) {
    Shared shared;
    for (int64_t number = 0; number < call->lines; number++)
        select_row(&shared, row_of(call, number));
    return SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    declare(target);
    target->sort = topk;
}
