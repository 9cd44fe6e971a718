/* How often a case fails. */
#ifndef SORTFUZZ_RATE_H
#define SORTFUZZ_RATE_H

#include <math.h>
#include <stdbool.h>

typedef struct Rate {
    int tries;
    int failures;
} Rate;

/* Beyond what chance, or the load on a machine, would explain: the odds of a failure must have
 * doubled, by Woolf's interval for an odds ratio. Chance alone passes that bound once in 2,000
 * times even where they have. */
static inline bool rate_is_higher(Rate later, Rate earlier) {
    const double z = 3.3, margin = 2;
    double a = later.failures + 0.5, b = later.tries - later.failures + 0.5;
    double c = earlier.failures + 0.5, d = earlier.tries - earlier.failures + 0.5;
    return later.tries > 0 && earlier.tries > 0 &&
           log(a * d / (b * c)) - z * sqrt(1 / a + 1 / b + 1 / c + 1 / d) > log(margin);
}

static inline bool rate_is_steady(Rate rate) {
    return rate.failures > 0 && rate.failures == rate.tries;
}

/* The tries in which so many failures are to be expected. */
static inline int rate_tries_for(Rate rate, int failures) {
    return (int)fmin(ceil((double)failures * rate.tries / fmax(rate.failures, 1)), 1e6);
}

#endif
