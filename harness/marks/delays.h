/* Puts threads to sleep before their accesses to memory, to bring out races.
 *
 * A site is an access in the source, and has a number within its unit. Before it the pass puts what
 * `if (dice < chance) __nanosleep(ns)` would compile to. CUDA promises nothing about the pace of a
 * thread, so each schedule that comes of this is one that it allows. */
#ifndef SORTFUZZ_DELAYS_H
#define SORTFUZZ_DELAYS_H

#include "harness/marks/ptx.h"

/* The threads that share their dice, as the bits to drop from a thread's number in its block. */
enum { DELAY_LANES = 0, DELAY_WARPS = 5, DELAY_BLOCKS = 10 };

/* Eight of those, of which each launch takes one. */
#define DELAY_ANY_SCOPE UINT32_C(0xaa005555)

/* What a unit's kernels read on the device. All zeros delays nothing. */
typedef struct DelayRow {
    uint32_t seed;
    uint32_t chance; /* of a sleep at a site, in 2^32. Each sleep lowers the thread's own. */
    uint32_t scopes;
    uint32_t victims;       /* the share of the lanes, warps or blocks that sleep at all, in 2^32 */
    uint16_t nanoseconds[]; /* for each site; 0 leaves it out */
} DelayRow;

static inline size_t delay_row_size(size_t sites) {
    return sizeof(DelayRow) + (sites * sizeof(uint16_t) + 15) / 16 * 16;
}

/* "read", "write", "atomic" or "fence", if other threads can tell when the instruction ran. */
const char *access_of(const Instruction *instruction);

/* Whether an access needs its own sleep, though the one before it in the text is the same site. */
bool access_stands_alone(const Instruction *instruction);

/* A barrier, or another wait for other threads. */
bool is_wait(const Instruction *instruction);

/* The row that a unit follows outside sortfuzz. It goes before the first function. */
void delays_write_usual_row(FILE *out, const char *id, size_t sites);

void delays_write_opening(FILE *out, const char *id, const Function *function);
void delays_write_site(FILE *out, size_t site);

#endif
