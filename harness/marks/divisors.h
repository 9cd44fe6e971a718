/* Checks a function's integer divisions for a divisor of zero.
 *
 * nvcc moves divisions above the tests that guard them, since the hardware lets a zero pass. So a
 * zero counts only once the quotient is used: in an address, a store, a branch or an exchange with
 * other threads. Each register that may depend on a quotient has a shadow, which holds the number
 * of the division by zero that its value comes from, or 0. A use leaves that in %sf_fault. */
#ifndef SORTFUZZ_DIVISORS_H
#define SORTFUZZ_DIVISORS_H

#include "harness/marks/ptx.h"

typedef struct Shadows {
    bool *of; /* by register */
    size_t count;
} Shadows;

bool is_checked_division(const Instruction *instruction);

/* Free `of` afterwards. */
Shadows shadows_find(const Function *function);
void shadows_declare(FILE *out, const Shadows *shadows);

/* Writes what must go before the instruction. `division` is its number, if it is a checked one. */
void shadows_follow(FILE *out, const Shadows *shadows, const Instruction *instruction,
                    size_t division);

#endif
