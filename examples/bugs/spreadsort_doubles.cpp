// Boost.Sort leaves close negative doubles out of order. This exits with 0 once it does not.
#include <boost/sort/spreadsort/spreadsort.hpp>
#include <cmath>

int main() {
    static double keys[1000];
    std::fill_n(keys, 1000, -1.0);
    keys[999] = std::nextafter(-1.0, -2.0);
    boost::sort::spreadsort::spreadsort(keys, keys + 1000);
    return !std::is_sorted(keys, keys + 1000);
}
