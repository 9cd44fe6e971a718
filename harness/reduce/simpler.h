/* The one order in which cases shrink. It has no endless descent, so shrinking ends. */
#ifndef SORTFUZZ_SIMPLER_H
#define SORTFUZZ_SIMPLER_H

#include "harness/case/case.h"

/* Up to so many, keys are best listed. More are best given by a short rule. */
enum { FEW_KEYS = 64 };

/* By the size, then the properties, the rank, the numbers of the call, and last the keys. */
bool case_is_simpler(const Case *first, const Case *second);

/* The `nth` plainest of the keys that are worth trying in the place of one. */
enum { PLAIN_KEY_COUNT = 8 };
uint64_t plain_key(const Dtype *type, uint64_t key, int nth);

#endif
