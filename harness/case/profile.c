#include "harness/case/profile.h"

#include "harness/case/property.h"

static void copy_text(char *copy, size_t size, const char *text, const char *otherwise) {
    snprintf(copy, size, "%s", text ? text : otherwise);
    text_tame(copy, size);
}

/* A complement, such as ~SORTFUZZ_NAN, stands for all the others that there are. */
static bool is_within(uint32_t declared, uint32_t known) {
    return !(declared & ~known) || declared >> 31;
}

/* The field that asks for something which would never be tested, or NULL. */
static const char *overreaching_field(const sortfuzz_target *target) {
    return !is_within(target->dtypes, SORTFUZZ_ALL_DTYPES)      ? "dtypes"
           : !is_within(target->ops, SORTFUZZ_ALL_OPS)          ? "ops"
           : !is_within(target->accepts, SORTFUZZ_ALL_FEATURES) ? "accepts"
           : target->needs & ~SORTFUZZ_ALL_FEATURES             ? "needs"
           : !is_within(target->value_sizes, 4 | 8)             ? "value_sizes"
                                                                : NULL;
}

bool profile_of(const sortfuzz_target *target, Profile *profile, Error *error) {
    *profile = (Profile){
        .device = target->device,
        .dtypes = target->dtypes & SORTFUZZ_ALL_DTYPES,
        .ops = target->ops & SORTFUZZ_ALL_OPS,
        .accepts = (target->accepts | target->needs) & SORTFUZZ_ALL_FEATURES,
        .needs = target->needs,
        .value_sizes = target->value_sizes ? target->value_sizes & (4 | 8) : 4 | 8,
        .max_rank = target->max_rank > 0 ? (int32_t)min_of(target->max_rank, MAX_RANK) : MAX_RANK,
        .max_count = target->max_count > 0 ? target->max_count : MAX_EXTENT,
        .scratch_alignment =
            target->scratch_alignment ? target->scratch_alignment : USUAL_SCRATCH_ALIGNMENT,
        .stresses = stresses_of(target),
        .serial = target->serial,
        .can_spell = target->spell != NULL,
        .contract = {.nan_order = target->contract.nan_order, .terms = target->contract.terms},
    };
    const sortfuzz_contract *declared = &target->contract;
    Contract *contract = &profile->contract;
    const char *usual = "the default contract in sortfuzz/target.h";
    copy_text(profile->library, sizeof profile->library, target->library, "unnamed");
    copy_text(contract->order_source, sizeof contract->order_source, declared->order_source, usual);
    copy_text(contract->stability_source, sizeof contract->stability_source,
              declared->stability_source, usual);
    copy_text(contract->memory_source, sizeof contract->memory_source, declared->memory_source,
              usual);

    const char *unset = !target->sort                                          ? "sort"
                        : !profile->dtypes                                     ? "dtypes"
                        : !profile->ops                                        ? "ops"
                        : !profile->value_sizes                                ? "value_sizes"
                        : USUAL_SCRATCH_ALIGNMENT % profile->scratch_alignment ? "scratch_alignment"
                                                                               : NULL;
    if (unset)
        return fail(error, "its SORTFUZZ_TARGET block does not set a valid `%s`", unset);
    if (overreaching_field(target))
        return fail(
            error,
            "its `%s` has a bit that this sortfuzz/target.h does not define, and that would "
            "never be tested; remove it, or use a newer sortfuzz",
            overreaching_field(target));
    if (target->device > SORTFUZZ_CUDA || declared->nan_order > SORTFUZZ_NAN_BY_BITS ||
        declared->terms >= SORTFUZZ_MAY_REWRITE_ZERO * 2)
        return fail(error, "it declares a device or contract that needs a newer sortfuzz");
    return true;
}

bool profile_accepts(const Profile *profile, const Case *c, uint32_t features) {
    return profile->dtypes & BIT(c->dtype) && profile->ops & BIT(c->op) &&
           !(features & ~profile->accepts) && !(profile->needs & ~features) &&
           (!op_moves_values(c->op) || profile->value_sizes & c->value_size) &&
           profile_bears(profile, c->stress) && c->rank <= profile->max_rank &&
           case_count(c) <= profile->max_count;
}

bool case_is_dear(const Case *c, const Profile *profile) {
    return case_is_huge(c) && !profile->without_values;
}
