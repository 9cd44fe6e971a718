/* A sort whose every word is markup, and which refuses a single key. */
#include "sortfuzz/target.h"

static int32_t sort(sortfuzz_call *call) {
    if (call->count == 1)
        return sortfuzz_fail(call, SORTFUZZ_ERROR,
                             "</pre></dd><script>document.title='run'</script><img src=x> &amp; "
                             "]]> \"` | [link](x) {0} \x01\xff");
    return call->count ? SORTFUZZ_UNSUPPORTED : SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    target->library = "<img src=x> | `1.0` \"&";
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->sort = sort;
}
