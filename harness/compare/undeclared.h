/* The reasons for which a declaration turns a case away. */
#ifndef SORTFUZZ_UNDECLARED_H
#define SORTFUZZ_UNDECLARED_H

#include "harness/case/profile.h"

/* A bit for each reason, or 0 if the profile gives none. */
uint64_t undeclared_of(const Profile *profile, const Case *c);

/* "NEW does not declare descending order, nor the dtypes float16, bfloat16" */
void undeclared_words(uint64_t undeclared, const Profile *older, const Profile *newer, char *words,
                      size_t size);

/* The same for one case and one target. */
void undeclared_write(FILE *out, const Profile *profile, const Case *c);

#endif
