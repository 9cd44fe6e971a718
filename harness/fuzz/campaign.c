#include "harness/fuzz/campaign.h"

#include "harness/case/input.h"
#include "harness/fuzz/large.h"
#include "harness/fuzz/schedule.h"
#include "harness/fuzz/workers.h"

#include <math.h>
#include <unistd.h>

static const double TICK_SECONDS = 0.02;
/* At the end, how long the lanes may go with no answer; and the same after a signal. */
static const double QUIET_SECONDS = 5, STOP_SECONDS = 2;
static const double SAVE_SECONDS = 0.5;

/* How long the lanes work towards one changed line. */
static const double GOAL_SECONDS = 0.1;
/* Between two visits to a known fatal bug, the lanes run this many times as long as a restart. */
static const double RECHECK_RATIO = 40, LEAST_RECHECK_SECONDS = 1;
/* And this many times as long as a hang held them up. */
static const double HANG_RATIO = 10;

struct Campaign {
    const CampaignConfig *config;
    Triage *triage;
    Stats *stats;
    Workers workers;
    Finding *owners[MAX_REPRODUCED_TRIGGERS];
    Reached reached; /* while some line of the diff is not */
    size_t goals;
    double next_goal;
    LargeSteps large;
    bool large_is_due; /* the lanes are stopping for it */
    uint32_t saved;    /* how far the journal is in the corpus */
    double started;
    double ready_at; /* when the saved findings had been rechecked */
    double next_save;
    double next_recheck;
    uint32_t rechecks;
    bool opened;
    bool resting; /* the comparison has ended the turn */
};

/* True if this made the file. */
static bool save_input(Campaign *campaign, Bytes input) {
    Triage *triage = campaign->triage;
    Path path = corpus_file(campaign->config->corpus_folder, input);
    if (triage->broken || path_exists(path.text))
        return false;
    triage->broken = !file_write(path.text, input.data, input.size, &triage->error);
    return !triage->broken;
}

static void take_stock(Campaign *campaign) {
    FuzzShared *fuzz = campaign->workers.fuzz;
    Stats *stats = campaign->stats;
    uint64_t counted = stats->checked + stats->unsupported;
    stats->checked = stats->inconclusive = stats->unsupported = stats->undelivered =
        stats->unstressed = stats->steered = 0;
    stats->scope = (Scope){0};
    for (const Lane *lane = fuzz->lanes; lane < fuzz->lanes + campaign->config->lanes; lane++) {
        stats->checked += lane->checked;
        stats->unstressed += lane->unstressed;
        stats->inconclusive += lane->inconclusive;
        stats->unsupported += lane->unsupported;
        stats->undelivered += lane->undelivered;
        stats->steered += lane->steered;
        scope_add(&stats->scope, &lane->scope);
        stats->most_lines = max_of(stats->most_lines, lane->most_lines);
    }
    campaign->triage->cases += stats->checked + stats->unsupported - counted;
    /* With --runs, the user has said how many of them to run. */
    stats->seeds_left = fuzz->runs ? 0 : journal_seeds_left(&fuzz->journal);
    stats->coverage = fuzz->coverage.count;
    stats->seconds = now() - campaign->started;
    history_note(&stats->history, stats->seconds, stats->coverage);
    if (fuzz->first_case)
        stats->start_seconds = fuzz->first_case - campaign->started;
    for (uint32_t i = 0; i < fuzz->reproduced_count; i++)
        campaign->owners[i]->hits += atomic_exchange(&fuzz->reproduced_triggers[i].hits, 0);
}

/* Not at every look: new inputs come fastest at the start, when the lanes most need the cores. */
static void save_corpus(Campaign *campaign) {
    Bytes input;
    for (int lane; journal_read(&campaign->workers.fuzz->journal, &campaign->saved, &input, &lane);)
        if (lane >= 0)
            save_input(campaign, input);
    corpus_import(campaign->config->corpus, campaign->workers.fuzz);
    campaign->next_save = now() + SAVE_SECONDS;
}

static void post_known_trigger(Campaign *campaign, Finding *finding) {
    FuzzShared *fuzz = campaign->workers.fuzz;
    for (int i = 0; finding->seen && i < finding->trigger_count &&
                    fuzz->reproduced_count < MAX_REPRODUCED_TRIGGERS;
         i++) {
        ReproducedTrigger *reproduced = &fuzz->reproduced_triggers[fuzz->reproduced_count];
        campaign->owners[fuzz->reproduced_count] = finding;
        reproduced->trigger = finding->triggers[i];
        reproduced->symptoms = finding_shown_symptoms(finding);
        reproduced->fatal = finding->fatal;
        reproduced->open = false;
        fuzz->reproduced_count++;
    }
}

/* Only what this run has itself reproduced is steered past. */
static void post_known_triggers(Campaign *campaign) {
    const ComparisonSide *side = campaign->config->side;
    campaign->workers.fuzz->reproduced_count = 0;
    Finding *finding;
    for (size_t at = 0; (finding = finding_set_next(campaign->triage->findings,
                                                    campaign->triage->runner->file->name, &at));)
        post_known_trigger(campaign, finding);
    for (size_t i = 0; side && i < side->shared->count; i++)
        post_known_trigger(campaign, side->shared->findings[i]);
}

/* The lanes that failed come first, then those that got no answer, then the rest. */
static size_t gather_inputs(const Workers *workers, BytesList *inputs, Trial *failure) {
    static const LaneState order[] = {LANE_FAILED, LANE_LOST, LANE_FREE};
    size_t suspects = 0;
    failure->only_marked = true;
    for (size_t i = 0; i < COUNT_OF(order); i++)
        for (int number = 0; number < workers->config->lanes; number++) {
            const Lane *lane = &workers->fuzz->lanes[number];
            if (lane->state != order[i] || !lane->input_size || !workers->engines[number].pid)
                continue;
            bytes_list_add(inputs, bytes_copy(lane->input, lane->input_size));
            suspects += order[i] != LANE_FREE;
            failure->only_marked &=
                order[i] == LANE_FREE || lane_is_marked(&workers->fuzz->setup, number);
            if (order[i] == LANE_FAILED &&
                (!failure->verdict.kind || (lane->verdict.fatal && !failure->verdict.fatal)))
                failure->verdict = lane->verdict;
        }
    return suspects;
}

/* What the lanes did not see for themselves. */
static void examine_executor(Campaign *campaign, Trial *failure) {
    Workers *workers = &campaign->workers;
    const Process *process = &workers->executor.process;
    bool told = verdict_failed(&failure->verdict);
    if (failure->verdict.kind == KIND_CUDA_ERROR)
        kernel_name(failure->verdict.where, sizeof failure->verdict.where);
    if (workers->hung && !told) {
        failure->verdict =
            (Verdict){.kind = KIND_HANG, .fatal = true, .detail = "no result in time"};
        failure->cut_short = workers->cut_short;
    } else if (!process->pid && !(told && process_was_killed(process))) {
        runner_diagnose(campaign->triage->runner, &workers->executor, failure);
        failure->killed = process_was_killed(process);
    }
    workers->stale |= failure->verdict.fatal;
}

static void handle_stop(Campaign *campaign) {
    Triage *triage = campaign->triage;
    Trial failure = {0};
    BytesList inputs = {0};
    size_t suspects = gather_inputs(&campaign->workers, &inputs, &failure);
    examine_executor(campaign, &failure);
    if (failure.verdict.kind == KIND_BROKEN) {
        triage->broken = true;
        error_set(&triage->error, "%s", failure.verdict.detail);
    } else if (verdict_failed(&failure.verdict) && inputs.count > 0) {
        /* Should we be killed during triage, the next run finds the suspects in its corpus. */
        bool made[MAX_LANES];
        for (size_t i = 0; i < suspects; i++)
            made[i] = save_input(campaign, inputs.items[i]);
        const ComparisonSide *side = campaign->config->side;
        bool judged = side && side->judge(side->owner, &inputs, suspects);
        /* The comparison has just run each alone, which is all that these two get. */
        bool unsure = failure.cut_short || failure.killed;
        if (!judged && ((side && unsure) || !triage_lanes(triage, &inputs, suspects, &failure))) {
            campaign->workers.fuzz->lanes[0].inconclusive +=
                triage->runner->profile.fails_only_alone ? suspects : 0;
            campaign->stats->kills += failure.killed;
        }
        for (size_t i = 0; i < suspects && !triage->broken && !stop_requested(); i++)
            if (made[i])
                unlink(corpus_file(campaign->config->corpus_folder, inputs.items[i]).text);
        runner_rest(triage->runner);
    }
    bytes_list_free(&inputs);
}

bool stats_wants_time(const Stats *stats, const Profile *profile, bool fixed_sizes) {
    Shortfall shortfall = shortfall_of(&stats->scope, profile);
    shortfall.few_lengths &= !fixed_sizes;
    return !shortfall_wants_declaration(&shortfall) &&
           (shortfall_wants_time(&shortfall) || stats->seeds_left);
}

static bool has_failed(const Triage *triage) {
    const Finding *finding;
    for (size_t at = 0;
         (finding = finding_set_next(triage->findings, triage->runner->file->name, &at));)
        if (finding_fails(finding, triage->strict))
            return true;
    return false;
}

static bool is_over(const Campaign *campaign) {
    const Triage *triage = campaign->triage;
    const CampaignConfig *config = campaign->config;
    if (triage->broken || stop_requested() || (config->first && has_failed(triage)))
        return true;
    uint64_t cases = campaign->stats->checked + campaign->stats->unsupported;
    bool borrows = schedule_may_borrow(cases, now() - campaign->ready_at, config->latest - now());
    return now() > config->deadline && !borrows &&
           (config->later_turn || has_failed(triage) ||
            now() > fmax(config->deadline, campaign->ready_at) + GRACE_SECONDS ||
            !stats_wants_time(campaign->stats, &triage->runner->profile, config->mix.count));
}

static bool runs_are_spent(const Campaign *campaign) {
    const FuzzShared *fuzz = campaign->workers.fuzz;
    bool spent = fuzz->runs && fuzz->started >= fuzz->runs;
    for (int lane = 0; spent && lane < campaign->config->lanes; lane++)
        spent = fuzz->lanes[lane].state == LANE_FREE;
    return spent;
}

static void resume(Campaign *campaign) {
    Triage *triage = campaign->triage;
    post_known_triggers(campaign);
    campaign->workers.fuzz->timeout = triage->runner->timeout + triage->runner->warm_up;
    if (!is_over(campaign))
        triage->broken = !workers_resume(&campaign->workers, campaign->stats, &triage->error);
}

static bool goes_on(const Campaign *campaign) {
    return !is_over(campaign) &&
           (campaign->workers.fuzz->closed_at || (!campaign->resting && !runs_are_spent(campaign)));
}

/* Whether each case in flight lies in the trigger of a hang that this run has reproduced. */
static bool only_known_hangs_are_left(Campaign *campaign) {
    FuzzShared *fuzz = campaign->workers.fuzz;
    for (Lane *lane = fuzz->lanes; lane < fuzz->lanes + campaign->config->lanes; lane++) {
        Case c =
            lane->deadline > 0 ? input_case((Bytes){lane->input, lane->input_size}) : CASE_DEFAULTS;
        if (lane->deadline > 0 &&
            !fuzz_shared_reproduced_trigger(fuzz, &c, symptom_of(KIND_HANG, RULE_NONE)))
            return false;
    }
    return true;
}

static void stop_waiting_if_due(Campaign *campaign) {
    bool known = only_known_hangs_are_left(campaign);
    workers_cut_short(&campaign->workers,
                      stop_requested() ? STOP_SECONDS
                      : known          ? 0
                                       : QUIET_SECONDS,
                      known || stop_requested());
}

/* Each case in flight is judged, unless the run has already failed and is to stop at that. */
static void wind_up(Campaign *campaign) {
    FuzzShared *fuzz = campaign->workers.fuzz;
    Triage *triage = campaign->triage;
    if (triage->broken || (fuzz->closed && !fuzz->closed_at) ||
        (campaign->config->first && has_failed(triage)))
        return;
    fuzz_shared_close(fuzz);
    for (uint32_t doorbell = fuzz->doorbell; !workers_watch(&campaign->workers);
         doorbell = fuzz->doorbell) {
        stop_waiting_if_due(campaign);
        word_wait(&fuzz->doorbell, doorbell, TICK_SECONDS / 10);
    }
    triage->failed_at = fuzz->closed_at;
    handle_stop(campaign);
}

static double least_recheck(const Campaign *campaign) {
    return campaign->config->side ? TICK_SECONDS : LEAST_RECHECK_SECONDS;
}

static double longest_wait(const Workers *workers) {
    double longest = 0;
    for (const Lane *lane = workers->fuzz->lanes;
         lane < workers->fuzz->lanes + workers->config->lanes; lane++)
        longest = fmax(longest, lane->state == LANE_LOST ? now() - lane->sent_at : 0);
    return longest;
}

static void triage_and_resume(Campaign *campaign) {
    double closed_at = campaign->triage->failed_at =
        atomic_exchange(&campaign->workers.fuzz->closed_at, 0);
    double held = campaign->workers.hung ? longest_wait(&campaign->workers) : 0;
    handle_stop(campaign);
    if (campaign->resting)
        return;
    double paused = now();
    if (campaign->large_is_due && !is_over(campaign))
        large_steps_run_alone(&campaign->large, campaign->stats);
    campaign->large_is_due = false;
    double triaged = now();
    closed_at += triaged - paused;
    resume(campaign);
    campaign->stats->triage_seconds += now() - closed_at;
    double pause = (now() - triaged) * RECHECK_RATIO;
    /* A break may hide in a fatal bug's trigger, so a comparison gives those half its time. */
    if (campaign->config->side)
        pause = fmin(pause, now() - closed_at);
    else
        pause = fmax(pause, held * HANG_RATIO);
    campaign->next_recheck = now() + fmax(pause, least_recheck(campaign));
}

static void post_goal(Campaign *campaign) {
    if (!campaign->reached.counts || now() < campaign->next_goal)
        return;
    double start = now();
    KernelLines lines = kernel_lines_of(&campaign->reached.table, campaign->reached.counts);
    Goal goal = campaign->workers.fuzz->goal =
        goal_of(&lines, campaign->config->diff, campaign->goals++);
    free(lines.items);
    campaign->next_goal = goal.is_set ? now() + fmax(GOAL_SECONDS, (now() - start) * 20) : INFINITY;
}

static void supervise(Campaign *campaign) {
    FuzzShared *fuzz = campaign->workers.fuzz;
    const ComparisonSide *side = campaign->config->side;
    while (goes_on(campaign)) {
        if (side && !campaign->resting && (campaign->resting = side->ends_turn(side->owner)))
            fuzz_shared_close(fuzz);
        if (side && campaign->resting && now() > *side->end)
            stop_waiting_if_due(campaign);
        post_goal(campaign);
        if (large_steps_advance(&campaign->large)) {
            campaign->large_is_due = true;
            fuzz_shared_close(fuzz);
        }
        uint32_t doorbell = fuzz->doorbell;
        bool stopped = workers_watch(&campaign->workers);
        take_stock(campaign);
        if (stopped || now() > campaign->next_save)
            save_corpus(campaign);
        campaign->config->progress(campaign->triage->observer.owner, campaign->stats);
        if (stopped) {
            triage_and_resume(campaign);
        } else if (now() > campaign->next_recheck && fuzz->reproduced_count) {
            fuzz->reproduced_triggers[campaign->rechecks++ % fuzz->reproduced_count].open = true;
            campaign->next_recheck = now() + least_recheck(campaign);
        } else {
            word_wait(&fuzz->doorbell, doorbell, fuzz->closed ? TICK_SECONDS / 10 : TICK_SECONDS);
        }
    }
}

/* An engine takes no input this long, so each is run alone. */
static void run_long_seeds(const CampaignConfig *config, Triage *triage) {
    for (const Bytes *seed = config->seeds->items;
         seed < config->seeds->items + config->seeds->count && !triage->broken; seed++) {
        Trial trial;
        triage->failed_at = now();
        if (seed->size <= MAX_ENGINE_INPUT)
            continue;
        if (config->side)
            config->side->judge(config->side->owner, &(BytesList){(Bytes *)seed, 1}, 1);
        else if (triage_try(triage, *seed, &trial))
            triage_failure(triage, *seed, &trial);
    }
}

void campaign_start_ahead(const CampaignConfig *config, Triage *triage) {
    Error ignored; /* The campaign meets it again. */
    if (executors_take_turns())
        return;
    if (!workers_launch(config->started_ahead, config, triage->runner, &ignored))
        executor_destroy(config->started_ahead);
    else if (!config->later_turn &&
             finding_set_next(triage->findings, triage->runner->file->name, &(size_t){0}))
        runner_start_ahead(triage->runner);
}

Campaign *campaign_open(const CampaignConfig *config, Triage *triage, Stats *stats) {
    Campaign *campaign = allocate(1, sizeof *campaign);
    *campaign = (Campaign){config, triage, stats, .started = now()};
    campaign->opened = workers_start(&campaign->workers, config, triage->runner, &triage->error);
    if (campaign->opened && config->diff)
        campaign->opened = reached_open(&campaign->reached, triage->runner->file, &triage->error);
    triage->broken = !campaign->opened;
    if (campaign->opened) {
        campaign->saved = campaign->workers.fuzz->journal.seeds_end;
        corpus_begin(config->corpus, campaign->workers.fuzz);
        campaign->large = large_steps_of(config, triage, campaign->workers.fuzz);
        if (!config->side)
            triage_recheck_all(triage);
        if (!config->later_turn)
            run_long_seeds(config, triage);
        runner_rest(triage->runner);
        campaign->ready_at = now();
    }
    return campaign;
}

bool campaign_turn(Campaign *campaign) {
    if (!campaign->opened)
        return false;
    campaign->resting = false;
    resume(campaign);
    campaign->next_save = now() + SAVE_SECONDS;
    campaign->next_recheck = now() + least_recheck(campaign);
    supervise(campaign);
    return campaign->resting && !is_over(campaign) && !runs_are_spent(campaign);
}

void campaign_close(Campaign *campaign) {
    if (campaign->opened) {
        wind_up(campaign);
        save_corpus(campaign);
        take_stock(campaign);
        for (int lane = 0; lane < campaign->config->lanes; lane++)
            case_counts_add(&campaign->stats->tried, &campaign->workers.fuzz->lanes[lane].tried);
        corpus_distil(campaign->config->corpus, campaign->workers.fuzz);
    }
    Runner *runner = campaign->triage->runner;
    if (campaign->workers.executor.device[0])
        memcpy(runner->device, campaign->workers.executor.device, sizeof runner->device);
    workers_stop(&campaign->workers);
    reached_close(&campaign->reached);
    free(campaign);
}

void campaign_run(const CampaignConfig *config, Triage *triage, Stats *stats) {
    Campaign *campaign = campaign_open(config, triage, stats);
    campaign_turn(campaign);
    campaign_close(campaign);
}
