/* tensor.cpu: the sort in sort.cu, one line at a time. It changes path at the same lengths. */
#include "declare.h"
#include "item.h"
#include "job.h"

_Static_assert(sizeof(Element) <= sizeof(Item), "the spare items are reused as elements");

static void sort_short(Item *items, int count) {
    for (int i = 1; i < count; i++) {
        Item item = items[i];
        int place = i;
        for (; place > 0 && precedes(item, items[place - 1]); place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

/* `items` has room for the padding. */
static void sort_tile(Item *items, int count) {
    int width = power_of_two(count);
    for (int i = count; i < width; i++)
        items[i] = padding();
    for (int run = 2; run <= width; run *= 2)
        for (int gap = run / 2; gap > 0; gap /= 2)
            for (int pair = 0; pair < width / 2; pair++)
                exchange(items, run, gap, pair);
}

/* Room for a line's items, twice over, in whole tiles. */
typedef struct {
    Item *items;
    Item *spare;
} Buffers;

/* Returns the buffers, swapped if need be, so that the result is in `items`. */
static Buffers sort_long(Buffers buffers, int64_t length) {
    for (int64_t begin = 0; begin < length; begin += TILE)
        sort_tile(buffers.items + begin, (int)lesser(TILE, length - begin));
    for (int64_t run = TILE; run < length; run *= 2) {
        for (int64_t begin = 0; begin < length; begin += TILE) {
            int64_t end = lesser(begin + TILE, length);
            merge_span(buffers.items, buffers.spare, length, run, begin, end);
        }
        buffers = (Buffers){buffers.spare, buffers.items};
    }
    return buffers;
}

/* Gathering and writing are two loops because the result may be the input. */
static void write_line(const Job *job, Line line, Buffers buffers) {
    Element *elements = (Element *)buffers.spare;
    for (int64_t i = 0; i < line.length; i++)
        elements[i] = read_element(job, line, buffers.items[i].index);
    for (int64_t i = 0; i < line.length; i++)
        write_element(job, line, i, elements[i], buffers.items[i].index);
}

static void sort_line(const Job *job, Line line, Buffers buffers) {
    for (int64_t i = 0; i < line.length; i++)
        buffers.items[i] = item_of(&job->order, read_key(job, line, i), i);
    if (line.length <= SHORT_LINE)
        sort_short(buffers.items, (int)line.length);
    else if (line.length <= TILE)
        sort_tile(buffers.items, (int)line.length);
    else
        buffers = sort_long(buffers, line.length);
    write_line(job, line, buffers);
}

static int32_t sort(sortfuzz_call *call) {
    if (!axis_in_range(call))
        return sortfuzz_fail(call, SORTFUZZ_ERROR, "axis out of range");
    Job job = job_of(call);
    if (!has_work(&job))
        return SORTFUZZ_OK;

    Item items[TILE];
    union {
        Item items[TILE];
        Element elements[TILE];
    } spare;
    Buffers buffers = {items, spare.items};
    if (job.layout.longest > TILE) {
        uint64_t bytes = divide_up(job.layout.longest, TILE) * sizeof items;
        buffers.items = call->scratch(call, bytes);
        buffers.spare = call->scratch(call, bytes);
        if (!buffers.items || !buffers.spare)
            return sortfuzz_fail(call, SORTFUZZ_UNSUPPORTED, "out of scratch");
    }
    for (int64_t number = 0; number < job.layout.lines; number++)
        sort_line(&job, line_at(&job.layout, number), buffers);
    return SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    declare_tensor_sort(target);
    target->sort = sort;
}
