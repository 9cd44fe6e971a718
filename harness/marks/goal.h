/* What may lead to a changed line that no case has reached. */
#ifndef SORTFUZZ_GOAL_H
#define SORTFUZZ_GOAL_H

#include "harness/marks/kernel_lines.h"

enum { MAX_GOAL_NUMBERS = 16 };

typedef struct Goal {
    bool is_set;
    bool has_edge;
    uint16_t edge; /* of the nearest line above it that was reached */
    uint32_t count;
    int64_t numbers[MAX_GOAL_NUMBERS]; /* in the source just above it, from the nearest on */
} Goal;

/* That of one such line, by turns. It is not set if there is none. */
Goal goal_of(const KernelLines *lines, const Diff *diff, size_t turn);

/* Adds the whole numbers on a line of a source, and on those above it. A name stands for the number
 * that the source gives it. */
void goal_add_numbers(Goal *goal, const char *source, int line);

#endif
