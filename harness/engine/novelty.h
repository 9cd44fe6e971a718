/* A dear case costs as much as hundreds of small ones, so it should not repeat what has been run.
 * The atlas counts the traits of the cases of all lanes, and this chooses by those counts. */
#ifndef SORTFUZZ_NOVELTY_H
#define SORTFUZZ_NOVELTY_H

#include "harness/engine/draw.h"

/* May put a less tried case of the same band of cost in the place of a valid one. The result is
 * valid and fitted, but may be too large for the arena. */
void novelty_seek(Atlas *atlas, Draw *draw, Case *c);

#endif
