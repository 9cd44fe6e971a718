#include "harness/case/profile.h"

#include "harness/case/lines.h"
#include "harness/case/property.h"

#include <inttypes.h>

static void copy_text(char *copy, size_t size, const char *text, const char *otherwise) {
    snprintf(copy, size, "%s", text ? text : otherwise);
    text_tame(copy, size);
}

#define KNOWN_DTYPES (BIT(DTYPE_COUNT) - 1)
#define KNOWN_OPS (BIT(OP_COUNT) - 1)
#define KNOWN_FEATURES (SORTFUZZ_ALL_FEATURES | ROW_FEATURES | SORTFUZZ_BAD_K)

/* A complement, such as ~SORTFUZZ_NAN, stands for the others of "all". */
static uint32_t named_in(uint32_t declared, uint32_t all) {
    return declared >> 31 ? declared & all : declared;
}

/* The field that asks for something which would never be tested, or NULL. */
static const char *overreaching_field(const Profile *profile) {
    return profile->dtypes & ~KNOWN_DTYPES      ? "dtypes"
           : profile->ops & ~KNOWN_OPS          ? "ops"
           : profile->needs & ~KNOWN_FEATURES   ? "needs"
           : profile->accepts & ~KNOWN_FEATURES ? "accepts"
           : profile->value_sizes & ~(4U | 8U)  ? "value_sizes"
                                                : NULL;
}

/* A feature that no op has would pass untested, and one that is needed would not be given. */
static bool validate_features(const Profile *profile, Error *error) {
    static const struct {
        uint32_t features;
        const char *names, *advice;
    } rows[] = {
        {SORTFUZZ_STABLE, "SORTFUZZ_STABLE",
         "if it takes the earliest of equal keys, put SORTFUZZ_ALWAYS_STABLE in contract.terms"},
        {SORTFUZZ_SEGMENTS, "SORTFUZZ_SEGMENTS",
         "a top-k's uneven rows are SORTFUZZ_BATCHED | SORTFUZZ_ROW_LENGTHS"},
        {SORTFUZZ_DESCENDING, "SORTFUZZ_DESCENDING", "kthvalue and partition count from the least"},
        {SORTFUZZ_BIT_RANGE, "SORTFUZZ_BIT_RANGE", "only a sort has it"},
        {SORTFUZZ_IN_PLACE | SORTFUZZ_DOUBLE_BUFFER, "SORTFUZZ_IN_PLACE or SORTFUZZ_DOUBLE_BUFFER",
         "let it overwrite a copy in call->scratch"},
        {ROW_FEATURES, "SORTFUZZ_ROW_LENGTHS, _ROW_STARTS or _SHORT_ROWS",
         "only a top-k has those, and a sort's uneven rows are SORTFUZZ_SEGMENTS"},
        {SORTFUZZ_BAD_K, "SORTFUZZ_BAD_K", "a sort has no k"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (profile->accepts & ops_lack(profile->ops) & rows[i].features)
            return fail(error, "none of its ops can be tested with %s, so remove that; %s",
                        rows[i].names, rows[i].advice);
    return true;
}

static bool has_two_results(int op) {
    return op_selects(op) && op_writes_keys(op) && op_writes_indices(op);
}

static const char *invalid_field(const sortfuzz_target *target, const Profile *profile) {
    uint32_t two = ops_where(has_two_results);
    return !target->sort                                             ? "sort"
           : !profile->dtypes                                        ? "dtypes"
           : !profile->ops                                           ? "ops"
           : !profile->value_sizes                                   ? "value_sizes"
           : USUAL_SCRATCH_ALIGNMENT % profile->scratch_alignment    ? "scratch_alignment"
           : USUAL_SCRATCH_ALIGNMENT % max_of(profile->alignment, 1) ? "alignment"
           : target->index_size % 4 || target->index_size > 8        ? "index_size"
           : target->indices_only & ~two                             ? "indices_only"
           : target->keys_only & (~two | target->indices_only)       ? "keys_only"
                                                                     : NULL;
}

static bool validate_sizes(const Profile *profile, Error *error) {
    enum { LARGEST_LEAST_COUNT = 1 << 24 };
    for (Dimension dimension = 0; dimension < SIZES_COUNT; dimension++)
        if (!sizes_validate(&profile->sizes[dimension], error))
            return fail_in(error, dimension_name(dimension));
    if (!sizes_allow(&profile->sizes[SIZES_OF_LINES], 1) &&
        !(profile->accepts & (SORTFUZZ_BATCHED | SORTFUZZ_SEGMENTS)))
        return fail(error, "lines: more than one needs SORTFUZZ_BATCHED or SORTFUZZ_SEGMENTS");
    for (int op = 0; op < OP_COUNT; op++)
        if (profile->ops & BIT(op) && profile_least_length(profile, op) < 0)
            return fail(error, "no length that it allows is long enough for %s with its least k",
                        op_name(op));
    int64_t most = min_of(profile->max_count, LARGEST_LEAST_COUNT);
    return !profile_limits_sizes(profile) || profile_least_count(profile) <= most ||
           fail(error, "its least sizes come to more than the limit of %" PRId64 " elements", most);
}

bool profile_of(const sortfuzz_target *target, Profile *profile, Error *error) {
    *profile = (Profile){
        .device = target->device,
        .dtypes = named_in(target->dtypes, SORTFUZZ_ALL_DTYPES),
        .ops = named_in(target->ops, SORTFUZZ_ALL_OPS),
        .accepts = named_in(target->accepts, SORTFUZZ_ALL_FEATURES) | target->needs,
        .needs = target->needs,
        .value_sizes = target->value_sizes ? named_in(target->value_sizes, 4 | 8) : 4 | 8,
        .max_rank = target->max_rank > 0 ? (int32_t)min_of(target->max_rank, MAX_RANK) : MAX_RANK,
        .max_count = target->max_count > 0 ? target->max_count : MAX_EXTENT,
        .scratch_alignment =
            target->scratch_alignment ? target->scratch_alignment : USUAL_SCRATCH_ALIGNMENT,
        .stresses = stresses_of(target),
        .serial = target->serial,
        .can_spell = target->spell != NULL,
        .contract = {.nan_order = target->contract.nan_order,
                     .terms = target->contract.terms,
                     .keys_only_ops = target->keys_only,
                     .indices_only_ops = target->indices_only,
                     .padding = target->padding},
        .sizes = {target->length, target->lines, target->k},
        .narrow_indices = target->index_size == 4,
        .packed_segments = target->packed_segments,
        .alignment = target->alignment,
    };
    profile->accepts |= profile->accepts & SORTFUZZ_ROW_STARTS ? SORTFUZZ_ROW_LENGTHS : 0;
    const sortfuzz_contract *declared = &target->contract;
    Contract *contract = &profile->contract;
    const char *usual = "the default contract in sortfuzz/target.h";
    copy_text(profile->library, sizeof profile->library, target->library, "unnamed");
    copy_text(contract->order_source, sizeof contract->order_source, declared->order_source, usual);
    copy_text(contract->stability_source, sizeof contract->stability_source,
              declared->stability_source, usual);
    copy_text(contract->memory_source, sizeof contract->memory_source, declared->memory_source,
              usual);

    const char *unset = invalid_field(target, profile);
    if (unset)
        return fail(error, "its SORTFUZZ_TARGET block does not set a valid `%s`", unset);
    if (overreaching_field(profile))
        return fail(
            error,
            "its `%s` has a bit that this sortfuzz/target.h does not define, and that would "
            "never be tested; remove it, or use a newer sortfuzz",
            overreaching_field(profile));
    if (target->device > SORTFUZZ_CUDA || declared->nan_order > SORTFUZZ_NAN_BY_BITS ||
        declared->terms >= SORTFUZZ_MAY_REWRITE_ZERO * 2)
        return fail(error, "it declares a device or contract that needs a newer sortfuzz");
    return validate_features(profile, error) &&
           (validate_sizes(profile, error) || fail_in(error, "its sizes"));
}

uint32_t profile_features(const Profile *profile, int op) {
    uint32_t absent = (SORT_FEATURES | ROW_FEATURES) & ~OPERATIONS[op].flags;
    uint32_t features = profile->accepts & ~absent & ~profile->op_lacks[op];
    return features & ~(features & SORTFUZZ_SHORT_ROWS ? (uint32_t)SORTFUZZ_BAD_K : 0);
}

uint32_t profile_needs(const Profile *profile, int op) {
    /* Whole rows are a case of rows with ranges. */
    return (profile->needs | profile->op_needs[op]) & profile_features(profile, op) &
           ~(uint32_t)ROW_FEATURES;
}

bool profile_limits_sizes(const Profile *profile) {
    const Sizes *sizes = profile->sizes;
    return sizes_are_limited(sizes) || sizes_are_limited(sizes + 1) || sizes_are_limited(sizes + 2);
}

int64_t profile_least_length(const Profile *profile, int op) {
    const Operation *operation = &OPERATIONS[op];
    const Sizes *lengths = &profile->sizes[SIZES_OF_LENGTH];
    int64_t k =
        op_selects(op) ? sizes_at_least(&profile->sizes[SIZES_OF_K], operation->least_k) : 0;
    int64_t length = k < 0 ? -1 : sizes_at_least(lengths, k + operation->k_shortfall);
    bool pads = k >= 0 && profile_features(profile, op) & SORTFUZZ_SHORT_ROWS;
    return length < 0 && pads ? sizes_at_most(lengths, MAX_EXTENT) : length;
}

int64_t profile_least_lines(const Profile *profile) {
    return max_of(sizes_at_least(&profile->sizes[SIZES_OF_LINES], 1), 1);
}

int64_t profile_least_count(const Profile *profile) {
    int64_t length = 1, lines = profile_least_lines(profile);
    for (int op = 0; op < OP_COUNT; op++)
        length = max_of(length, profile->ops & BIT(op) ? profile_least_length(profile, op) : 0);
    return min_of(length, MAX_EXTENT * 2 / lines) * lines;
}

/* A call with a bad axis is shaped for its last. */
static int sized_axis(const Case *c) {
    return case_axis(c) < 0 ? (int)max_of(c->rank - 1, 0) : case_axis(c);
}

static int64_t lines_besides(const Case *c, int dim) {
    int64_t lines = 1;
    for (int d = 0; d < c->rank; d++)
        lines *= d == dim || d == sized_axis(c) ? 1 : c->shape[d];
    return lines;
}

uint32_t profile_refused_sizes(const Profile *profile, const Case *c) {
    const Sizes *sizes = profile->sizes, *lengths = &sizes[SIZES_OF_LENGTH];
    bool length =
        c->segments.present || sizes_allow(lengths, c->rank ? c->shape[sized_axis(c)] : 1);
    if (c->segments.present && sizes_are_limited(lengths))
        for (LineWalk walk = lines_of(c); length && lines_next(&walk);)
            length = sizes_allow(lengths, walk.line.length);
    bool lines = sizes_allow(&sizes[SIZES_OF_LINES],
                             c->segments.present ? c->segments.count : lines_besides(c, -1));
    bool k = !op_selects(c->op) || sizes_allow(&sizes[SIZES_OF_K], case_given_k(c));
    return (length ? 0 : BIT(SIZES_OF_LENGTH)) | (lines ? 0 : BIT(SIZES_OF_LINES)) |
           (k ? 0 : BIT(SIZES_OF_K));
}

int64_t profile_nearest_dim(const Profile *profile, const Case *c, int dim, int64_t size) {
    enum { TRIES = 200 };
    bool along = dim == sized_axis(c);
    const Sizes *sizes = &profile->sizes[along ? SIZES_OF_LENGTH : SIZES_OF_LINES];
    int64_t others = along ? 1 : lines_besides(c, dim);
    if (c->segments.present || !sizes_are_limited(sizes) || !others || size > MAX_EXTENT / others)
        return size;
    int64_t below = sizes_at_most(sizes, size * others),
            above = sizes_at_least(sizes, size * others);
    for (int i = 0; i < TRIES && below > 0 && below % others; i++)
        below = sizes_at_most(sizes, below - 1);
    for (int i = 0; i < TRIES && above > 0 && above % others; i++)
        above = sizes_at_least(sizes, above + 1);
    /* An empty dim is another matter than a small one. */
    if (below >= min_of(size, 1) && below % others == 0)
        return below / others;
    return above > 0 && above % others == 0 ? above / others : size;
}

bool profile_takes_arrays(const Profile *profile, const Case *c) {
    return (profile->alignment <= 1 ||
            (!c->offset && !(case_features(c) & SORTFUZZ_NEGATIVE_STRIDES))) &&
           (!profile->narrow_indices || case_length(c) <= INT32_MAX) &&
           (!profile->packed_segments || segments_are_packed(c));
}

bool profile_accepts(const Profile *profile, const Case *c, uint32_t features) {
    return profile->dtypes & BIT(c->dtype) && profile->ops & BIT(c->op) &&
           !(features & ~profile_features(profile, c->op)) &&
           !(profile_needs(profile, c->op) & ~features) &&
           (!op_moves_values(c->op) || profile->value_sizes & c->value_size) &&
           profile_bears(profile, c->stress) &&
           (!case_is_delayed(c) || profile->delayed_dtypes & BIT(c->dtype)) &&
           c->rank <= profile->max_rank && case_count(c) <= profile->max_count &&
           profile_takes_arrays(profile, c) &&
           (!profile_limits_sizes(profile) || !profile_refused_sizes(profile, c));
}

bool case_is_expensive(const Case *c, const Profile *profile) {
    return case_is_huge(c) && !profile->without_values;
}
