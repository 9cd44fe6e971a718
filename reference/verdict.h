/* What came of one case. */
#ifndef SORTFUZZ_VERDICT_H
#define SORTFUZZ_VERDICT_H

#include "reference/rules.h"

typedef enum Kind {
    KIND_PASS,
    KIND_UNSUPPORTED,
    KIND_BROKEN,   /* our own failure, or the machine's */
    KIND_MISMATCH, /* this and the rest are the target's */
    KIND_CUDA_ERROR,
    KIND_ARITHMETIC_FAULT,
    KIND_MEMORY_FAULT,
    KIND_CRASH,
    KIND_EXCEPTION,
    KIND_HANG,
    KIND_DIVERGENCE,
    KIND_COUNT
} Kind;

const char *kind_name(Kind kind);

typedef struct Verdict {
    Kind kind;
    Rule rule;         /* of a mismatch or a divergence */
    bool fatal;        /* it costs a new executor */
    bool undelivered;  /* unsupported, because the layout did not arrive as it was sent */
    bool inconclusive; /* unsupported, because a dry run cannot tell */
    bool declined;     /* unsupported, though the target declared it */
    char where[256];   /* the broken rule, or the faulting function or kernel, if known */
    char detail[512];
} Verdict;

static inline bool verdict_failed(const Verdict *verdict) {
    return verdict->kind >= KIND_MISMATCH;
}

static inline Kind kind_of_rule(Rule rule) {
    return rule_is_divergence(rule) ? KIND_DIVERGENCE : KIND_MISMATCH;
}

/* The kind of a failure, or the rule that it breaks, as one bit of a set. Findings' IDs are made
 * from it, so that the rules keep their bits. */
static inline uint32_t symptom_of(Kind kind, Rule rule) {
    return rule ? BIT(KIND_DIVERGENCE + rule) : BIT(kind);
}

#endif
