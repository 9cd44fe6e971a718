// What Thrust's sorts accept and promise, on any system.
#pragma once

#include "matrix.cuh"
#include "text.cuh"

#include <thrust/version.h>

inline void declare_thrust(sortfuzz_target *target) {
    static const std::string library = name_and_version(
        "Thrust", THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION, THRUST_SUBMINOR_VERSION);
    declare_matrix(target);
    target->library = library.c_str();
    target->accepts =
        SORTFUZZ_DESCENDING | SORTFUZZ_STABLE | SORTFUZZ_IN_PLACE | SORTFUZZ_COMPARATOR;
    target->contract.order_source =
        "thrust/sort.h, sort and sort_by_key: no key of the result is less than one before it, by "
        "operator< or the comparison object. That must be a strict weak order, which rules out NaN "
        "and makes -0 equal to +0.";
    target->contract.stability_source =
        "thrust/sort.h, stable_sort and stable_sort_by_key keep equal keys in their input order; "
        "sort and sort_by_key disclaim it.";
    target->contract.memory_source =
        "thrust/sort.h, sort and sort_by_key: a call rearranges the keys from first to last and as "
        "many values, and is given no other memory of the caller's.";
}
