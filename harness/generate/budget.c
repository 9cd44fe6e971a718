#include "harness/generate/budget.h"

#define MOST_WEIGHTLESS ((INT64_C(1) << 32) + 2)

/* The first band is free. Each top has room for a power of two, a few more, and their storage. */
int64_t band_top(int band) {
    return INT64_C(384) << 2 * band;
}

int band_of(int64_t cost) {
    int band = 0;
    while (band < BAND_COUNT && cost > band_top(band))
        band++;
    return band;
}

Budget budget_for(const Profile *profile) {
    /* A call on a GPU or through Python has a high fixed cost, beside which a key costs little. */
    Budget budget = {.income = profile->device == SORTFUZZ_CUDA || profile->python ? 96 : 32};
    for (int band = 1; band < BAND_COUNT; band++)
        budget.balances[band] = -band_top(band - 1) / 2;
    return budget;
}

void budget_earn(Budget *budget) {
    /* Few paths begin above a third of a million keys, so those bands earn less. */
    for (int band = 1; band < BAND_COUNT; band++)
        if (budget->balances[band] < band_top(band))
            budget->balances[band] += band <= 5 ? budget->income : budget->income / 3;
}

int64_t budget_cost(const Budget *budget, const Case *c) {
    if (!budget->weightless)
        return case_cost(c);
    bool within = max_of(case_length(c), 1) <= MOST_WEIGHTLESS / max_of(case_rows(c), 1);
    return !within ? INT64_MAX : c->segments.present ? c->segments.count * 2 : 0;
}

int64_t budget_ceiling(const Budget *budget) {
    if (budget->weightless)
        return MOST_WEIGHTLESS;
    int band = BAND_COUNT - 1;
    while (budget->balances[band] < 0)
        band--;
    return band_top(band);
}

bool budget_allows(const Budget *budget, int64_t cost) {
    int band = band_of(cost);
    return band < BAND_COUNT && budget->balances[band] >= 0;
}

void budget_spend(Budget *budget, int64_t cost) {
    int band = band_of(cost);
    if (band > 0 && band < BAND_COUNT)
        budget->balances[band] -= cost;
}
