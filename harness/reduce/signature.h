/* A signature: the kind of a failure, and the rule that it breaks or the code that it is in. */
#ifndef SORTFUZZ_SIGNATURE_H
#define SORTFUZZ_SIGNATURE_H

#include "reference/verdict.h"

enum { MAX_SIGNATURES = 16 };

typedef struct Signature {
    Kind kind;
    Rule rule;
    char where[sizeof((Verdict *)0)->where]; /* empty stands for any */
} Signature;

typedef struct Signatures {
    int count;
    Signature items[MAX_SIGNATURES];
} Signatures;

/* The `where` of an abort by the C library's checks of its heap. These come at some later call of
 * malloc or free, so the function that made that call says nothing. */
#define IN_ALLOCATOR "the allocator"

/* The target reached memory that it should not have. */
bool verdict_is_stray(const Verdict *verdict);

bool places_agree(const char *first, const char *second);
Signature signature_of(const Verdict *verdict);
bool signature_matches(const Signature *signature, const Verdict *verdict);

/* A wild access or a lost key: the same slip shows as any mismatch, or as a fault, by chance. */
bool signature_is_wild(const Signature *signature);

void signatures_add(Signatures *signatures, Signature signature);

#endif
