/* Whether two versions of a target ran the same code. Where it cannot tell, they did not. */
#ifndef SORTFUZZ_SAME_H
#define SORTFUZZ_SAME_H

#include "harness/code/inputs.h"
#include "harness/code/loaded.h"

typedef struct Code {
    const char *file;     /* the target's library or Python file, with no link in its path */
    const Inputs *inputs; /* not `known` unless we compiled it */
    const Loaded *loaded;
    const char *python; /* the interpreter, or NULL */
} Code;

/* The targets' own files. */
bool own_code_is_same(const Code *old, const Code *new);

/* All else that they loaded or read. */
bool loaded_code_is_same(const Code *old, const Code *new);

/* Says that they are the same, and why that is likely to be. */
void explain_sameness(const Code *old, const Code *new, Error *why);

/* `near` may be NULL. It is set if they have as many bytes of instructions. */
bool libraries_are_same(const char *old, const char *new, bool *near);

#endif
