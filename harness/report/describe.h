/* Cases, findings and commands in words. */
#ifndef SORTFUZZ_DESCRIBE_H
#define SORTFUZZ_DESCRIBE_H

#include "harness/base/argv.h"
#include "harness/finding/finding.h"

/* "stable descending sort of float32 [1, 1], strides [0, 0], axis 1" */
void describe_case(FILE *out, const Case *c);

/* "mismatch (order)" or "arithmetic-fault in distance" */
void describe_signature(FILE *out, const Signature *signature);

/* 'breaks "the right keys are in the right places": in line 0 of 1', or with no rule the detail
 * alone. */
void describe_failure(FILE *out, Rule rule, const char *detail);

/* What came back: "float32 [3]: 1, 2, nan; indices 2, 0, 1", or the words of a failure. */
void describe_result(FILE *out, const Case *c, const Verdict *verdict, const Evidence *evidence);

/* "[1, 2, 3]" */
void describe_numbers(FILE *out, const int64_t *numbers, int count, const char *brackets);

#endif
