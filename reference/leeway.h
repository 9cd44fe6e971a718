/* Where a contract allows a second order, or promises none. */
#ifndef SORTFUZZ_LEEWAY_H
#define SORTFUZZ_LEEWAY_H

#include "reference/rules.h"

/* For a line that breaks a rule under the contract's usual order: RULE_NONE if another allowed
 * order explains it, a divergence if it breaks no promise, and otherwise that rule. */
Rule leeway_applied(const Case *c, const Contract *contract, Trial trial, Rule broken);

/* For a line that has lost a key: a clause that names the term which would allow that, or "". */
const char *missing_term(Trial trial);

#endif
