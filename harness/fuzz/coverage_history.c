#include "harness/fuzz/coverage_history.h"

/* At this spacing the moments last for years. */
static const double SPACING = 1.1;

void history_note(CoverageHistory *history, double seconds, uint32_t coverage) {
    const Moment *end = history->moments + history->count;
    if (coverage <= (history->count ? end[-1].coverage : 0))
        return;
    /* The last moment moves on until it is far enough from the one before. */
    bool crowded = history->count > 1 && end[-1].seconds < end[-2].seconds * SPACING;
    history->count += !crowded && history->count < MAX_MOMENTS;
    history->moments[history->count - 1] = (Moment){seconds, coverage};
}

uint32_t history_gain(const CoverageHistory *history, double since) {
    uint32_t before = 0, after = 0;
    for (int i = 0; i < history->count; i++) {
        after = history->moments[i].coverage;
        before = history->moments[i].seconds <= since ? after : before;
    }
    return after - before;
}
