/* An input: a case as bytes. docs/formats.md defines it. */
#ifndef SORTFUZZ_INPUT_H
#define SORTFUZZ_INPUT_H

#include "harness/case/case.h"

enum { INPUT_VERSION = 1, MAX_FILE_SIZE = 64 << 20 };

bool input_has_magic(const uint8_t *data, size_t size);

/* Safe on any bytes. The case is valid, and borrows from `data`. */
bool input_decode(const uint8_t *data, size_t size, Case *c, Error *error);

/* The case of an input that is known to be sound. */
Case input_case(Bytes input);

/* Returns the size of the input, and has written it whole only if that is within `capacity`.
 * Equal cases give equal bytes. */
size_t input_encode(const Case *c, uint8_t *data, size_t capacity);
Bytes input_of(const Case *c);

uint64_t input_hash(Bytes input);

#endif
