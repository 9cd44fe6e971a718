/* Keys that NumPy has saved, as a case. */
#ifndef SORTFUZZ_NPY_H
#define SORTFUZZ_NPY_H

#include "harness/case/case.h"

enum { MAX_NPY_SIZE = 1 << 30 };

bool npy_has_magic(Bytes contents);

/* `call` is a JSON object with the other keys of a case file, or NULL. Its dtype may be any of the
 * same size as the file's. A 0 follows the contents. */
bool npy_parse(Bytes contents, const char *call, Bytes *input, Error *error);

#endif
