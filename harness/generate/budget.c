#include "harness/generate/budget.h"

#define MOST_DRY_ELEMENTS ((INT64_C(1) << 32) + 2)

/* Each top has room for a power of two, a few more, and their storage. */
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
    /* A target that takes no small case has a stream of the smallest that it does. */
    budget.free_band = (int)min_of(band_of(profile_least_count(profile) * 2), BAND_COUNT - 1);
    budget.income <<= 2 * budget.free_band;
    for (int band = budget.free_band + 1; band < BAND_COUNT; band++)
        budget.balances[band] = -band_top(band - 1) / 2;
    return budget;
}

void budget_earn(Budget *budget) {
    /* Few paths begin above a third of a million keys, or far above the least size. Those bands
     * earn less. */
    for (int band = 1; band < BAND_COUNT; band++)
        if (budget->balances[band] < band_top(band))
            budget->balances[band] +=
                band <= max_of(5, budget->free_band + 2) ? budget->income : budget->income / 3;
}

int64_t budget_cost(const Budget *budget, const Case *c) {
    if (!budget->is_dry)
        return case_cost(c);
    bool within = max_of(case_length(c), 1) <= MOST_DRY_ELEMENTS / max_of(case_rows(c), 1);
    return !within ? INT64_MAX : c->segments.present ? c->segments.count * 2 : 0;
}

int64_t budget_ceiling(const Budget *budget) {
    if (budget->is_dry)
        return MOST_DRY_ELEMENTS;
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
    if (band > budget->free_band && band < BAND_COUNT)
        budget->balances[band] -= cost;
}
