/* A case file: a case as JSON that a person can type. docs/formats.md defines it. */
#ifndef SORTFUZZ_CASEFILE_H
#define SORTFUZZ_CASEFILE_H

#include "harness/base/json.h"
#include "harness/case/case.h"

enum { CASEFILE_VERSION = 1 };

json_object *casefile_of(const Case *c);

/* Turns the bytes of an input or of a case file, followed by a 0, into a sound input. */
bool casefile_parse(Bytes contents, Bytes *input, Error *error);
bool casefile_load(const char *path, Bytes *input, Error *error);

/* The keys in the storage past the last that the view reaches. */
int64_t casefile_unused_keys(const Case *c);

#endif
