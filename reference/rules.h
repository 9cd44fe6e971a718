/* The rules that a result must keep, and the check of one line against them. */
#ifndef SORTFUZZ_RULES_H
#define SORTFUZZ_RULES_H

#include "harness/case/image.h"
#include "harness/case/lines.h"
#include "reference/line_check.h"

typedef enum Rule {
    RULE_NONE,
    RULE_ORDER,
    RULE_STABILITY,
    RULE_PERMUTATION,
    RULE_INDICES,
    RULE_PAIRING,
    RULE_INPUT,
    RULE_BOUNDS,
    RULE_SCRATCH,
    RULE_SHAPE,
    RULE_DTYPE,
    RULE_AXIS,
    RULE_K,
    RULE_NAN, /* this and the rest are no promises, and to break one is a divergence */
    RULE_SUBNORMAL,
    RULE_DEVICE,
    RULE_KEY_BITS,
    RULE_REFUSAL,
    RULE_COUNT
} Rule;

static inline bool rule_is_divergence(Rule rule) {
    return rule >= RULE_NAN;
}

/* One slip in the keys, or in where they go, may break any of these. */
static inline bool rule_is_about_contents(Rule rule) {
    return rule <= RULE_SCRATCH;
}

/* One word, for signatures, and what the rule promises, to follow "expected". */
const char *rule_name(Rule rule);
const char *rule_promise(Rule rule);
const char *rule_source(Rule rule, const Contract *contract);

/* RULE_NONE if the contract allows the line. Otherwise *at is where it goes wrong. */
Rule line_broken_rule(const LineCheck *check, int64_t *at);

enum { EVIDENCE_WIDTH = 12 };

/* A window on a line that broke a rule, beside the reference's answer; or else a stray write. */
typedef struct Evidence {
    Array stray_array;
    int64_t stray_element; /* from the start of its storage */
    Line line;
    int64_t first;        /* the position of the window */
    int64_t wrong;        /* the first position that no allowed answer has as it is */
    int count;            /* 0 where the rule is not about a line */
    int64_t padding_from; /* the position at which the keys end */
    bool has_keys;
    bool has_sources;
    bool one_of_several; /* the contract allows other answers in this window */
    uint64_t keys[EVIDENCE_WIDTH];
    uint64_t expected[EVIDENCE_WIDTH];
    uint64_t actual[EVIDENCE_WIDTH];
    int64_t expected_sources[EVIDENCE_WIDTH];
    int64_t actual_sources[EVIDENCE_WIDTH]; /* -1 for a value from outside the line */
    /* What to say in place of an actual number that is our own poison, or NULL. */
    const char *junk_keys[EVIDENCE_WIDTH];
    const char *junk_sources[EVIDENCE_WIDTH];
} Evidence;

void line_check_evidence(const LineCheck *check, Rule rule, int64_t at, Evidence *evidence);

/* "the result is out of order", for a place to follow. `at` is -1 if that is not known. */
const char *line_check_complaint(const LineCheck *check, Rule rule, int64_t at);

#endif
