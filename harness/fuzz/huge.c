#include "harness/fuzz/huge.h"

#include "harness/case/input.h"
#include "harness/generate/draw.h"
#include "harness/reduce/reducer.h"

#include <math.h>

/* Where a float stops counting exactly, and where the two 32-bit integers wrap. The first is cheap,
 * so it has more turns. */
static const int POWERS[] = {24, 31, 32, 24, 24, 24};

/* A failure is confirmed and shrunk even at the end of the run, for this many runs of its case. */
static const double TRIAGE_CASES = 12, LEAST_TRIAGE_SECONDS = 10;

/* A case may go past the end for this long beyond what its size suggests. After that it is left
 * unjudged, since its --timeout is hours. One that would need far longer is not begun. */
static const double OVERTIME_SECONDS = 30, SLOWDOWN = 4;

typedef struct HugeRun {
    const CampaignConfig *config;
    Triage *triage;
    Stats *stats;
    HugeObserver *watcher;
    Draw draw;
    uint64_t barren; /* a bit for each power at which no case could be drawn */
    uint64_t begun;  /* likewise, for those that have had a case */
    double pace;     /* the fewest seconds that a case has taken for each unit of its cost */
    bool found;
} HugeRun;

/* Mostly just past the power, which is where an index wraps. At first always. */
static int64_t size_near(HugeRun *huge, int power, bool first) {
    Rng *rng = &huge->draw.rng;
    int64_t size = INT64_C(1) << power, most = huge->draw.profile->max_count;
    int choice = rng_below(rng, first ? 6 : 10);
    int64_t near = choice < 2   ? size + 1
                   : choice < 6 ? size + rng_magnitude(rng, size / 64)
                   : choice < 9 ? size - choice % 2
                                : size - rng_magnitude(rng, size / 64);
    return most >= size - 1 ? min_of(near, most) : near;
}

/* Wide keys take no other paths at a huge size, only more time, so the smallest of a few wins. */
static bool choose_case(HugeRun *huge, int power, bool first, Case *chosen) {
    enum { ATTEMPTS = 2000 };
    const Triage *triage = huge->triage;
    int wanted = power < 31 ? 1 : first ? 24 : 6, got = 0;
    int64_t size = size_near(huge, power, first), room = runner_room(triage->runner);
    for (int attempt = 0; attempt < ATTEMPTS && got < wanted; attempt++) {
        Case c;
        if (!draw_huge(&huge->draw, &c, size, room) ||
            finding_set_covers(triage->findings, triage->runner->file->name, &c))
            continue;
        /* A few keys far apart would always be the smallest, so a rival keeps the form. */
        if (got++ == 0 ||
            (c.rank == chosen->rank && (case_count(&c) < size) == (case_count(chosen) < size) &&
             plan_of(&c, huge->draw.profile).size < plan_of(chosen, huge->draw.profile).size))
            *chosen = c;
    }
    return got > 0;
}

bool huge_triage(Triage *triage, Bytes input, const Trial *trial, double seconds, Stats *stats) {
    double start = triage->failed_at = now();
    triage->deadline =
        fmax(triage->deadline, start + fmax(seconds * TRIAGE_CASES, LEAST_TRIAGE_SECONDS));
    const Finding *finding = triage_failure(triage, input, trial);
    stats->triage_seconds += now() - start;
    return finding && finding_fails(finding, triage->strict);
}

static double seconds_for(const HugeRun *huge, const Case *c) {
    return huge->pace * (double)case_cost(c);
}

static void run_case(HugeRun *huge, int power, const Case *c) {
    Stats *stats = huge->stats;
    Bytes input = input_of(c);
    Trial trial;
    double start = now();
    Runner *runner = huge->triage->runner;
    double limit = runner->deadline =
        fmax(huge->config->deadline, start + seconds_for(huge, c) * SLOWDOWN) + OVERTIME_SECONDS;
    bool failed = triage_try(huge->triage, input, &trial);
    double seconds = now() - start, pace = seconds / (double)case_cost(c);
    runner->deadline = INFINITY;
    bool cut = trial.verdict.kind == KIND_UNSUPPORTED && (now() > limit || stop_requested());
    huge->triage->unjudged += cut;
    if (trial.verdict.kind == KIND_PASS)
        huge->pace = huge->pace ? fmin(huge->pace, pace) : pace;
    scope_count(&stats->scope, c, case_features(c), disposition_of(&trial.verdict));
    scope_note_excuse(&stats->scope, &trial.verdict);
    huge->watcher(huge->triage->observer.owner, power, c, &trial.verdict, seconds);
    case_counts_add_case(&stats->tried, c, failed || trial.verdict.kind == KIND_PASS);
    stats->unsupported += trial.verdict.kind == KIND_UNSUPPORTED;
    if (failed || trial.verdict.kind == KIND_PASS) {
        stats->checked++;
        stats->most_lines = max_of(stats->most_lines, measure_of(c, MEASURE_LINES));
    }
    if (failed)
        huge->found |= huge_triage(huge->triage, input, &trial, seconds, stats);
    bytes_free(&input);
}

static bool has_started(const HugeRun *huge) {
    return huge->stats->checked + huge->stats->unsupported > 0;
}

static bool goes_on(const HugeRun *huge) {
    const CampaignConfig *config = huge->config;
    const Stats *stats = huge->stats;
    uint64_t powers = 0;
    for (size_t i = 0; i < COUNT_OF(POWERS); i++)
        powers |= UINT64_C(1) << POWERS[i];
    return huge->barren != powers && !huge->triage->broken && !stop_requested() &&
           (now() < config->deadline || !has_started(huge)) && !(config->first && huge->found) &&
           (!config->runs || stats->checked + stats->unsupported < config->runs);
}

void huge_run(const CampaignConfig *config, Triage *triage, Stats *stats, HugeObserver *watcher) {
    HugeRun *huge = allocate(1, sizeof *huge);
    *huge = (HugeRun){config, triage, stats, watcher,
                      .draw = {.rng = {mix(config->seed)}, .profile = &triage->runner->profile}};
    double start = now();
    triage_recheck_all(triage);
    /* A known bug may leave no other huge case to draw, and its own was checked just now. */
    const Finding *finding;
    for (size_t at = 0;
         (finding = finding_set_next(triage->findings, triage->runner->file->name, &at));) {
        Case c = input_case(finding->inputs.items[0]);
        if (finding->seen && case_is_huge(&c)) {
            stats->checked++;
            scope_count(&stats->scope, &c, case_features(&c), DISPOSITION_CHECKED);
        }
    }
    for (size_t turn = 0; goes_on(huge); turn++) {
        int power = POWERS[turn % COUNT_OF(POWERS)];
        Case c;
        if (huge->barren & UINT64_C(1) << power)
            continue;
        bool first = turn < COUNT_OF(POWERS) || !(huge->begun & UINT64_C(1) << power);
        if (!choose_case(huge, power, first, &c)) {
            huge->barren |= UINT64_C(1) << power;
            watcher(triage->observer.owner, power, NULL, NULL, 0);
        } else if (now() + seconds_for(huge, &c) / 2 < config->deadline + OVERTIME_SECONDS) {
            huge->begun |= UINT64_C(1) << power;
            run_case(huge, power, &c);
        }
    }
    stats->seconds = now() - start;
    free(huge);
}
