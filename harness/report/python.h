/* repro.py: a case in its framework's own words, and a check of the promise that it breaks. */
#ifndef SORTFUZZ_PYTHON_H
#define SORTFUZZ_PYTHON_H

#include "harness/finding/triage.h"

/* `finding` may be NULL. */
void python_write(FILE *out, const Case *c, const Dossier *dossier, const Finding *finding);

/* Its part that writes the storage as the list `keys`, or as `bits` where keys_need_bits(). */
void python_write_keys(FILE *out, const Case *c);

#endif
