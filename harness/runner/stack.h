/* Turns the addresses of a fault into functions and lines, with binutils. */
#ifndef SORTFUZZ_STACK_H
#define SORTFUZZ_STACK_H

#include "harness/executor/executor.h"

/* The functions that have been looked up in one target. */
typedef struct Symbols {
    int count;
    struct {
        uint64_t place; /* a hash of the module and the address */
        char function[256];
    } known[64];
} Symbols;

/* The innermost function of the target on the stack, without its template arguments or parameters,
 * so that it is the same for every dtype. It is empty if the target has no symbols. */
void stack_culprit(Symbols *symbols, const Fault *fault, const TargetFile *file, char *name,
                   size_t size);

/* One line for each frame, from the fault out to the target's entry. */
void stack_print(FILE *out, const Fault *fault, const TargetFile *file, const char *indent);

/* Likewise shortens a kernel's mangled name. */
void kernel_name(char *name, size_t size);

#endif
