#include "harness/finding/schedule.h"

#include <math.h>

static double least_turn(const Tally *tally) {
    return fmax(LEAST_TURN_SECONDS, tally->start_seconds * LEAST_TURN_RATIO);
}

/* The part of its coverage that came in the latter half of its fuzzing. */
static double late_gain(const Tally *tally) {
    double half = (tally->start_seconds + tally->seconds) / 2;
    return history_gain(&tally->history, half) / fmax(tally->coverage, 1);
}

bool schedule_is_settled(const Tally *tally, double share) {
    /* Large cases are rare, so a mark or two trickles in long after the rest. */
    const double trickle = 0.01;
    return tally->coverage && tally->seconds - tally->triage_seconds >= share / 2 &&
           share / 2 >= least_turn(tally) && late_gain(tally) < trickle;
}

/* Scales the weights to the spare time, and returns the turn that is least worth having. */
static size_t scale(const Tally *const *tallies, size_t count, double spare, double *seconds) {
    double total = 0, worst = 0.999;
    size_t shortest = count;
    for (size_t i = 0; i < count; i++)
        total += seconds[i];
    for (size_t i = 0; i < count; i++) {
        if (!tallies[i] || seconds[i] == 0)
            continue;
        seconds[i] *= spare / total;
        if (seconds[i] / least_turn(tallies[i]) < worst) {
            worst = seconds[i] / least_turn(tallies[i]);
            shortest = i;
        }
    }
    return shortest;
}

void schedule_divide(const Tally *const *tallies, size_t count, double spare, double *seconds) {
    /* Where none is gaining, this makes the parts equal. */
    const double least_weight = 1e-4;
    for (size_t i = 0; i < count; i++)
        seconds[i] = tallies[i] && spare >= least_turn(tallies[i])
                         ? late_gain(tallies[i]) + least_weight
                         : 0;
    for (size_t shortest; (shortest = scale(tallies, count, spare, seconds)) < count;)
        seconds[shortest] = 0;
}
