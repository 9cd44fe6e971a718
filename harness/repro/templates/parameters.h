/* What harness/repro/c.c fills in, with values that let the linters read the templates. */
#ifndef SORTFUZZ_TEMPLATE_PARAMETERS_H
#define SORTFUZZ_TEMPLATE_PARAMETERS_H

/* The dtype and the contract. */
#define BITS_TYPE uint32_t
#define VALUE_TYPE uint32_t
#define KEY_TYPE float
#define INDEX_TYPE int64_t
#define IS_FLOAT 1
#define IS_HALF 0
#define IS_COMPLEX 0
#define NANS_GO_LAST 0
#define IS_SIGNED 0
#define IS_BOOL 0
#define SIGN 0x80000000
#define MAGNITUDE 0x7fffffff
#define INFINITE 0x7f800000
#define ZEROS_TIE 1
#define NANS_TIE 1
#define NAN_PLACE UINT32_MAX
#define DESCENDING 0
#define HAS_BIT_RANGE 1
#define RANK_BITS 0xffff
#define EITHER_ZERO 1 /* SORTFUZZ_EITHER_ZERO_BITS applies */
#define REWRITES_NAN 1
#define REWRITES_ZERO 1
#define SAME same /* or nothing, where no key may be rewritten */
#define EXPECT REQUIRE_OR_RETRY
#define STABLE 1

/* The check. */
#define CHECKS_LINES 1
#define EXACT 0    /* stable, with no indices, and with ties that can be told apart */
#define RESTORES 0 /* as line_check_restore() does */
#define HAS_SORTED 1
#define HAS_INDICES 0
#define HAS_VALUES 1
#define HAS_SOURCES 1 /* indices or values */
#define CHECKS_FORM 1
#define CHECKS_ORDER 1
#define CHECKS_KEYS 1
#define CHECKS_INDICES 1
#define CHECKS_PAIRING 1
#define USES_RANK 1
#define SUMS_HASHES 0 /* for a line whose keys are too many to count */
#define CHECK_PARAMETERS const Bits *line, int64_t length, const Bits *sorted, const Value *values, int64_t first
#define CHECK_EACH_LINE check_line(input, 3, sorted, sorted_values, 0)
#define LINES 2
#define RESULT_LENGTH 3
#define OUT_START (n * 3)
#define KEY_STEP 1
#define OUT_STEP 1
#define VALUES_INTERLEAVE 0
#define MIXES 0
#define WATCHES 1 /* for stray writes */
#define ALLOWS 1
#define ALLOW_RESULTS allow(&sorted[at], sizeof *sorted)

/* A selection. */
#define SELECTS 0
#define K 2
#define KEPT 2 /* the keys in a line of the result */
#define KEEPS_FIRST_K 1
#define KEEPS_KTH 0
#define ORDERED 0
#define GIVES_NUMBER 0
#define PADDED 1
#define PADDING (-1)

/* The arrays and the call. */
#define PRELUDE
#define TABLES
#define ARRAYS                                                                                                         \
    Bits *input = (Bits *)allocate(24, 0), *keys = input, *sorted = (Bits *)allocate(24, 1);                           \
    Value *values = (Value *)allocate(24, 2), *sorted_values = (Value *)allocate(24, 3)
#define HAS_MARGINS 1
#define SPELLED 0
#define SPELLED_CALL
#define RESULT_FIELDS                                                                                                  \
    11, 2, { 2, 3 }
#define CALL_DECLARATION                                                                                               \
    sortfuzz_call call;                                                                                                \
    call.keys = keys, call.values = values, call.scratch = scratch, call.result = &result
#define FETCH_RESULTS
#define HAS_HEADER 0 /* the target's own source is compiled too, so target.h is there */
#define PACKED 0     /* the segments have one array of offsets */
#define MUST_REFUSE 0
#define IN_PLACE 1
#define DOUBLE_BUFFER 1
#define SCRATCH_ALIGNMENT 256
#define UNDER_SANITIZER 0

/* The stress, and how the call failed. */
#define INVOKE invoke
#define MOVES 1 /* the arrays, for the call */
#define FENCED 1
#define FENCED_AFTER 1
#define MISALIGNED 0
#define STARVED 0
#define ARRAY_ROWS                                                                                                     \
    { (void **)&call->keys, 0, 24, 4, NULL, NULL }
#define ARRAY_COUNT 1
#define TOGETHER 0
#define ON_BUSY_STREAM 1
#define IN_GRAPH 0
#define IN_TRAFFIC 0
#define BURST_STORES 50
#define BURST_WORDS 1024
#define EXITS 1
#define HANGS 1
#define GAVE_ERROR 1
#define SECONDS 5
#define REPEATS 1
#define ROUNDS 2
#define THREADED 1
#define THREADS 4

#ifdef __CUDACC__
#define ON_GPU 1
#else
#define ON_GPU 0
#endif

#endif
