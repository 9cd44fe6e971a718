/* Cases, findings and commands in words. */
#ifndef SORTFUZZ_DESCRIBE_H
#define SORTFUZZ_DESCRIBE_H

#include "harness/base/argv.h"
#include "harness/finding/finding.h"

/* "stable descending sort of float32, shape [1, 1], strides [0, 0], storage [1], axis 1" */
void describe_case(FILE *out, const Case *c);

/* "mismatch (order)" or "arithmetic-fault in distance" */
void describe_signature(FILE *out, const Signature *signature);

/* What was called, what came back and what should have: a line each, after the mark and indent. */
void describe_finding(FILE *out, const Finding *finding, const char *mark, int indent);

/* Those three without their labels. For the last, `c` is NULL if no one case is at fault. */
void describe_called(FILE *out, const Case *c, size_t calls);
void describe_got(FILE *out, const Finding *finding);
void describe_expected(FILE *out, const Finding *finding, const Case *c);

/* What came back: "float32, shape [2]: [1, nan] with indices [1, 0]", or the words of a failure. */
void describe_result(FILE *out, const Case *c, const Verdict *verdict, const Evidence *evidence);

/* "[1, 2, 3]" */
void describe_numbers(FILE *out, const int64_t *numbers, int count, const char *brackets);

#endif
