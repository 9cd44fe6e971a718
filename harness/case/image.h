/* An image: all the arrays of one call in one block of memory, with canaries between them. */
#ifndef SORTFUZZ_IMAGE_H
#define SORTFUZZ_IMAGE_H

#include "harness/case/profile.h"

typedef enum Array {
    ARRAY_KEYS,
    ARRAY_BEGINS,
    ARRAY_ENDS,
    ARRAY_LENGTHS,
    ARRAY_VALUES,
    ARRAY_SORTED, /* this and the rest are results */
    ARRAY_INDICES,
    ARRAY_SORTED_VALUES,
    ARRAY_COUNT
} Array;

extern const char *const ARRAY_NAMES[ARRAY_COUNT];

/* In bytes from the start of the image. In place, two arrays have the same span. */
typedef struct Span {
    int64_t at;
    int64_t size;
    int64_t origin;       /* of element [0, ..., 0] */
    int64_t element_size; /* 0 if the call has no such array */
} Span;

typedef struct Plan {
    Span spans[ARRAY_COUNT];
    int64_t size;
    int64_t alignment; /* of each array, where its element's is not enough */
} Plan;

Plan plan_of(const Case *c, const Profile *profile);

/* Whether the image fits, and its values can be told apart, as more than 2^32 of 4 bytes cannot. */
bool plan_fits(const Plan *plan, int64_t room);

/* What an element of `size` bytes holds in the array's canaries, and in a result not yet written.
 */
uint64_t image_poison(Array array, int size);

/* Writes the inputs, and poison in the results and canaries. Returns the feature that the keys
 * use, SORTFUZZ_NAN or SORTFUZZ_ODD_BOOLS, or 0. */
uint32_t image_fill(const Case *c, const Plan *plan, uint8_t *image);

/* Writes the array `begins`, `ends` or `lengths`. */
void bounds_fill(const Case *c, const Plan *plan, Array array, uint8_t *bounds);

/* The call without its pointers. */
sortfuzz_call call_of(const Case *c, uint32_t features);

#endif
