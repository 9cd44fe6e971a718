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
    KIND_COUNT
} Kind;

const char *kind_name(Kind kind);

typedef struct Verdict {
    Kind kind;
    Rule rule;       /* of a mismatch */
    bool fatal;      /* it costs a new executor */
    char where[256]; /* the broken rule, or the faulting function or kernel, if known */
    char detail[512];
} Verdict;

static inline bool verdict_failed(const Verdict *verdict) {
    return verdict->kind >= KIND_MISMATCH;
}

/* The kind of a failure, and the rule of a mismatch, as one bit of a set. */
static inline uint32_t symptom_of(Kind kind, Rule rule) {
    return kind == KIND_MISMATCH ? BIT(KIND_COUNT + rule) : BIT(kind);
}

#endif
