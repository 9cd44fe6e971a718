/* A reproducer: one source file that makes a case's call, needs only the library under test, and
 * checks the rule that the case broke. For a case that passes, it checks them all. */
#ifndef SORTFUZZ_REPRO_H
#define SORTFUZZ_REPRO_H

#include "harness/finding/triage.h"
#include "harness/repro/template.h"

typedef struct Repro {
    const Case *c;
    const FindingContext *context;
    const Finding *finding; /* or NULL */
    const char *heading;    /* the lines of its first comment */
    const char *target;     /* the path to write for a user's Python file */
} Repro;

void repro_write_c(FILE *out, const Repro *repro);
void repro_write_python(FILE *out, const Repro *repro);

/* The library's own words for the call, or NULL if it goes through target.h. */
const sortfuzz_spelling *repro_spelling(const FindingContext *context);

static inline bool repro_on_gpu(const FindingContext *context) {
    return context->profile->device == SORTFUZZ_CUDA;
}

/* The one that alone sees the failure. */
static inline Tool repro_tool(const FindingContext *context) {
    return tool_of(context->trial->verdict.where);
}

/* The rest is for this folder. */

/* A BIT of each rule that it checks. */
uint32_t repro_rules(const Repro *repro);

#define LINE_RULES (BIT(RULE_INPUT) - BIT(RULE_ORDER))

/* What both languages say of the dtype, the lines, the rules, and how the call failed. */
void repro_set_common(Parameters *parameters, const Repro *repro, uint32_t rules);

/* Where line `n` starts in an array with these strides, as a sum that starts with `first`. */
void repro_write_start(FILE *out, const Case *c, const int64_t *strides, int64_t first,
                       const char *divide);

/* "1, 2, 3" */
void repro_write_numbers(FILE *out, const int64_t *numbers, int count);

static inline int64_t repro_step(const Case *c, const int64_t *strides) {
    return c->rank && case_axis(c) >= 0 ? strides[case_axis(c)] : 1;
}

/* The elements of an array's storage that lie before element [0, ..., 0]. */
static inline int64_t span_lead(const Span *span) {
    return span->element_size ? (span->origin - span->at) / span->element_size : 0;
}

static inline const char *c_index_type(const Plan *plan) {
    return plan->spans[ARRAY_INDICES].element_size == 4 ||
                   plan->spans[ARRAY_BEGINS].element_size == 4
               ? "int32_t"
               : "int64_t";
}

/* Whether any line has a result to check. */
static inline bool repro_has_lines(const Case *c) {
    return !case_bad_argument(c) && case_rows(c) && op_kept(c->op, c->k, case_length(c));
}

/* In C: what goes before the function that makes the call, and the statements in it that make
 * `input` and the call's arrays. */
void c_write_tables(FILE *out, const Case *c, const Plan *plan);
void c_write_arrays(FILE *out, const Case *c, const Plan *plan, const char *key_type);

/* Keys that are too many to list are made from their recipe. */
typedef enum Language { LANGUAGE_C, LANGUAGE_PYTHON } Language;
bool formula_serves(const Case *c, Language language);
bool formula_mixes(const Case *c, Language language); /* it calls mix() */

/* A new block with the key of each level, for the list `palette`. It is empty if none is needed. */
uint8_t *formula_palette(const Case *c, Language language, int64_t *count);

/* The statements that make `input`, `keys` or `bits`. */
void formula_write(FILE *out, const Case *c, Language language);

/* A list takes at most so many lines, however wide that makes them. */
enum { MOST_LIST_LINES = 12 };

/* In Python: the storage as the list `keys`, or as `bits` where keys_need_bits(). */
void python_write_keys(FILE *out, const Case *c);

/* One key of that list. */
KeyText python_key(const Dtype *type, uint64_t key, bool bits);

#endif
