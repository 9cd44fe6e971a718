/* The part of a wrong result that a finding quotes, and the same part of a right one. */
#ifndef SORTFUZZ_EXCERPT_H
#define SORTFUZZ_EXCERPT_H

#include "reference/rules.h"

/* "[2, never written] with indices [0, 1]". Both are empty if there is no row to show. */
typedef struct Excerpt {
    char actual[768];
    char expected[768];
} Excerpt;

Excerpt excerpt_of(const Case *c, Rule rule, const Evidence *evidence);

/* Like key_text, but for a reader, who would not know a NaN by its bits. */
KeyText key_words(const Dtype *type, uint64_t key);

/* What goes between a result's keys, if it has any, and its indices or values. */
const char *sources_words(int op, bool after_keys);

/* Element `i` of the window: its key, or else its index or where its value came from. */
KeyText evidence_words(const Case *c, const Evidence *evidence, int i, bool actual, bool source);

#endif
