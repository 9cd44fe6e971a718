// sortfuzz run spreadsort.cpp
#include <boost/sort/spreadsort/spreadsort.hpp>
#include <boost/version.hpp>
#include <sortfuzz/target.h>

SORTFUZZ_TARGET(target) {
    target->library = "Boost.Sort " BOOST_LIB_VERSION;
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->needs = SORTFUZZ_IN_PLACE;
    sortfuzz_for_keys<uint8_t, int32_t, int64_t, float, double>(
        target, [](sortfuzz_call *call, auto *keys) {
            boost::sort::spreadsort::spreadsort(keys, keys + call->count);
            return SORTFUZZ_OK;
        });
}
