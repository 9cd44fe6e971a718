// Boost.Sort overflows an int, and then shifts one by 56. Build with -fsanitize=undefined to see
// it.
#include <boost/sort/spreadsort/spreadsort.hpp>
#include <climits>

int main() {
    static int keys[1000] = {INT_MAX, -2};
    boost::sort::spreadsort::spreadsort(keys, keys + 1000);
}
