/* What a target declares, without its pointers or its name, so that it can cross processes. */
#ifndef SORTFUZZ_PROFILE_H
#define SORTFUZZ_PROFILE_H

#include "harness/case/contract.h"

/* Most fields are those of sortfuzz_target. */
typedef struct Profile {
    char library[128];
    uint32_t device;
    uint32_t dtypes;
    uint32_t ops;
    uint32_t accepts;
    uint32_t needs;
    uint32_t value_sizes;
    int32_t max_rank;
    int64_t max_count;
    uint32_t scratch_alignment;
    uint32_t stresses; /* a BIT of each that it can be put under */
    bool serial;
    bool can_spell;
    bool dry; /* it runs on the stand-in runtime. That sets the next two, which triage goes by: */
    bool without_values;   /* no keys are filled or compared, so size costs nothing */
    bool fails_only_alone; /* one case can mislead the next, so only a fresh process is believed */
    bool python;
    bool compiles; /* anew for each shape */
    bool has_twin; /* it can make the same call on its library's CPU */
    Contract contract;
} Profile;

static inline uint32_t profile_stresses(const Profile *profile) {
    return BIT(STRESS_NONE) | (profile->python ? 0 : profile->stresses);
}

static inline bool profile_bears(const Profile *profile, int stress) {
    return profile_stresses(profile) & BIT(stress);
}

/* Whether each run of the case takes seconds. */
bool case_is_dear(const Case *c, const Profile *profile);

/* Fills in the defaults, and refuses a declaration that makes no sense. */
bool profile_of(const sortfuzz_target *target, Profile *profile, Error *error);

/* `features` are those of case_features(), and those of the keys where they are known. */
bool profile_accepts(const Profile *profile, const Case *c, uint32_t features);

#endif
