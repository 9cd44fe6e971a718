/* Hashes of code that leave out what cannot change how it runs. Whatever they do not understand is
 * hashed as it is, so a doubt makes two things differ. */
#ifndef SORTFUZZ_FINGERPRINT_H
#define SORTFUZZ_FINGERPRINT_H

#include "harness/code/stamp.h"

/* Of C, C++ or CUDA, less its comments, blank lines and indentation. */
Stamp fingerprint_of_source(Bytes source);

/* Whether it has the assembler's .incbin or .include. */
bool source_includes_in_assembly(Bytes text);

/* Of a library and its kernels, less their debug information, build IDs and run paths. `code_size`
 * may be NULL. It gets the bytes of instructions. */
Stamp fingerprint_of_library(Bytes file, uint64_t *code_size);

bool is_shared_library(Bytes file);

#endif
