#include "harness/fuzz/schedule.h"

#include <math.h>

int schedule_lanes(int lanes, size_t part, size_t whole) {
    int own = (int)lround((double)lanes * (double)part / fmax((double)whole, 1));
    return own < lanes ? own : 0;
}

double schedule_latest(double at, double share, size_t later, double end) {
    return isfinite(share) ? fmin(at + 3 * share, end - share * (double)later * 3 / 4) : 0;
}

bool schedule_may_borrow(uint64_t cases, double seconds, double left) {
    /* The first cases wait for the slowest compiles, so they say little of the pace. */
    const double unsure_seconds = 3, speed_up = 2;
    return left > 0 && cases < ENOUGH_CASES &&
           (seconds < unsure_seconds ||
            (double)cases * (1 + speed_up * left / seconds) >= ENOUGH_CASES);
}

static double least_turn(const Stats *stats) {
    return fmax(LEAST_TURN_SECONDS, stats->start_seconds * LEAST_TURN_RATIO);
}

/* The part of its coverage that came in the latter half of its fuzzing. */
static double late_gain(const Stats *stats) {
    double half = (stats->start_seconds + stats->seconds) / 2;
    return history_gain(&stats->history, half) / fmax(stats->coverage, 1);
}

bool schedule_is_settled(const Stats *stats, double share) {
    /* Large cases are rare, so a mark or two trickles in long after the rest. */
    const double trickle = 0.01;
    return stats->coverage && stats->seconds - stats->triage_seconds >= share / 2 &&
           share / 2 >= least_turn(stats) && late_gain(stats) < trickle;
}

/* Scales the weights to the spare time, and returns the turn that is least worth having. */
static size_t scale(const Stats *const *stats, size_t count, double spare, double *seconds) {
    double total = 0, worst = 0.999;
    size_t shortest = count;
    for (size_t i = 0; i < count; i++)
        total += seconds[i];
    for (size_t i = 0; i < count; i++) {
        if (!stats[i] || seconds[i] == 0)
            continue;
        seconds[i] *= spare / total;
        if (seconds[i] / least_turn(stats[i]) < worst) {
            worst = seconds[i] / least_turn(stats[i]);
            shortest = i;
        }
    }
    return shortest;
}

void schedule_divide(const Stats *const *stats, size_t count, double spare, double *seconds) {
    /* Where none is gaining, this makes the parts equal. */
    const double least_weight = 1e-4;
    for (size_t i = 0; i < count; i++)
        seconds[i] =
            stats[i] && spare >= least_turn(stats[i]) ? late_gain(stats[i]) + least_weight : 0;
    for (size_t shortest; (shortest = scale(stats, count, spare, seconds)) < count;)
        seconds[shortest] = 0;
}
