/* The checker. It accepts every result that a contract allows, and nothing else. */
#ifndef SORTFUZZ_CHECK_H
#define SORTFUZZ_CHECK_H

#include "harness/case/image.h"
#include "reference/rules.h"

/* A call that has returned SORTFUZZ_OK. */
typedef struct Outcome {
    const Case *c;
    const Contract *contract;
    const Plan *plan;
    uint8_t *before; /* the image as it was filled, which the target never saw; this uses it up */
    const uint8_t *after;
    const sortfuzz_result *result;
    const uint8_t *cpu_form; /* the image after the same call on the library's CPU, or NULL */
    bool shows;              /* the evidence of a right result is the start of its first line */
    bool lacks_keys;         /* a Python target gave indices alone */
} Outcome;

/* Returns the first promise broken, or else the first divergence, and says how in `detail`.
 * `evidence` may be NULL. */
Rule check_outcome(const Outcome *outcome, Error *detail, Evidence *evidence);

#endif
