#include "harness/fuzz/stats.h"

void stats_add(Stats *sum, const Stats *turn) {
    for (const Moment *moment = turn->history.moments;
         moment < turn->history.moments + turn->history.count; moment++)
        history_note(&sum->history, sum->seconds + moment->seconds, moment->coverage);
    case_counts_add(&sum->tried, &turn->tried);
    sum->checked += turn->checked;
    sum->unstressed += turn->unstressed;
    sum->unsupported += turn->unsupported;
    sum->undelivered += turn->undelivered;
    sum->inconclusive += turn->inconclusive;
    sum->steered += turn->steered;
    sum->restarts += turn->restarts;
    sum->coverage = (uint32_t)max_of(sum->coverage, turn->coverage);
    scope_add(&sum->scope, &turn->scope);
    sum->kills += turn->kills;
    /* Each turn starts on the corpus again. */
    if (!sum->turns || turn->seeds_left < sum->seeds_left)
        sum->seeds_left = turn->seeds_left;
    sum->most_lines = max_of(sum->most_lines, turn->most_lines);
    sum->start_seconds += turn->start_seconds;
    sum->triage_seconds += turn->triage_seconds;
    sum->seconds += turn->seconds;
    sum->turns++;
}
