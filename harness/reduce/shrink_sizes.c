/* Shrinks the shape. A size at most halves in one step, so a stretch of sizes that
 * pass keeps it from reaching another bug below. */
#include "harness/reduce/passes.h"

#include "harness/case/layout.h"
#include "harness/reduce/many_lines.h"

/* The most that a case may cost, for its keys to be written out at little expense. */
enum { FEW_TO_CUT = 1 << 14 };

/* A selection may fail by how many keys it leaves behind, so k gets a second try, as much lower as
 * the line is shorter. Frees the variant. */
static bool adopt_shorter(Reducer *reducer, Variant *variant, bool made) {
    const Case *c = &reducer->c;
    Variant lower = variant_of(&variant->c);
    lower.c.k = c->k - (case_length(c) - case_length(&variant->c));
    bool differs = made && lower.c.k > 0 && lower.c.k < variant->c.k;
    if (differs)
        case_fit_k(&lower.c);
    if (differs && reducer_ask(reducer, &variant->c) != ANSWER_FAILS) {
        bool adopted = reducer_adopt(reducer, &lower, true);
        variant_free(variant);
        return adopted;
    }
    return reducer_adopt(reducer, variant, made);
}

static bool try_size(Reducer *reducer, int dim, int64_t size) {
    Variant variant = variant_of(&reducer->c);
    size = profile_nearest_dim(reducer->profile, &reducer->c, dim, size);
    return size > 0 && size < reducer->c.shape[dim] &&
           adopt_shorter(reducer, &variant, variant_resize(&variant, dim, size));
}

/* Cuts `step` slices from the end, the start or, where there are few such places, any other. */
static bool try_cuts(Reducer *reducer, int dim, int64_t step) {
    int64_t size = reducer->c.shape[dim], last = size - step;
    bool possible = case_count(&reducer->c) > 0 &&
                    profile_nearest_dim(reducer->profile, &reducer->c, dim, last) == last,
         few = size / step <= 32;
    for (int64_t at = last; possible; at = few ? max_of(at - step, 0) : 0) {
        Variant variant = variant_of(&reducer->c);
        if (adopt_shorter(reducer, &variant, variant_cut(&variant, dim, at, step)))
            return true;
        if (at == 0)
            break;
    }
    return false;
}

/* Steps are powers of two, which keeps the remainder that a tile of such a size leaves. */
static void lower_dim(Reducer *reducer, int dim, bool cutting) {
    const int64_t *size = &reducer->c.shape[dim];
    for (int64_t step = INT64_C(1) << bit_length((uint64_t)*size); step > 0; step /= 2)
        while (step * 2 <= *size && !reducer_out_of_time(reducer) &&
               (cutting ? try_cuts(reducer, dim, step) : try_size(reducer, dim, *size - step))) {
        }
}

static bool passes_at(Reducer *reducer, int dim, int64_t size) {
    Variant variant = variant_of(&reducer->c);
    bool passes =
        variant_resize(&variant, dim, size) && reducer_ask(reducer, &variant.c) == ANSWER_PASSES;
    variant_free(&variant);
    return passes;
}

/* A size that fails alone among its neighbours may be on, or beside, a multiple of some tile. */
static bool divide_dim(Reducer *reducer, int dim) {
    int64_t size = reducer->c.shape[dim];
    if (size <= 2 * LARGE_SIZE || !passes_at(reducer, dim, size + 8))
        return false;
    for (int64_t tile = LARGE_SIZE; tile <= min_of(size / 2 + 1, MAX_LITERAL); tile++)
        for (int64_t rest = -1; rest <= 2; rest++)
            if ((size - rest) % tile == 0 && try_size(reducer, dim, tile + rest))
                return true;
    return false;
}

/* For a bug that comes and goes with the number of passes, which a size adds as it doubles. */
static bool skip_passes(Reducer *reducer, int dim) {
    int64_t below = reducer->c.shape[dim] - 1;
    for (int64_t parts = 4; parts <= 16 && below / parts >= 4 * LARGE_SIZE; parts *= 2)
        if (try_size(reducer, dim, below / parts + 1))
            return true;
    return false;
}

/* For a bug that shows at scattered sizes, with no pattern. */
static bool scan_dim(Reducer *reducer, int dim) {
    int64_t size = reducer->c.shape[dim];
    int64_t most = case_compiles(&reducer->c, reducer->profile) ? 2 * LARGE_SIZE : 512;
    for (int64_t less = (size + 1) / 2;
         size <= most && case_cost(&reducer->c) <= 8192 && less < size; less++)
        if (try_size(reducer, dim, less))
            return true;
    return false;
}

/* A smaller case may fail with other keys, or where another dtype or op has a smaller tile. */
static bool halve_otherwise(Reducer *reducer, int dim) {
    const Recipe *original = &reducer->original;
    enum { SEEDS = 12, WAYS = SEEDS + DTYPE_COUNT + OP_COUNT };
    int64_t size = reducer->c.shape[dim];
    for (int way = 0; size > 3 && way < (size > 16 ? WAYS : SEEDS); way++) {
        Variant variant = variant_of(&reducer->c);
        bool made = true;
        if (way >= SEEDS + DTYPE_COUNT) {
            made = vary(&variant, PROPERTY_OP, way - SEEDS - DTYPE_COUNT);
        } else if (way >= SEEDS) {
            made = vary(&variant, PROPERTY_DTYPE, way - SEEDS);
        } else {
            variant.c.storage = NULL;
            variant.c.recipe = (Recipe){way % 2 ? original->pattern : PATTERN_RANDOM,
                                        original->palette, original->seed + (uint64_t)way / 2,
                                        original->distinct, .odd = original->odd};
        }
        int64_t half = profile_nearest_dim(reducer->profile, &variant.c, dim, size / 2 + 1);
        if (reducer_adopt(reducer, &variant,
                          made && half < size && variant_resize(&variant, dim, half)))
            return true;
    }
    return false;
}

void drop_dims(Reducer *reducer) {
    const Case *c = &reducer->c;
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
        reducer_adopt(reducer, &variant, made);
    }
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
void join_lines(Reducer *reducer) {
    const Case *c = &reducer->c;
    int64_t count = case_count(c);
    if (c->rank < 2 || count <= LARGE_SIZE || case_axis(c) < 0)
        return;
    Variant column = reshaped(c, count, 1), row = reshaped(c, 1, count);
    if (reducer_ask(reducer, &column.c) == ANSWER_FAILS)
        reducer_adopt(reducer, &row, true);
}

static bool pad_one_line(Variant *variant, int64_t lines) {
    return variant_keep_one_line(variant) && variant_pad_lines(variant, lines);
}

static bool try_padded(Reducer *reducer, int64_t lines) {
    Variant variant = variant_of(&reducer->c);
    return reducer_adopt(reducer, &variant, pad_one_line(&variant, lines));
}

/* For a bug that needs many lines, but not their keys: all but one become empty segments. Half as
 * many must pass, or the new failure is some other bug's, which needs only an empty segment. */
void empty_lines(Reducer *reducer) {
    int64_t lines = measure_of(&reducer->c, MEASURE_LINES), count = case_count(&reducer->c);
    if (lines <= LARGE_SIZE || !(reducer->profile->accepts & SORTFUZZ_SEGMENTS))
        return;
    Variant half = variant_of(&reducer->c);
    bool passes = pad_one_line(&half, lines / 2) && reducer_ask(reducer, &half.c) == ANSWER_PASSES;
    variant_free(&half);
    if (!passes || (half.c.shape[0] < count && !try_padded(reducer, lines)))
        return;
    int64_t fails = lines;
    for (int64_t step = lines / 2; step > 0; step = step > 1 ? (step + 1) / 2 : 0)
        fails -= fails - step > lines / 2 && try_padded(reducer, fails - step) ? step : 0;
}

void shrink_by_halves(Reducer *reducer) {
    for (int dim; (dim = case_largest_dim(&reducer->c, 0)) >= 0;)
        if (!try_size(reducer, dim, reducer->c.shape[dim] / 2 + 1))
            return;
}

void divide_dims(Reducer *reducer) {
    for (int dim = 0; dim < reducer->c.rank; dim++)
        divide_dim(reducer, dim);
}

/* The recipe is kept for as long as it serves, since it makes the shorter reproducer. But where
 * each size is compiled, cuts go first: they try many keys at one size. Keys in one bucket are all
 * alike, so they need no cuts. */
void lower_dims(Reducer *reducer) {
    bool expensive =
        case_compiles(&reducer->c, reducer->profile) && case_cost(&reducer->c) <= FEW_TO_CUT;
    for (int cutting = expensive; cutting < 2 - (reducer->in_one_bucket && !expensive); cutting++) {
        uint32_t done = 0;
        for (int dim; (dim = case_largest_dim(&reducer->c, done)) >= 0; done |= BIT(dim))
            lower_dim(reducer, dim, cutting);
    }
}

void jump_sizes(Reducer *reducer) {
    for (int dim = 0; dim < reducer->c.rank; dim++)
        while (skip_passes(reducer, dim) || scan_dim(reducer, dim) ||
               (!reducer->in_one_bucket && halve_otherwise(reducer, dim))) {
        }
}
