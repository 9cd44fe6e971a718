/* All that a sort or a top-k needs in order to be fuzzed. Valid as C11 and as C++17.
 *
 * A target is a shared library with one SORTFUZZ_TARGET block, which says what the sort accepts
 * and promises, and one function that sorts:
 *
 *     static int32_t sort(sortfuzz_call *call) {
 *         my_sort(call->keys, call->sorted, call->count);
 *         return SORTFUZZ_OK;
 *     }
 *
 *     SORTFUZZ_TARGET(target) {
 *         target->library = "my_sort 1.0";
 *         target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);
 *         target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
 *         target->sort = sort;
 *     }
 *
 * Pass empty and odd inputs straight on to the library: a guard here would hide its bugs.
 * Constants keep their values, and structs grow only at their ends. A SORTFUZZ_ALL_ constant never
 * grows either, so what comes after it must be named. */
#ifndef SORTFUZZ_TARGET_H
#define SORTFUZZ_TARGET_H

#include <stdint.h>
#include <stdio.h>

#define SORTFUZZ_ABI 3 /* a library keeps loading when this rises */
#define SORTFUZZ_MAX_RANK 8
#define SORTFUZZ_MAX_VALUES 128
#define SORTFUZZ_BIT(n) (UINT32_C(1) << (n))

enum sortfuzz_device { SORTFUZZ_CPU, SORTFUZZ_CUDA };

enum sortfuzz_dtype {
    SORTFUZZ_BOOL, /* one byte; any byte but 0 is true */
    SORTFUZZ_INT8,
    SORTFUZZ_UINT8,
    SORTFUZZ_INT16,
    SORTFUZZ_UINT16,
    SORTFUZZ_INT32,
    SORTFUZZ_UINT32,
    SORTFUZZ_INT64,
    SORTFUZZ_UINT64,
    SORTFUZZ_FLOAT16,
    SORTFUZZ_BFLOAT16,
    SORTFUZZ_FLOAT32,
    SORTFUZZ_FLOAT64,
    /* These three are not in SORTFUZZ_ALL_DTYPES. */
    SORTFUZZ_FLOAT8_E4M3FN, /* has no infinity */
    SORTFUZZ_FLOAT8_E5M2,
    SORTFUZZ_COMPLEX64 /* two floats, ordered by the real one and then by the imaginary one */
};
#define SORTFUZZ_ALL_DTYPES (SORTFUZZ_BIT(SORTFUZZ_FLOAT64 + 1) - 1)

enum sortfuzz_op {
    SORTFUZZ_SORT,    /* writes `sorted` */
    SORTFUZZ_ARGSORT, /* writes `indices` */
    SORTFUZZ_BOTH,    /* writes `sorted` and `indices` */
    SORTFUZZ_PAIRS,   /* writes `sorted`, and moves `values` with their keys to `sorted_values` */
    /* The selections. The first three write `sorted` and `indices`, with k, k and 1 to a line. */
    SORTFUZZ_TOPK,          /* the k largest if descending, or else the k smallest, in order */
    SORTFUZZ_TOPK_UNSORTED, /* the same, in any order */
    SORTFUZZ_KTHVALUE,      /* the kth smallest, counting from 1 */
    SORTFUZZ_PARTITION,     /* writes `sorted`: none before index k is greater, none after less */
    SORTFUZZ_ARGPARTITION   /* writes the `indices` of that */
};
#define SORTFUZZ_ALL_OPS (SORTFUZZ_BIT(SORTFUZZ_PAIRS + 1) - 1)

/* What a call may ask for beyond an ascending, unstable sort of one contiguous array into another.
 * A target sees only the features that it accepts. */
enum sortfuzz_feature {
    SORTFUZZ_DESCENDING = 1 << 0,
    SORTFUZZ_STABLE = 1 << 1,           /* equal keys keep their order, in both directions */
    SORTFUZZ_SCALAR = 1 << 2,           /* rank 0: one key, whose axis is 0 or -1 */
    SORTFUZZ_BATCHED = 1 << 3,          /* rank 2 and up, along the last axis */
    SORTFUZZ_INNER_AXIS = 1 << 4,       /* along an axis other than the last */
    SORTFUZZ_BAD_AXIS = 1 << 5,         /* an axis out of range: return SORTFUZZ_ERROR */
    SORTFUZZ_STRIDED = 1 << 6,          /* `strides` are not row-major: 0, gapped, overlapping */
    SORTFUZZ_NEGATIVE_STRIDES = 1 << 7, /* in `strides` or `out_strides` */
    SORTFUZZ_STRIDED_OUT = 1 << 8,      /* an out= whose `out_strides` are not row-major */
    SORTFUZZ_IN_PLACE = 1 << 9,         /* sorted == keys, and sorted_values == values */
    SORTFUZZ_DOUBLE_BUFFER = 1 << 10,   /* both may be overwritten; see sortfuzz_result */
    SORTFUZZ_BIT_RANGE = 1 << 11,       /* [begin_bit, end_bit) is not the whole key */
    SORTFUZZ_SEGMENTS = 1 << 12,        /* rank 1, and each segment is sorted on its own */
    SORTFUZZ_COMPARATOR = 1 << 13,      /* use the overload that takes a comparison object */
    SORTFUZZ_THREADS = 1 << 14,         /* `threads` is more than 1 */
    SORTFUZZ_NAN = 1 << 15,             /* there may be NaNs among the keys */
    SORTFUZZ_ODD_BOOLS = 1 << 16,       /* there may be bool bytes other than 0 and 1 */
    SORTFUZZ_ROW_LENGTHS = 1 << 17,     /* top-k: a row ends early; see `begins` */
    SORTFUZZ_ROW_STARTS = 1 << 18,      /* top-k: and it may start late too */
    SORTFUZZ_SHORT_ROWS = 1 << 19,      /* top-k: a row has fewer than k keys; see `padding` */
    SORTFUZZ_BAD_K = 1 << 29            /* a k past the end of the line: return SORTFUZZ_ERROR */
};
#define SORTFUZZ_ALL_FEATURES (SORTFUZZ_BIT(17) - 1)

enum sortfuzz_status {
    SORTFUZZ_OK,
    SORTFUZZ_UNSUPPORTED, /* the library has no such call; never a finding */
    SORTFUZZ_ERROR,       /* the library refused or threw; a finding unless an argument is bad */
    SORTFUZZ_CUDA_ERROR   /* the library returned a CUDA error; always a finding */
};

/* What came of a call. It arrives filled in for a result like the input, in `sorted`. */
typedef struct sortfuzz_result {
    uint32_t dtype; /* overwrite these three where the library reports its own */
    int32_t rank;
    int64_t shape[SORTFUZZ_MAX_RANK];
    uint32_t in_keys;   /* double buffer: set to 1 if the result is in `keys`, not `sorted` */
    uint32_t in_values; /* likewise for `values` and `sorted_values` */
    char message[256];  /* the library's words, for a status other than SORTFUZZ_OK */
} sortfuzz_result;

/* One call. Each array pointer is the address of element [0, ..., 0] on the target's device, and
 * is aligned to its element and no more. It is NULL only if the op has no such array. Strides
 * count elements. A line is the keys along `axis` at one position of the other dims, or a segment.
 * Write nothing but the elements of the results' lines, and read nothing outside the arrays: an
 * unmapped page may lie at either end of each, and of each block of scratch. */
typedef struct sortfuzz_call {
    uint32_t op;       /* enum sortfuzz_op */
    uint32_t dtype;    /* enum sortfuzz_dtype */
    uint32_t features; /* enum sortfuzz_feature: those that this call uses */
    uint32_t key_size; /* bytes */
    int32_t rank;
    int32_t axis;  /* as the caller wrote it: a negative one counts from the end */
    int64_t count; /* the product of `shape` */
    int64_t shape[SORTFUZZ_MAX_RANK];
    int64_t strides[SORTFUZZ_MAX_RANK];     /* of `keys` */
    int64_t out_strides[SORTFUZZ_MAX_RANK]; /* of the other four arrays; these never overlap.
                                               In place or double-buffered, equal to `strides` */
    void *keys;
    void *sorted;
    union { /* each result's position in its own line, by the target's index_size */
        int64_t *indices;
        int32_t *indices32;
    };
    void *values;
    void *sorted_values;
    uint32_t value_size; /* bytes: 4 or 8 */
    uint32_t threads;    /* CPU threads to use, at least 1 */
    /* Only these bits of a key's rank count. The rank is the key as an unsigned number in the
     * contract's order: a signed key's sign bit is flipped, and so is a positive float's; a
     * negative float is inverted; a NaN that is greatest is all ones; true is 1. */
    int32_t begin_bit;
    int32_t end_bit;
    /* Segment i is [begins[i], ends[i]); they ascend and never overlap. For a top-k that accepts
     * SORTFUZZ_ROW_LENGTHS, those are instead the columns that row i has, in every call, and its
     * indices count from begins[i]. They are on the target's device, and of its index_size. */
    int64_t segments;
    union {
        const int64_t *begins;
        const int32_t *begins32;
    };
    union {
        const int64_t *ends;
        const int32_t *ends32;
    };
    /* The cudaStream_t to queue work on; sortfuzz waits for it. The input may still be on its way
     * there, so no other stream can read it. */
    void *stream;
    /* Poisoned, guarded memory on the target's device, aligned to the target's scratch_alignment,
     * that lasts until the call's work is done. Up to 4096 blocks in a call. Now and then it
     * returns NULL on purpose: then sort without it, or return any status but SORTFUZZ_OK. */
    void *(*scratch)(struct sortfuzz_call *call, uint64_t bytes);
    sortfuzz_result *result;
    int64_t k; /* of a selection. Its results are row-major in their own shape, such as [rows, k] */
    int64_t length; /* shape[axis] */
    int64_t lines;  /* the product of the other dims, or the number of segments */
    union {         /* for rows, ends[i] - begins[i] */
        const int64_t *lengths;
        const int32_t *lengths32;
    };
} sortfuzz_call;

enum sortfuzz_nan_order {
    SORTFUZZ_NAN_GREATEST, /* all NaNs are equal, and greater than infinity */
    SORTFUZZ_NAN_LAST,     /* all NaNs are equal, and last in both directions */
    SORTFUZZ_NAN_BY_BITS   /* ordered by their bits: those with a sign below -infinity */
};

enum sortfuzz_term {
    SORTFUZZ_ALWAYS_STABLE = 1 << 0,       /* stable whether asked or not */
    SORTFUZZ_NEGATIVE_ZERO_FIRST = 1 << 1, /* -0 is less than +0, not equal to it */
    SORTFUZZ_MAY_REWRITE_NAN = 1 << 2,     /* a NaN may come out as any other NaN */
    SORTFUZZ_EITHER_ZERO_BITS = 1 << 3,    /* in a bit range, both zeros may take the rank of -0 */
    SORTFUZZ_MAY_REWRITE_ZERO = 1 << 4     /* -0 may come out as +0, and +0 as -0 */
};

/* What the library promises. All zeros: NaN greatest, -0 equal to +0, stable when asked. */
typedef struct sortfuzz_contract {
    uint32_t nan_order;           /* enum sortfuzz_nan_order */
    uint32_t terms;               /* enum sortfuzz_term */
    const char *order_source;     /* the document or source line that promises the order, */
    const char *stability_source; /* the order of equal keys, */
    const char *memory_source;    /* and what is left unwritten. Reports quote these. */
} sortfuzz_contract;

/* A call in the library's own words, for a reproducer in C++ that needs nothing else. */
typedef struct sortfuzz_spelling {
    char prelude[2048]; /* #include lines and helper types */
    /* Statements that make the call. In scope are the types Key and Value and, on the target's
     * device, Key *keys, *sorted; Value *values, *sorted_values; int64_t *begins, *ends; with
     * int64_t count, segments. A selection has `indices` too, and int64_t k, length, lines. Wrap
     * what returns a cudaError_t in CHECK(). Leave `sorted` and `sorted_values` pointing at the
     * results. */
    char body[2048];
} sortfuzz_spelling;

/* The numbers that a size may be: those that meet every part that is not 0. */
typedef struct sortfuzz_sizes {
    int64_t min, max, multiple_of;
    int64_t power_of_two; /* 1 if it must be one */
    int64_t value_count;  /* it is one of these; sortfuzz_allow adds to them */
    int64_t values[SORTFUZZ_MAX_VALUES];
} sortfuzz_sizes;

static inline void sortfuzz_allow(sortfuzz_sizes *sizes, int64_t value) {
    if (sizes->value_count++ < SORTFUZZ_MAX_VALUES)
        sizes->values[sizes->value_count - 1] = value;
}

/* Arrives zeroed. Only `dtypes`, `ops` and `sort` must be set. */
typedef struct sortfuzz_target {
    const char *library;  /* name and version of what is under test */
    uint32_t device;      /* enum sortfuzz_device */
    uint32_t dtypes;      /* SORTFUZZ_BIT of each dtype */
    uint32_t ops;         /* SORTFUZZ_BIT of each op */
    uint32_t accepts;     /* the features that a call may use */
    uint32_t needs;       /* the features that every call must use */
    uint32_t value_sizes; /* 4, 8 or 4 | 8; 0 means both */
    int32_t max_rank;     /* 0 means SORTFUZZ_MAX_RANK */
    uint32_t serial;      /* 1 if `sort` is not thread-safe: it then gets one call at a time */
    int64_t max_count;    /* the most elements in a call; 0 means no limit */
    sortfuzz_contract contract;
    int32_t (*sort)(sortfuzz_call *call); /* returns an enum sortfuzz_status */
    void (*spell)(const sortfuzz_call *call, sortfuzz_spelling *spelling); /* optional */
    /* Each of these claims more, and sortfuzz then tests the claim. */
    uint32_t scratch_alignment;      /* all that scratch needs: 1, 2, 4 ... 256; 0 means 256 */
    uint32_t capturable;             /* 1 if a call can be captured into a CUDA graph */
    sortfuzz_sizes length, lines, k; /* every call keeps to these */
    uint32_t indices_only; /* SORTFUZZ_BIT of each top-k or kthvalue op that has no `sorted`, */
    uint32_t keys_only;    /* and of each that has no `indices` */
    uint32_t index_size;   /* of `indices`, `begins`, `ends` and `lengths`: 4 or 8; 0 means 8 */
    uint32_t alignment;    /* of every array pointer, in bytes, up to 256; 0 means its element's */
    /* 1 if segments must cover the keys with no gaps. `begins` is then one array of segments + 1
     * offsets, and `ends` points at its second. */
    uint32_t packed_segments;
    /* The index that fills out a short row's result, as a rule -1. The keys there may be anything.
     */
    int64_t padding;
} sortfuzz_target;

/* For `return sortfuzz_fail(call, SORTFUZZ_ERROR, "axis out of range");` */
static inline int32_t sortfuzz_fail(sortfuzz_call *call, int32_t status, const char *message) {
    (void)snprintf(call->result->message, sizeof call->result->message, "%s", message);
    return status;
}

#if defined(__cplusplus) && __cplusplus >= 201703L
#include <type_traits>

/* For a key type of your own: template <> constexpr int sortfuzz_dtype_of<Half> = SORTFUZZ_FLOAT16;
 */
struct __half;        /* NOLINT(bugprone-reserved-identifier): CUDA's */
struct __nv_bfloat16; /* NOLINT(bugprone-reserved-identifier) */
template <typename Key>
constexpr int sortfuzz_dtype_of = std::is_same_v<Key, bool>            ? SORTFUZZ_BOOL
                                  : std::is_same_v<Key, __half>        ? SORTFUZZ_FLOAT16
                                  : std::is_same_v<Key, __nv_bfloat16> ? SORTFUZZ_BFLOAT16
                                  : std::is_same_v<Key, float>         ? SORTFUZZ_FLOAT32
                                  : std::is_same_v<Key, double>        ? SORTFUZZ_FLOAT64
                                  : std::is_integral_v<Key>
                                      ? SORTFUZZ_INT8 +
                                            2 * __builtin_ctz(sizeof(Key)) + std::is_unsigned_v<Key>
                                      : -1;

/* Sets `dtypes` and `sort`, for a sort that is a template. The lambda gets call->keys as their
 * type:
 *
 *     sortfuzz_for_keys<int32_t, float>(target, [](sortfuzz_call *call, auto *keys) {
 *         my_sort(keys, decltype(keys)(call->sorted), call->count);
 *         return SORTFUZZ_OK;
 *     }); */
template <typename... Keys, typename Sort>
void sortfuzz_for_keys(sortfuzz_target *target, Sort sort) {
    static_assert(((sortfuzz_dtype_of<Keys> >= 0 && sizeof(Keys) <= 8) && ...),
                  "set sortfuzz_dtype_of for this key type");
    static Sort kept = sort;
    target->dtypes = (SORTFUZZ_BIT(sortfuzz_dtype_of<Keys>) | ...);
    target->sort = [](sortfuzz_call *call) {
        int32_t status = SORTFUZZ_UNSUPPORTED;
        (void)((int(call->dtype) == sortfuzz_dtype_of<Keys> &&
                (status = kept(call, static_cast<Keys *>(call->keys)), true)) ||
               ...);
        return status;
    };
}
#endif

/* The rest is the machinery behind SORTFUZZ_TARGET. A C++ exception becomes SORTFUZZ_ERROR. */
#ifdef __cplusplus
#include <exception>
#define SORTFUZZ_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define SORTFUZZ_EXPORT __attribute__((visibility("default")))
#endif

static inline int32_t sortfuzz_catch(const sortfuzz_target *target, sortfuzz_call *call) {
#ifdef __cpp_exceptions
    try {
        return target->sort(call);
    } catch (const std::exception &error) {
        return sortfuzz_fail(call, SORTFUZZ_ERROR, error.what());
    } catch (...) {
        return sortfuzz_fail(call, SORTFUZZ_ERROR, "an exception that is no std::exception");
    }
#else
    return target->sort(call);
#endif
}

SORTFUZZ_EXPORT uint32_t sortfuzz_abi(void);
SORTFUZZ_EXPORT void sortfuzz_declare(sortfuzz_target *target);
SORTFUZZ_EXPORT int32_t sortfuzz_invoke(const sortfuzz_target *target, sortfuzz_call *call);

#define SORTFUZZ_TARGET(name)                                                                      \
    uint32_t sortfuzz_abi(void) {                                                                  \
        return SORTFUZZ_ABI;                                                                       \
    }                                                                                              \
    int32_t sortfuzz_invoke(const sortfuzz_target *declared, sortfuzz_call *call) {                \
        return sortfuzz_catch(declared, call);                                                     \
    }                                                                                              \
    void sortfuzz_declare(sortfuzz_target *name) /* NOLINT(bugprone-macro-parentheses) */

#endif
