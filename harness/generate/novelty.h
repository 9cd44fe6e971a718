/* An expensive case costs as much as hundreds of small ones, so it should not repeat what has been
 * run. The traits of the cases of all lanes are counted, and this chooses by those counts. */
#ifndef SORTFUZZ_NOVELTY_H
#define SORTFUZZ_NOVELTY_H

#include "harness/generate/budget.h"
#include "harness/generate/draw.h"

#include <stdatomic.h>

/* The cases that have been counted: in each band of cost, and by the hash of a trait. */
typedef struct Novelty {
    _Atomic uint32_t chosen[BAND_COUNT];
    _Atomic uint16_t tries[UINT16_MAX + 1];
} Novelty;

/* May put a less tried case of the same band of cost in the place of a valid one. The result is
 * valid and fitted, but may be too large for the arena. */
void novelty_seek(Novelty *novelty, Draw *draw, Case *c);

#endif
