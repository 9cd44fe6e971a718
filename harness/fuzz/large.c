#include "harness/fuzz/large.h"

#include "harness/case/input.h"
#include "harness/fuzz/huge.h"

#include <math.h>

typedef struct Step {
    int power;
    bool each_op; /* with even keys and with skewed ones; otherwise it is one case */
    bool alone;
} Step;

/* The last two come again for as long as the run lasts. */
static const Step STEPS[] = {{19, false, false}, {22, true, false}, {24, false, false},
                             {26, false, true},  {28, false, true}, {24, true, false}};
enum { REPEATED_STEPS = 2 };

/* Small cases find most bugs, so they have the start to themselves. */
static const double FIRST_SECONDS = 0.7;

/* After a step that stops the lanes, they run this many times as long: at first, and from then on.
 */
static const double FIRST_RATIO = 2, LATER_RATIO = 15;

/* What it takes to start an executor, and the longest step that is begun. */
static const double START_SECONDS = 1, LONGEST_SECONDS = 30;

static const Step *step_of(const LargeSteps *steps) {
    size_t count = COUNT_OF(STEPS), next = steps->next;
    return &STEPS[next < count ? next : count - REPEATED_STEPS + (next - count) % REPEATED_STEPS];
}

LargeSteps large_steps_of(const CampaignConfig *config, Triage *triage, FuzzShared *fuzz) {
    const Profile *profile = &triage->runner->profile;
    bool chosen = config->runs || config->mix.count || config->stresses & ~BIT(STRESS_NONE);
    return (LargeSteps){config,
                        triage,
                        fuzz,
                        {.rng = {mix(~config->seed)}, .profile = profile},
                        .on = profile->device == SORTFUZZ_CUDA && !profile->dry && !chosen &&
                              config->feedback};
}

/* Wide keys take no other paths at such sizes, only more time, so the smallest of a few wins. */
static bool draw_one(LargeSteps *steps, int op, bool skewed, Case *chosen) {
    enum { ATTEMPTS = 60 };
    const Triage *triage = steps->triage;
    const Step *step = step_of(steps);
    Draw *draw = &steps->draw;
    int64_t size = INT64_C(1) << step->power;
    LargeCase wanted = {op, size + size / 16 + rng_magnitude(&draw->rng, size / 16),
                        step->alone ? runner_room(triage->runner) / 2 : FUZZ_ARENA_SIZE,
                        .skewed = skewed};
    int got = 0;
    for (int attempt = 0; attempt < ATTEMPTS && got < (step->alone ? 3 : 1); attempt++) {
        Case c;
        wanted.one_line = attempt < ATTEMPTS / 2 && steps->next < COUNT_OF(STEPS);
        if (draw_large(draw, &c, wanted) &&
            !finding_set_covers(triage->findings, triage->runner->file->name, &c) &&
            !fuzz_shared_is_fatal(steps->fuzz, &c) &&
            (got++ == 0 || plan_of(&c, draw->profile).size < plan_of(chosen, draw->profile).size))
            *chosen = c;
    }
    return got > 0;
}

static bool draw_any(LargeSteps *steps, Case *c) {
    Rng *rng = &steps->draw.rng;
    return draw_one(steps, rng_bit(rng, steps->draw.profile->ops), rng_percent(rng, 60), c);
}

static void post(LargeSteps *steps) {
    PostedCases *large = &steps->fuzz->large;
    bool each_op = step_of(steps)->each_op;
    for (int turn = 0; turn < (each_op ? OP_COUNT * 2 : 1); turn++) {
        Case *c = &large->cases[large->posted % COUNT_OF(large->cases)];
        if (each_op
                ? steps->draw.profile->ops & BIT(turn / 2) && draw_one(steps, turn / 2, turn % 2, c)
                : draw_any(steps, c))
            large->posted++;
    }
    steps->begun_at = now();
}

static void end_step(LargeSteps *steps, double seconds) {
    const Step *step = step_of(steps);
    steps->next++;
    steps->pace = seconds / ldexp(1, step->power);
    bool repeats = steps->next >= COUNT_OF(STEPS) - 1;
    steps->due_at = now() + (repeats       ? fmax(seconds, 1) * LATER_RATIO
                             : step->alone ? seconds * FIRST_RATIO
                                           : 0);
    steps->begun_at = 0;
}

bool large_steps_advance(LargeSteps *steps) {
    const FuzzShared *fuzz = steps->fuzz;
    if (steps->begun_at && fuzz->large.done == fuzz->large.posted)
        end_step(steps, now() - steps->begun_at);
    if (!steps->on || steps->begun_at || !fuzz->first_case || fuzz->closed ||
        now() < fmax(fuzz->first_case + FIRST_SECONDS, steps->due_at))
        return false;
    /* Much of a step's time is fixed, or goes on one core where the next has all. */
    const Step *step = step_of(steps);
    double seconds = steps->pace * ldexp(1, step->power) / 2 + (step->alone ? START_SECONDS : 0);
    double end = steps->config->side ? *steps->config->side->end : steps->config->deadline;
    /* A short run is better spent on small cases than on one that stops them all. */
    if (seconds > LONGEST_SECONDS ||
        (step->power > 22 && seconds * (step->alone ? 5 : 2) > end - now()))
        return false;
    /* Each such case is a slow compilation, during which the target's process takes no other. */
    if (steps->draw.profile->compiles && end - now() < LONGEST_SECONDS)
        return false;
    if (!step->alone)
        post(steps);
    return step->alone;
}

void large_steps_run_alone(LargeSteps *steps, Stats *stats) {
    Triage *triage = steps->triage;
    const ComparisonSide *side = steps->config->side;
    double start = now();
    Case c;
    if (!draw_any(steps, &c)) {
        end_step(steps, 0);
        return;
    }
    Bytes input = input_of(&c);
    if (side) {
        side->judge(side->owner, &(BytesList){&input, 1}, 1);
    } else {
        Trial trial;
        triage->runner->deadline = fmax(steps->config->deadline, start) + LONGEST_SECONDS;
        bool failed = triage_try(triage, input, &trial);
        triage->runner->deadline = INFINITY;
        if (failed || trial.verdict.kind == KIND_PASS) {
            steps->fuzz->lanes[0].checked++;
            fuzz_shared_count(steps->fuzz, 0, &c, case_features(&c), DISPOSITION_CHECKED);
            case_counts_add_case(&steps->fuzz->lanes[0].tried, &c, true);
        }
        if (failed)
            huge_triage(triage, input, &trial, now() - start, stats);
    }
    bytes_free(&input);
    runner_rest(triage->runner);
    end_step(steps, now() - start);
}
