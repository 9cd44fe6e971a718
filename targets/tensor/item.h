/* What gets sorted, and the two steps that sort it: a bitonic network's exchange, and a merge. */
#ifndef TENSOR_ITEM_H
#define TENSOR_ITEM_H

#include "key.h"

enum {
    SHORT_LINE = 32, /* keys in the longest line that needs no network: one warp */
    TILE = 1024      /* keys in the widest network; a longer line is merged from tiles */
};

typedef struct {
    uint64_t rank;
    int64_t index; /* the key's position in its line */
} Item;

PORTABLE Item item_of(const Order *order, uint64_t key, int64_t index) {
    Item item = {key_rank(order, key), index};
    return item;
}

/* Fills a network up to a power of two. Its index puts it after a real key of the same rank. */
PORTABLE Item padding(void) {
    Item item = {UINT64_MAX, INT64_MAX};
    return item;
}

/* The index breaks ties, which makes every path stable, in both directions. */
PORTABLE bool precedes(Item a, Item b) {
    return (a.rank < b.rank) | ((a.rank == b.rank) & (a.index < b.index));
}

/* Orders one pair, `gap` apart, in the stage of the network that sorts runs of `run` items. The
 * pairs of one step are disjoint. It has no branch, as half of them would be mispredicted. */
PORTABLE void exchange(Item *items, int run, int gap, int pair) {
    int low = 2 * pair - (pair & (gap - 1));
    int high = low + gap;
    Item a = items[low];
    Item b = items[high];
    bool rising = (low & run) == 0;
    int shift = gap * (precedes(b, a) == rising);
    items[low + shift] = a;
    items[high - shift] = b;
}

/* Two sorted runs that lie side by side. */
typedef struct {
    const Item *left;
    const Item *right;
    int64_t left_count;
    int64_t right_count;
} Runs;

/* How many of the first `count` items of the merge come from the left run. */
PORTABLE int64_t merge_split(Runs runs, int64_t count) {
    int64_t low = greater(0, count - runs.right_count);
    int64_t high = lesser(count, runs.left_count);
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (precedes(runs.right[count - 1 - middle], runs.left[middle]))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* `from` is a line of `length` items in sorted runs of `run`. Writes places [begin, end) of the
 * same line in runs of twice that; they must all lie in one such run. */
PORTABLE void merge_span(const Item *from, Item *to, int64_t length, int64_t run, int64_t begin,
                         int64_t end) {
    int64_t first = begin & ~(2 * run - 1);
    int64_t middle = lesser(first + run, length);
    int64_t last = lesser(middle + run, length);
    Runs runs = {from + first, from + middle, middle - first, last - middle};
    int64_t left = merge_split(runs, begin - first);
    int64_t right = begin - first - left;
    for (int64_t place = begin; place < end; place++) {
        bool take_right = left == runs.left_count || (right < runs.right_count &&
                                                      precedes(runs.right[right], runs.left[left]));
        to[place] = take_right ? runs.right[right++] : runs.left[left++];
    }
}

#endif
