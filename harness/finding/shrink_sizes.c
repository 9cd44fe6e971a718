/* Shrinks the shape. A size at most halves in one step, so a stretch of sizes that
 * pass keeps it from reaching another bug below. */
#include "harness/finding/inquiry.h"

#include "harness/case/layout.h"
#include "harness/finding/many_lines.h"

/* The most that a case may cost, for its keys to be written out at little expense. */
enum { FEW_TO_CUT = 1 << 14 };

static bool try_size(Inquiry *inquiry, int dim, int64_t size) {
    Variant variant = variant_of(&inquiry->c);
    return size > 0 && size < inquiry->c.shape[dim] &&
           inquiry_adopt(inquiry, &variant, variant_resize(&variant, dim, size));
}

/* Cuts `step` slices from the end, the start or, where there are few such places, any other. */
static bool try_cuts(Inquiry *inquiry, int dim, int64_t step) {
    int64_t size = inquiry->c.shape[dim], last = size - step;
    bool empty = case_count(&inquiry->c) == 0, few = size / step <= 32;
    for (int64_t at = last; !empty; at = few ? max_of(at - step, 0) : 0) {
        Variant variant = variant_of(&inquiry->c);
        if (inquiry_adopt(inquiry, &variant, variant_cut(&variant, dim, at, step)))
            return true;
        if (at == 0)
            break;
    }
    return false;
}

/* Steps are powers of two, which keeps the remainder that a tile of such a size leaves. */
static bool lower_dim(Inquiry *inquiry, int dim, bool cutting) {
    const int64_t *size = &inquiry->c.shape[dim];
    int64_t before = *size;
    for (int64_t step = INT64_C(1) << bit_length((uint64_t)*size); step > 0; step /= 2)
        while (step * 2 <= *size && !inquiry_out_of_time(inquiry) &&
               (cutting ? try_cuts(inquiry, dim, step) : try_size(inquiry, dim, *size - step))) {
        }
    return *size < before;
}

static bool passes_at(Inquiry *inquiry, int dim, int64_t size) {
    Variant variant = variant_of(&inquiry->c);
    bool passes =
        variant_resize(&variant, dim, size) && inquiry_ask(inquiry, &variant.c) == ANSWER_PASSES;
    variant_free(&variant);
    return passes;
}

/* A size that fails alone among its neighbours may be on, or beside, a multiple of some tile. */
static bool divide_dim(Inquiry *inquiry, int dim) {
    int64_t size = inquiry->c.shape[dim];
    if (size <= 2 * LARGE_SIZE || !passes_at(inquiry, dim, size + 8))
        return false;
    for (int64_t tile = LARGE_SIZE; tile <= min_of(size / 2 + 1, MAX_LITERAL); tile++)
        for (int64_t rest = -1; rest <= 2; rest++)
            if ((size - rest) % tile == 0 && try_size(inquiry, dim, tile + rest))
                return true;
    return false;
}

/* For a bug that comes and goes with the number of passes, which a size adds as it doubles. */
static bool skip_passes(Inquiry *inquiry, int dim) {
    int64_t below = inquiry->c.shape[dim] - 1;
    for (int64_t parts = 4; parts <= 16 && below / parts >= 4 * LARGE_SIZE; parts *= 2)
        if (try_size(inquiry, dim, below / parts + 1))
            return true;
    return false;
}

/* For a bug that shows at scattered sizes, with no pattern. */
static bool scan_dim(Inquiry *inquiry, int dim) {
    int64_t size = inquiry->c.shape[dim];
    int64_t most = inquiry->prober->profile.compiles ? 2 * LARGE_SIZE : 512;
    for (int64_t less = (size + 1) / 2;
         size <= most && case_cost(&inquiry->c) <= 8192 && less < size; less++)
        if (try_size(inquiry, dim, less))
            return true;
    return false;
}

/* A smaller case may fail with other keys, or where another dtype or op has a smaller tile. */
static bool halve_otherwise(Inquiry *inquiry, int dim, const Recipe *original) {
    enum { SEEDS = 12, WAYS = SEEDS + DTYPE_COUNT + OP_COUNT };
    int64_t size = inquiry->c.shape[dim];
    for (int way = 0; size > 3 && way < (size > 16 ? WAYS : SEEDS); way++) {
        Variant variant = variant_of(&inquiry->c);
        bool made = true;
        if (way >= SEEDS + DTYPE_COUNT) {
            made = vary(&variant, FACET_OP, way - SEEDS - DTYPE_COUNT);
        } else if (way >= SEEDS) {
            made = vary(&variant, FACET_DTYPE, way - SEEDS);
        } else {
            variant.c.storage = NULL;
            variant.c.recipe = (Recipe){way % 2 ? original->pattern : PATTERN_RANDOM,
                                        original->palette, original->seed + (uint64_t)way / 2,
                                        original->distinct, .odd = original->odd};
        }
        if (inquiry_adopt(inquiry, &variant, made && variant_resize(&variant, dim, size / 2 + 1)))
            return true;
    }
    return false;
}

static bool drop_dims(Inquiry *inquiry) {
    const Case *c = &inquiry->c;
    int before = c->rank;
    for (int d = c->rank - 1; d >= 0 && c->rank > 1; d--) {
        if (d == case_axis(c))
            continue;
        /* A batch dim goes by handing its rows to another. */
        int heir = 0;
        while (heir < c->rank && (heir == d || heir == case_axis(c)))
            heir++;
        Variant variant = variant_of(c);
        bool made =
            c->shape[d] == 1 || (heir < c->rank && variant_resize(&variant, d, 1) &&
                                 variant_resize(&variant, heir, c->shape[heir] * c->shape[d]));
        case_remove_dim(&variant.c, d);
        inquiry_adopt(inquiry, &variant, made);
    }
    return c->rank < before;
}

static Variant reshaped(const Case *c, int64_t lines, int64_t length) {
    Variant variant = variant_of(c);
    Case *plain = &variant.c;
    plain->storage = NULL;
    plain->rank = lines > 1 ? 2 : 1;
    plain->shape[0] = lines;
    plain->shape[plain->rank - 1] = length;
    plain->axis = -1;
    plain->offset = 0;
    layout_row_major(plain, plain->strides);
    layout_row_major(plain, plain->out_strides);
    case_fit_k(plain);
    return variant;
}

/* For a bug that goes by the number of elements alone, which one line can have exactly. */
static bool join_lines(Inquiry *inquiry) {
    const Case *c = &inquiry->c;
    int64_t count = case_count(c);
    if (c->rank < 2 || count <= LARGE_SIZE || case_axis(c) < 0)
        return false;
    Variant column = reshaped(c, count, 1), row = reshaped(c, 1, count);
    return inquiry_ask(inquiry, &column.c) == ANSWER_FAILS && inquiry_adopt(inquiry, &row, true);
}

static bool pad_one_line(Variant *variant, int64_t lines) {
    return variant_keep_one_line(variant) && variant_pad_lines(variant, lines);
}

static bool try_padded(Inquiry *inquiry, int64_t lines) {
    Variant variant = variant_of(&inquiry->c);
    return inquiry_adopt(inquiry, &variant, pad_one_line(&variant, lines));
}

/* For a bug that needs many lines, but not their keys: all but one become empty segments. Half as
 * many must pass, or the new failure is some other bug's, which needs only an empty segment. */
static bool empty_lines(Inquiry *inquiry) {
    int64_t lines = measure_of(&inquiry->c, MEASURE_LINES), count = case_count(&inquiry->c);
    if (lines <= LARGE_SIZE || !(inquiry->prober->profile.accepts & SORTFUZZ_SEGMENTS))
        return false;
    Variant half = variant_of(&inquiry->c);
    bool passes = pad_one_line(&half, lines / 2) && inquiry_ask(inquiry, &half.c) == ANSWER_PASSES;
    variant_free(&half);
    if (!passes || (half.c.shape[0] < count && !try_padded(inquiry, lines)))
        return false;
    int64_t fails = lines;
    for (int64_t step = lines / 2; step > 0; step = step > 1 ? (step + 1) / 2 : 0)
        fails -= fails - step > lines / 2 && try_padded(inquiry, fails - step) ? step : 0;
    return fails < lines || case_count(&inquiry->c) < count;
}

void shrink_by_halves(Inquiry *inquiry) {
    for (int dim; (dim = case_largest_dim(&inquiry->c, 0)) >= 0;)
        if (!try_size(inquiry, dim, inquiry->c.shape[dim] / 2 + 1))
            return;
}

bool shrink_sizes(Inquiry *inquiry, const Recipe *original) {
    bool progress = false;
    for (int dim = 0; dim < inquiry->c.rank; dim++)
        progress |= divide_dim(inquiry, dim);
    /* The recipe is kept for as long as it serves, since it makes the shorter reproducer. But where
     * each size is compiled, cuts go first: they try many keys at one size. */
    bool dear = inquiry->prober->profile.compiles && case_cost(&inquiry->c) <= FEW_TO_CUT;
    for (int cutting = dear; cutting < 2; cutting++) {
        uint32_t done = 0;
        for (int dim; (dim = case_largest_dim(&inquiry->c, done)) >= 0; done |= BIT(dim))
            progress |= lower_dim(inquiry, dim, cutting);
    }
    progress |= drop_dims(inquiry);
    progress |= join_lines(inquiry);
    for (int dim = 0; dim < inquiry->c.rank; dim++)
        while (skip_passes(inquiry, dim) || scan_dim(inquiry, dim) ||
               halve_otherwise(inquiry, dim, original))
            progress = true;
    return progress || empty_lines(inquiry);
}
