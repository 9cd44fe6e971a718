/* No one setting suits every race. One between warps needs a short sleep at one site, one between
 * blocks a long one, and sleeps at other sites can undo either. So each seed has its own. */
#include "harness/executor/stress/delay_plan.h"

#define PICK(dice, ...) ((const uint32_t[8]){__VA_ARGS__}[((dice) = mix(dice)) % 8])

static const uint32_t ALL = UINT32_MAX, EVERY_LAUNCH = 0x11111111;

static bool is_kept(const SiteChoice *choice, size_t site) {
    for (uint32_t i = 0; i < choice->kept_count && i < MAX_KEPT_SITES; i++)
        if (choice->kept[i] == site)
            return true;
    return false;
}

void delay_plan(DelayRow *row, size_t first, size_t count, uint64_t seed,
                const SiteChoice *choice) {
    const uint32_t warps = DELAY_WARPS * EVERY_LAUNCH, lanes = DELAY_LANES * EVERY_LAUNCH,
                   blocks = DELAY_BLOCKS * EVERY_LAUNCH;
    uint64_t dice = seed;
    row->seed = (uint32_t)(mix(~seed) >> 32);
    row->scopes = PICK(dice, warps, warps, warps, warps, lanes, lanes, blocks, DELAY_ANY_SCOPE);
    row->victims = PICK(dice, ALL, ALL, ALL, ALL / 2, ALL / 2, ALL / 4, ALL / 8, ALL / 16);
    /* If all slept at each site, they would stay in step. */
    row->chance = PICK(dice, ALL, ALL, ALL, ALL, ALL / 2, ALL / 2, ALL / 4, ALL / 16) /
                  (row->victims == ALL ? 2 : 1);
    uint32_t one_in = PICK(dice, 1, 1, 2, 4, 4, 8, 8, 16);
    uint32_t longest = PICK(dice, 1000, 2000, 2000, 4000, 4000, 8000, 16000, 60000);
    for (size_t site = first; site < first + count; site++) {
        uint64_t own = mix(dice + site);
        bool chosen = site >= choice->first && own % one_in == 0;
        row->nanoseconds[site - first] = (uint16_t)(is_kept(choice, site) ? longest
                                                    : chosen              ? longest >> (own >> 63)
                                                                          : 0);
    }
}
