#include "reference/sort.h"

#include "harness/base/base.h"

static void merge(const Ranked *from, Ranked *to, int64_t begin, int64_t middle, int64_t end) {
    int64_t left = begin, right = middle, at = begin;
    while (left < middle && right < end) {
        bool take_right = from[right].rank < from[left].rank;
        to[at++] = from[take_right ? right : left];
        right += take_right;
        left += !take_right;
    }
    while (left < middle)
        to[at++] = from[left++];
    while (right < end)
        to[at++] = from[right++];
}

Ranked *reference_sort(Ranked *items, Ranked *spare, int64_t count) {
    for (int64_t run = 1; run < count; run *= 2) {
        for (int64_t begin = 0; begin < count; begin += 2 * run)
            merge(items, spare, begin, min_of(begin + run, count), min_of(begin + 2 * run, count));
        Ranked *merged = spare;
        spare = items;
        items = merged;
    }
    return items;
}
