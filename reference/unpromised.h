/* Where a contract allows a second order, or promises none. */
#ifndef SORTFUZZ_UNPROMISED_H
#define SORTFUZZ_UNPROMISED_H

#include "reference/rules.h"

/* For a line that breaks a rule under the contract's usual order: RULE_NONE if another allowed
 * order explains it, a divergence if it breaks no promise, and otherwise that rule. */
Rule unpromised_applied(const Case *c, const Contract *contract, LineCheck check, Rule broken);

/* For a line that has lost a key: a clause that names the term which would allow that, or "". */
const char *missing_term(LineCheck check);

#endif
