/* Compiles the marked build of the user's own .cu file, while the real one is being compiled. */
#ifndef SORTFUZZ_MARKING_H
#define SORTFUZZ_MARKING_H

#include "harness/catalog/build.h"
#include "harness/catalog/cache.h"

typedef struct Marking Marking;

void marking_add_to_stamp(const Build *build, Stamp *stamp);

/* `compiler` has our flags, and `draft` is where the real build goes. NULL if there is no need. */
Marking *marking_begin(const Build *build, const Argv *compiler, const char *draft);

/* Moves it beside `library`, or drops it if that is NULL. A target runs without its marks, so a
 * failure is only said. */
void marking_end(Marking *marking, const char *library);

#endif
