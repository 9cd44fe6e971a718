/* What a target declares, without its pointers or its name, so that it can cross processes. */
#ifndef SORTFUZZ_PROFILE_H
#define SORTFUZZ_PROFILE_H

#include "harness/case/case.h"

/* What users expect and a library does not promise. To depart from it is a divergence. */
enum Leeway {
    LEEWAY_NAN = 1 << 0,        /* `nan_order` is only what it usually does */
    LEEWAY_NAN_END = 1 << 1,    /* and it has no usual end for them, so either will do */
    LEEWAY_SUBNORMALS = 1 << 2, /* it may take them for zeros */
    LEEWAY_KEY_BITS = 1 << 3,   /* a zero or a NaN may come out as another */
};

/* Most fields of these two are those of sortfuzz_contract and sortfuzz_target. */
typedef struct Contract {
    uint32_t nan_order;
    uint32_t terms;
    char order_source[400];
    char stability_source[400];
    char memory_source[400];
    uint32_t leeway;
    char leeway_source[400];
    uint32_t by_bits_ops;   /* these order NaNs by their sign bit, whatever the others do */
    uint32_t keys_only_ops; /* these selections give no indices */
    uint32_t stable_ops;    /* these selections take the earlier of two equal keys first */
} Contract;

static inline bool promises_stability(const Contract *contract, const Case *c) {
    if (op_selects(c->op))
        return contract->stable_ops & BIT(c->op);
    return c->stable || contract->terms & SORTFUZZ_ALWAYS_STABLE;
}

static inline bool gives_indices(const Contract *contract, int op) {
    return op_writes_indices(op) && !(contract->keys_only_ops & BIT(op));
}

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
    bool dry; /* it runs on the stand-in runtime, so no keys are filled or compared */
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

/* Fills in the defaults, and refuses a declaration that makes no sense. */
bool profile_of(const sortfuzz_target *target, Profile *profile, Error *error);

/* `features` are those of case_features(), and those of the keys where they are known. */
bool profile_accepts(const Profile *profile, const Case *c, uint32_t features);

#endif
