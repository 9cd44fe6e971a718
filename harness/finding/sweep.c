#include "harness/finding/sweep.h"

#include "harness/case/input.h"
#include "harness/engine/draw.h"
#include "harness/finding/inquiry.h"

#include <math.h>

/* Where a float stops counting exactly, and where the two 32-bit integers wrap. The first is cheap,
 * so it has more turns. */
static const int POWERS[] = {24, 31, 32, 24, 24, 24};

/* A failure is confirmed and shrunk even at the end of the run, for this many runs of its case. */
static const double TRIAGE_CASES = 12, LEAST_TRIAGE_SECONDS = 10;

/* A case may go past the end for this long beyond what its size suggests. After that it is left
 * unjudged, since its --timeout is hours. One that would need far longer is not begun. */
static const double OVERTIME_SECONDS = 30, SLOWDOWN = 4;

typedef struct Sweep {
    const Orders *orders;
    Triage *triage;
    Tally *tally;
    SweepWatcher *watcher;
    Draw draw;
    uint64_t barren; /* a bit for each power at which no case could be drawn */
    uint64_t begun;  /* likewise, for those that have had a case */
    double pace;     /* the fewest seconds that a case has taken for each unit of its cost */
    bool found;
} Sweep;

/* Mostly just past the power, which is where an index wraps. At first always. */
static int64_t size_near(Sweep *sweep, int power, bool first) {
    Rng *rng = &sweep->draw.rng;
    int64_t size = INT64_C(1) << power, most = sweep->draw.profile->max_count;
    int choice = rng_below(rng, first ? 6 : 10);
    int64_t near = choice < 2   ? size + 1
                   : choice < 6 ? size + rng_magnitude(rng, size / 64)
                   : choice < 9 ? size - choice % 2
                                : size - rng_magnitude(rng, size / 64);
    return most >= size - 1 ? min_of(near, most) : near;
}

/* Wide keys take no other paths at a huge size, only more time, so the smallest of a few wins. */
static bool choose_case(Sweep *sweep, int power, bool first, Case *chosen) {
    enum { ATTEMPTS = 2000 };
    const Triage *triage = sweep->triage;
    int wanted = power < 31 ? 1 : first ? 24 : 6, got = 0;
    int64_t size = size_near(sweep, power, first), room = prober_room(triage->prober);
    for (int attempt = 0; attempt < ATTEMPTS && got < wanted; attempt++) {
        Case c;
        if (!draw_huge(&sweep->draw, &c, size, room) ||
            ledger_covers(triage->ledger, triage->prober->file->name, &c))
            continue;
        /* A few keys far apart would always be the smallest, so a rival keeps the form. */
        if (got++ == 0 ||
            (c.rank == chosen->rank && (case_count(&c) < size) == (case_count(chosen) < size) &&
             plan_of(&c).size < plan_of(chosen).size))
            *chosen = c;
    }
    return got > 0;
}

static void triage_huge(Sweep *sweep, Bytes input, const Probe *probe, double seconds) {
    Triage *triage = sweep->triage;
    double start = triage->failed_at = now();
    triage->deadline =
        fmax(triage->deadline, start + fmax(seconds * TRIAGE_CASES, LEAST_TRIAGE_SECONDS));
    const Finding *finding = triage_failure(triage, input, probe);
    sweep->found |= finding && finding_fails(finding, triage->strict);
    sweep->tally->triage_seconds += now() - start;
}

static double seconds_for(const Sweep *sweep, const Case *c) {
    return sweep->pace * (double)case_cost(c);
}

static void run_case(Sweep *sweep, int power, const Case *c) {
    Tally *tally = sweep->tally;
    Bytes input = input_of(c);
    Probe probe;
    double start = now();
    Prober *prober = sweep->triage->prober;
    double limit = prober->deadline =
        fmax(sweep->orders->deadline, start + seconds_for(sweep, c) * SLOWDOWN) + OVERTIME_SECONDS;
    bool failed = triage_try(sweep->triage, input, &probe);
    double seconds = now() - start, pace = seconds / (double)case_cost(c);
    prober->deadline = INFINITY;
    bool cut = probe.verdict.kind == KIND_UNSUPPORTED && (now() > limit || stop_requested());
    sweep->triage->unjudged += cut;
    if (probe.verdict.kind == KIND_PASS)
        sweep->pace = sweep->pace ? fmin(sweep->pace, pace) : pace;
    scope_count(&tally->scope, c, case_features(c), fate_of(&probe.verdict));
    scope_note_excuse(&tally->scope, &probe.verdict);
    sweep->watcher(sweep->triage->desk.owner, power, c, &probe.verdict, seconds);
    tried_count(&tally->tried, c, failed || probe.verdict.kind == KIND_PASS);
    tally->unsupported += probe.verdict.kind == KIND_UNSUPPORTED;
    if (failed || probe.verdict.kind == KIND_PASS) {
        tally->checked++;
        tally->most_lines = max_of(tally->most_lines, measure_of(c, MEASURE_LINES));
    }
    if (failed)
        triage_huge(sweep, input, &probe, seconds);
    bytes_free(&input);
}

static bool has_started(const Sweep *sweep) {
    return sweep->tally->checked + sweep->tally->unsupported > 0;
}

static bool goes_on(const Sweep *sweep) {
    const Orders *orders = sweep->orders;
    const Tally *tally = sweep->tally;
    uint64_t powers = 0;
    for (size_t i = 0; i < COUNT_OF(POWERS); i++)
        powers |= UINT64_C(1) << POWERS[i];
    return sweep->barren != powers && !sweep->triage->broken && !stop_requested() &&
           (now() < orders->deadline || !has_started(sweep)) && !(orders->first && sweep->found) &&
           (!orders->runs || tally->checked + tally->unsupported < orders->runs);
}

void sweep_run(const Orders *orders, Triage *triage, Tally *tally, SweepWatcher *watcher) {
    Sweep *sweep = allocate(1, sizeof *sweep);
    *sweep = (Sweep){orders, triage, tally, watcher,
                     .draw = {.rng = {mix(orders->seed)}, .profile = &triage->prober->profile}};
    double start = now();
    triage_recheck_all(triage);
    /* A known bug may leave no other huge case to draw, and its own was checked just now. */
    const Finding *finding;
    for (size_t at = 0; (finding = ledger_next(triage->ledger, triage->prober->file->name, &at));) {
        Case c = input_case(finding->inputs.items[0]);
        if (finding->seen && case_is_huge(&c)) {
            tally->checked++;
            scope_count(&tally->scope, &c, case_features(&c), FATE_CHECKED);
        }
    }
    for (size_t turn = 0; goes_on(sweep); turn++) {
        int power = POWERS[turn % COUNT_OF(POWERS)];
        Case c;
        if (sweep->barren & UINT64_C(1) << power)
            continue;
        bool first = turn < COUNT_OF(POWERS) || !(sweep->begun & UINT64_C(1) << power);
        if (!choose_case(sweep, power, first, &c)) {
            sweep->barren |= UINT64_C(1) << power;
            watcher(triage->desk.owner, power, NULL, NULL, 0);
        } else if (now() + seconds_for(sweep, &c) / 2 < orders->deadline + OVERTIME_SECONDS) {
            sweep->begun |= UINT64_C(1) << power;
            run_case(sweep, power, &c);
        }
    }
    tally->seconds = now() - start;
    free(sweep);
}
