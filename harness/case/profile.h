/* What a target declares, without its pointers or its name, so that it can cross processes. */
#ifndef SORTFUZZ_PROFILE_H
#define SORTFUZZ_PROFILE_H

#include "harness/case/contract.h"
#include "harness/case/sizes.h"

/* Most fields are those of sortfuzz_target. */
typedef struct Profile {
    char library[128];
    uint32_t device;
    uint32_t dtypes;
    uint32_t ops;
    uint32_t accepts;
    uint32_t needs;
    uint32_t op_lacks[OP_COUNT], op_needs[OP_COUNT]; /* where an op differs from those two */
    Sizes sizes[SIZES_COUNT];
    bool narrow_indices; /* of 4 bytes */
    bool packed_segments;
    uint32_t alignment;
    uint32_t value_sizes;
    int32_t max_rank;
    int64_t max_count;
    uint32_t scratch_alignment;
    uint32_t stresses;       /* a BIT of each that it can be put under */
    uint32_t delayed_dtypes; /* those that its marked build has, if that can delay threads */
    bool serial;
    bool can_spell;
    bool dry; /* it runs on the stand-in runtime. That sets the next two, which triage goes by: */
    bool without_values;   /* no keys are filled or compared, so size costs nothing */
    bool fails_only_alone; /* one case can mislead the next, so only a fresh process is believed */
    bool python;
    bool compiles;          /* anew for each shape */
    double compile_seconds; /* otherwise, roughly what TRANSFORM_COMPILE takes for each */
    bool compiles_layouts;  /* a kernel for each dtype and layout, whatever the sizes */
    bool has_cpu_form;      /* it can make the same call on its library's CPU */
    Contract contract;
} Profile;

static inline uint32_t profile_stresses(const Profile *profile) {
    return BIT(STRESS_NONE) | (profile->python ? 0 : profile->stresses) |
           (profile->delayed_dtypes ? BIT(STRESS_DELAYS) : 0);
}

static inline bool profile_bears(const Profile *profile, int stress) {
    return profile_stresses(profile) & BIT(stress);
}

/* Whether the first call with the case's shape takes far longer than the next. */
static inline bool case_compiles(const Case *c, const Profile *profile) {
    return profile->compiles || c->transform == TRANSFORM_COMPILE;
}

/* Whether the mutator must wait for its turn to compile the case. */
static inline bool case_compiles_slowly(const Case *c, const Profile *profile) {
    return profile->compile_seconds > 0 && c->transform == TRANSFORM_COMPILE;
}

/* Whether each run of the case takes seconds. */
bool case_is_expensive(const Case *c, const Profile *profile);

/* Fills in the defaults, and refuses a declaration that makes no sense. */
bool profile_of(const sortfuzz_target *target, Profile *profile, Error *error);

/* The features that a call of the op may use, and those that it must. */
uint32_t profile_features(const Profile *profile, int op);
uint32_t profile_needs(const Profile *profile, int op);

bool profile_limits_sizes(const Profile *profile);

/* The shortest line that leaves the op something to do with the least k. */
int64_t profile_least_length(const Profile *profile, int op);

/* The fewest lines that are allowed, and at least one. */
int64_t profile_least_lines(const Profile *profile);

/* The elements in the least case that has something to do. */
int64_t profile_least_count(const Profile *profile);

/* A BIT of each Dimension in which the case has a size that is not allowed. */
uint32_t profile_refused_sizes(const Profile *profile, const Case *c);

/* The size that a dim may have, at or else above the given one, with the others as they are. Where
 * there is none, it is the given one. */
int64_t profile_nearest_dim(const Profile *profile, const Case *c, int dim, int64_t size);

/* By their alignment, the width of an index, and the packing of segments. */
bool profile_takes_arrays(const Profile *profile, const Case *c);

/* `features` are those of case_features(), and those of the keys where they are known. */
bool profile_accepts(const Profile *profile, const Case *c, uint32_t features);

#endif
