/* A trigger as a sentence. */
#ifndef SORTFUZZ_WORDS_H
#define SORTFUZZ_WORDS_H

#include "harness/case/profile.h"
#include "harness/case/trigger.h"

/* "needs a stable sort and a stride of 0; any dtype, either direction" */
void trigger_words(const Trigger *trigger, const Profile *profile, char *words, size_t size);

/* The same for one that time cut short, which lists every property that was not tried. This leaves
 * out the plain ones. */
void unfinished_words(const Trigger *trigger, const Profile *profile, char *words, size_t size);

/* For a race, of whose other properties nothing is known. */
void race_words(const Trigger *trigger, const Profile *profile, char *words, size_t size);

#endif
