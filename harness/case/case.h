/* A case: one tensor and one call on it. docs/formats.md defines each field. */
#ifndef SORTFUZZ_CASE_H
#define SORTFUZZ_CASE_H

#include "harness/case/dtype.h"
#include "harness/case/op.h"
#include "harness/case/stress.h"

enum { MAX_RANK = SORTFUZZ_MAX_RANK, MAX_OVERRIDES = 16, MAX_ROW_RANGES = 16, MAX_SORT_KEYS = 40 };

/* Beside those of enum sortfuzz_feature, and only for Python targets. */
enum {
    FEATURE_COMPILE = 1 << 20,
    FEATURE_VMAP = 1 << 21,
    FEATURE_SEVERAL_KEYS = 1 << 22,
    FEATURE_ALTERNATE = 1 << 30,
    FEATURES_OF_PYTHON = FEATURE_COMPILE | FEATURE_VMAP | FEATURE_SEVERAL_KEYS | FEATURE_ALTERNATE
};

/* What a framework's call is wrapped in. */
enum Transform { TRANSFORM_NONE, TRANSFORM_COMPILE, TRANSFORM_VMAP, TRANSFORM_COUNT };

static inline uint32_t transform_feature(int transform) {
    return transform == TRANSFORM_COMPILE ? FEATURE_COMPILE : transform ? FEATURE_VMAP : 0;
}

/* Past this many elements, nothing about a case may take much more than a pass over them. */
enum { HUGE_SIZE = 1 << 23 };

/* The limit on a dim, a stride, an offset, and the elements in a view or under it. */
#define MAX_EXTENT (INT64_C(1) << 40)

enum Pattern {
    PATTERN_RANDOM,
    PATTERN_ASCENDING,
    PATTERN_DESCENDING,
    PATTERN_SAWTOOTH,
    PATTERN_ORGAN_PIPE,
    PATTERN_NEARLY_SORTED,
    PATTERN_COUNT
};

enum Palette {
    PALETTE_COUNTS,
    PALETTE_NUMBERS,
    PALETTE_BITS,
    PALETTE_EDGES,
    PALETTE_MIXED,
    PALETTE_NEAR,
    PALETTE_SPARSE,
    PALETTE_NORMAL,
    PALETTE_CLUSTER,
    PALETTE_COUNT
};

enum Spread { SPREAD_EVEN, SPREAD_RANDOM, SPREAD_SKEWED, SPREAD_COUNT };

typedef struct Override {
    int64_t at; /* modulo the storage's length, so -1 is its last element */
    uint64_t key;
} Override;

/* The pattern gives each element a level, and the palette gives each level a key. */
typedef struct Recipe {
    int pattern;
    int palette;
    uint64_t seed;
    int64_t distinct; /* levels; 0 means one for each element */
    bool odd;         /* the palette may give NaNs and odd bools */
    int override_count;
    Override overrides[MAX_OVERRIDES];
    /* The first override fills so many elements, and again after each period, if that is not 0. */
    int64_t run_length, run_period;
} Recipe;

typedef struct Segments {
    bool present;
    int64_t count;
    const uint8_t *bounds; /* `count` pairs of int64 begin and end, or NULL to use the rest */
    int spread;
    uint64_t seed;
    int64_t first;
    bool gaps;
} Segments;

/* The columns that a row has. It is cut off at the end of the axis. */
typedef struct RowRange {
    int64_t start, length;
} RowRange;

/* `storage` and `segments.bounds` are borrowed, as a rule from the input that was decoded. */
typedef struct Case {
    int op;
    int dtype;
    int stress;
    int rank;
    int64_t shape[MAX_RANK];
    int64_t strides[MAX_RANK];
    int64_t out_strides[MAX_RANK]; /* row-major unless the call has a strided out= */
    uint64_t delay_seed;
    int64_t offset;
    int64_t axis;
    bool descending;
    bool stable;
    bool in_place;
    bool double_buffer;
    bool comparator;
    bool alternate;     /* the library's other algorithm or spelling for the same call */
    bool padded;        /* k may be more than a row has */
    int64_t sort_keys;  /* the arrays that the keys are split into, for a lexicographic sort */
    int64_t mapped_dim; /* for vmap: among the dims other than the axis, and modulo their number */
    int64_t k;
    int64_t k_past_end; /* if not 0, k is 0, and the call gets this much over the most allowed */
    int64_t low_bits_ignored; /* the bit range, counted from both ends of the key */
    int64_t high_bits_ignored;
    int64_t threads;
    int64_t value_size;
    int transform;
    int range_count; /* row i has range i modulo this; with 0, each row is whole */
    RowRange ranges[MAX_ROW_RANGES];
    Segments segments;
    const uint8_t *storage; /* literal keys, or NULL to use the recipe */
    int64_t storage_count;
    Recipe recipe;
} Case;

/* An ascending sort of a bool scalar: what each field is when an input leaves it out. */
extern const Case CASE_DEFAULTS;

bool case_validate(const Case *c, Error *error);

static inline const Dtype *case_type(const Case *c) {
    return &DTYPES[c->dtype];
}

static inline bool case_is_delayed(const Case *c) {
    return STRESSES[c->stress].delays;
}

static inline bool case_has_bit_range(const Case *c) {
    return c->low_bits_ignored || c->high_bits_ignored;
}

/* The axis counted from the front, or -1 if it is out of range. A scalar has one, axis 0. */
int case_axis(const Case *c);
int64_t case_count(const Case *c);

/* The keys along the axis, and the product of the other dims. Segments play no part. */
int64_t case_length(const Case *c);
int64_t case_rows(const Case *c);

RowRange case_row_range(const Case *c, int64_t row);

/* Whether the result is padded, and some row has fewer than k keys. */
bool case_has_short_row(const Case *c);

int64_t case_result_dim(const Case *c, int dim);

/* The k that the call is given. */
int64_t case_given_k(const Case *c);

/* The argument that is out of range, so that the call must be refused; or NULL. */
const char *case_bad_argument(const Case *c);

/* Whether the call can be made under its transform. */
bool case_suits_transform(const Case *c);

/* The dim that vmap takes away, or -1. */
int case_mapped_dim(const Case *c);

/* Moves k to the nearest that the op and the line allow, unless it is meant to be past them. */
void case_fit_k(Case *c);

/* Also drops the options that the op does not have. */
void case_set_op(Case *c, int op);

/* The elements of storage from 0 to the last one in the view, or all that a literal lists. */
int64_t case_storage_count(const Case *c);

/* The strides of every array but the keys. */
typedef struct Strides {
    int64_t of[MAX_RANK];
} Strides;
Strides case_result_strides(const Case *c);

/* Whether a result with fewer keys than the input has just the room that they need. */
bool case_result_is_compact(const Case *c);

/* Roughly, the elements that running and checking it must touch. */
int64_t case_cost(const Case *c);

/* The enum sortfuzz_feature bits that the call uses, but for the two that depend on its keys. */
uint32_t case_features(const Case *c);

#endif
