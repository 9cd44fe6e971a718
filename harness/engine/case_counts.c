#include "harness/engine/case_counts.h"

#include "harness/case/property.h"

int64_t size_least(int size) {
    return size < 2 ? size : INT64_C(2) << 4 * (size - 2);
}

static int size_of(int64_t count) {
    return (int)(count < 2 ? count
                           : min_of(2 + (bit_length((uint64_t)count) - 2) / 4, SIZE_COUNT - 1));
}

const char *layout_name(int layout) {
    return layout == LAYOUT_SEGMENTS ? "segments" : property_value_name(PROPERTY_LAYOUT, layout);
}

void case_counts_add_case(CaseCounts *tried, const Case *c, bool ran) {
    int size = size_of(case_count(c));
    uint32_t layouts = c->segments.present ? BIT(LAYOUT_SEGMENTS) : layout_styles(c, c->strides);
    for (; layouts; layouts &= layouts - 1) {
        Attempts *attempts = &tried->at[c->dtype][__builtin_ctz(layouts)][size];
        attempts->ran += ran;
        attempts->declined += !ran;
    }
}

void case_counts_add(CaseCounts *sum, const CaseCounts *more) {
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++)
        for (int layout = 0; layout < LAYOUT_COUNT; layout++)
            for (int size = 0; size < SIZE_COUNT; size++) {
                sum->at[dtype][layout][size].ran += more->at[dtype][layout][size].ran;
                sum->at[dtype][layout][size].declined += more->at[dtype][layout][size].declined;
            }
}

/* The dims of 2 or more that it takes to show a layout. */
static int long_dims(int layout) {
    return layout == STYLE_PERMUTED || layout == STYLE_OVERLAPPING ? 2 : layout == STYLE_GAPPED;
}

static bool shape_exists(const Profile *profile, Cell cell) {
    int dims = long_dims(cell.layout);
    int64_t least = size_least(cell.size);
    int rank = least == 0 ? dims + 1 : cell.layout == STYLE_ODD_UNIT && least > 1 ? 2 : dims;
    return rank <= (profile->accepts & SORTFUZZ_BATCHED ? profile->max_rank : 1) &&
           (least == 0 || (dims == 0 && least <= profile->max_count) ||
            (least > 1 && max_of(least, 1 << dims) <= profile->max_count));
}

static bool is_declared(const Profile *profile, Cell cell) {
    const uint32_t strided = SORTFUZZ_STRIDED, negative = SORTFUZZ_NEGATIVE_STRIDES;
    uint32_t uses = cell.layout == LAYOUT_SEGMENTS   ? SORTFUZZ_SEGMENTS
                    : cell.layout == STYLE_ROW_MAJOR ? 0
                    : cell.layout == STYLE_NEGATIVE  ? strided | negative
                                                     : strided;
    uint32_t lacks = cell.layout == LAYOUT_SEGMENTS ? 0 : (SORTFUZZ_SEGMENTS | strided) & ~uses;
    return profile->dtypes & BIT(cell.dtype) && !(uses & ~profile->accepts) &&
           !(lacks & profile->needs) && shape_exists(profile, cell);
}

bool cell_is_open(const CaseCounts *tried, const Profile *profile, Cell cell) {
    /* A few may have been declined for another reason, such as their op. */
    enum { ENOUGH_DECLINED = 8 };
    const Attempts *attempts = &tried->at[cell.dtype][cell.layout][cell.size];
    return attempts->ran || (attempts->declined < ENOUGH_DECLINED && is_declared(profile, cell));
}
