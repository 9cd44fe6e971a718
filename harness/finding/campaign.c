#include "harness/finding/campaign.h"

#include "harness/case/input.h"
#include "harness/finding/crew.h"

#include <math.h>
#include <unistd.h>

static const double TICK_SECONDS = 0.02;
/* At the end, how long the lanes may go with no answer; and the same after a signal. */
static const double QUIET_SECONDS = 5, STOP_SECONDS = 2;
static const double SAVE_SECONDS = 0.5;
/* Between two visits to a known fatal bug, the lanes run this many times as long as a restart. */
static const double RECHECK_RATIO = 40, LEAST_RECHECK_SECONDS = 1;
/* And this many times as long as a hang held them up. */
static const double HANG_RATIO = 10;

struct Campaign {
    const Orders *orders;
    Triage *triage;
    Tally *tally;
    Crew crew;
    Finding *owners[MAX_HAZARDS];
    uint32_t saved; /* how far the journal is in the corpus */
    double started;
    double ready_at; /* when the saved findings had been rechecked */
    double next_save;
    double next_recheck;
    uint32_t rechecks;
    bool opened;
    bool resting; /* the referee has ended the turn */
};

/* True if this made the file. */
static bool save_input(Campaign *campaign, Bytes input) {
    Triage *triage = campaign->triage;
    Path path = corpus_file(campaign->orders->corpus, input);
    if (triage->broken || path_exists(path.text))
        return false;
    triage->broken = !file_write(path.text, input.data, input.size, &triage->error);
    return !triage->broken;
}

static void take_stock(Campaign *campaign) {
    Board *board = campaign->crew.board;
    Tally *tally = campaign->tally;
    uint64_t counted = tally->checked + tally->unsupported;
    tally->checked = tally->inconclusive = tally->unsupported = tally->undelivered =
        tally->unstressed = tally->steered = 0;
    tally->scope = (Scope){0};
    for (const Lane *lane = board->lanes; lane < board->lanes + campaign->orders->lanes; lane++) {
        tally->checked += lane->checked;
        tally->unstressed += lane->unstressed;
        tally->inconclusive += lane->inconclusive;
        tally->unsupported += lane->unsupported;
        tally->undelivered += lane->undelivered;
        tally->steered += lane->steered;
        scope_add(&tally->scope, &lane->scope);
        tally->most_lines = max_of(tally->most_lines, lane->most_lines);
    }
    campaign->triage->cases += tally->checked + tally->unsupported - counted;
    /* With --runs, the user has said how many of them to run. */
    tally->seeds_left = board->runs ? 0 : journal_seeds_left(&board->journal);
    tally->coverage = board->atlas.count;
    tally->seconds = now() - campaign->started;
    history_note(&tally->history, tally->seconds, tally->coverage);
    if (board->first_case)
        tally->start_seconds = board->first_case - campaign->started;
    for (uint32_t i = 0; i < board->hazard_count; i++)
        campaign->owners[i]->hits += atomic_exchange(&board->hazards[i].hits, 0);
}

/* Not at every look: new inputs come fastest at the start, when the lanes most need the cores. */
static void save_corpus(Campaign *campaign) {
    Bytes input;
    for (int lane; journal_read(&campaign->crew.board->journal, &campaign->saved, &input, &lane);)
        if (lane >= 0)
            save_input(campaign, input);
    curator_import(campaign->orders->curator, campaign->crew.board);
    campaign->next_save = now() + SAVE_SECONDS;
}

static void post_hazard(Campaign *campaign, Finding *finding) {
    Board *board = campaign->crew.board;
    for (int i = 0;
         finding->seen && i < finding->trigger_count && board->hazard_count < MAX_HAZARDS; i++) {
        Hazard *hazard = &board->hazards[board->hazard_count];
        campaign->owners[board->hazard_count] = finding;
        hazard->trigger = finding->triggers[i];
        hazard->symptoms = finding_shown_symptoms(finding);
        hazard->fatal = finding->fatal;
        hazard->open = false;
        board->hazard_count++;
    }
}

/* Only what this run has itself reproduced is steered past. */
static void post_hazards(Campaign *campaign) {
    const Referee *referee = campaign->orders->referee;
    campaign->crew.board->hazard_count = 0;
    Finding *finding;
    for (size_t at = 0; (finding = ledger_next(campaign->triage->ledger,
                                               campaign->triage->prober->file->name, &at));)
        post_hazard(campaign, finding);
    for (size_t i = 0; referee && i < referee->shared->count; i++)
        post_hazard(campaign, referee->shared->findings[i]);
}

/* The lanes that failed come first, then those that got no answer, then the rest. */
static size_t gather_inputs(const Crew *crew, BytesList *inputs, Probe *failure) {
    static const LaneState order[] = {LANE_FAILED, LANE_LOST, LANE_FREE};
    size_t suspects = 0;
    failure->only_marked = true;
    for (size_t i = 0; i < COUNT_OF(order); i++)
        for (int number = 0; number < crew->orders->lanes; number++) {
            const Lane *lane = &crew->board->lanes[number];
            if (lane->state != order[i] || !lane->input_size || !crew->engines[number].pid)
                continue;
            bytes_list_add(inputs, bytes_copy(lane->input, lane->input_size));
            suspects += order[i] != LANE_FREE;
            failure->only_marked &=
                order[i] == LANE_FREE || lane_is_marked(&crew->board->setup, number);
            if (order[i] == LANE_FAILED &&
                (!failure->verdict.kind || (lane->verdict.fatal && !failure->verdict.fatal)))
                failure->verdict = lane->verdict;
        }
    return suspects;
}

/* What the lanes did not see for themselves. */
static void examine_executor(Campaign *campaign, Probe *failure) {
    Crew *crew = &campaign->crew;
    const Process *process = &crew->executor.process;
    bool told = verdict_failed(&failure->verdict);
    if (failure->verdict.kind == KIND_CUDA_ERROR)
        kernel_name(failure->verdict.where, sizeof failure->verdict.where);
    if (crew->hung && !told) {
        failure->verdict =
            (Verdict){.kind = KIND_HANG, .fatal = true, .detail = "no answer in time"};
        failure->impatient = crew->impatient;
    } else if (!process->pid && !(told && process_was_killed(process))) {
        prober_inquest(campaign->triage->prober, &crew->executor, failure);
        failure->killed = process_was_killed(process);
    }
    crew->stale |= failure->verdict.fatal;
}

static void handle_stop(Campaign *campaign) {
    Triage *triage = campaign->triage;
    Probe failure = {0};
    BytesList inputs = {0};
    size_t suspects = gather_inputs(&campaign->crew, &inputs, &failure);
    examine_executor(campaign, &failure);
    if (failure.verdict.kind == KIND_BROKEN) {
        triage->broken = true;
        error_set(&triage->error, "%s", failure.verdict.detail);
    } else if (verdict_failed(&failure.verdict) && inputs.count > 0) {
        /* Should we be killed during triage, the next run finds the suspects in its corpus. */
        bool made[MAX_LANES];
        for (size_t i = 0; i < suspects; i++)
            made[i] = save_input(campaign, inputs.items[i]);
        const Referee *referee = campaign->orders->referee;
        bool judged = referee && referee->judge(referee->owner, &inputs, suspects);
        /* The referee has just run each alone, which is all that these two get. */
        bool unsure = failure.impatient || failure.killed;
        if (!judged &&
            ((referee && unsure) || !triage_lanes(triage, &inputs, suspects, &failure))) {
            campaign->crew.board->lanes[0].inconclusive +=
                triage->prober->profile.dry ? suspects : 0;
            campaign->tally->kills += failure.killed;
        }
        for (size_t i = 0; i < suspects && !triage->broken && !stop_requested(); i++)
            if (made[i])
                unlink(corpus_file(campaign->orders->corpus, inputs.items[i]).text);
        prober_rest(triage->prober);
    }
    bytes_list_free(&inputs);
}

bool tally_wants_time(const Tally *tally, const Profile *profile, bool fixed_sizes) {
    Shortfall shortfall = shortfall_of(&tally->scope, profile);
    shortfall.few_lengths &= !fixed_sizes;
    return !shortfall_wants_declaration(&shortfall) &&
           (shortfall_wants_time(&shortfall) || tally->seeds_left);
}

static bool has_failed(const Triage *triage) {
    const Finding *finding;
    for (size_t at = 0; (finding = ledger_next(triage->ledger, triage->prober->file->name, &at));)
        if (finding_fails(finding, triage->strict))
            return true;
    return false;
}

static bool is_over(const Campaign *campaign) {
    const Triage *triage = campaign->triage;
    const Orders *orders = campaign->orders;
    if (triage->broken || stop_requested() || (orders->first && has_failed(triage)))
        return true;
    return now() > orders->deadline &&
           (orders->later_turn || has_failed(triage) ||
            now() > fmax(orders->deadline, campaign->ready_at) + GRACE_SECONDS ||
            !tally_wants_time(campaign->tally, &triage->prober->profile, orders->mix.count));
}

static bool runs_are_spent(const Campaign *campaign) {
    const Board *board = campaign->crew.board;
    bool spent = board->runs && board->started >= board->runs;
    for (int lane = 0; spent && lane < campaign->orders->lanes; lane++)
        spent = board->lanes[lane].state == LANE_FREE;
    return spent;
}

static void resume(Campaign *campaign) {
    Triage *triage = campaign->triage;
    post_hazards(campaign);
    if (!is_over(campaign))
        triage->broken = !crew_resume(&campaign->crew, campaign->tally, &triage->error);
}

static bool goes_on(const Campaign *campaign) {
    return !is_over(campaign) &&
           (campaign->crew.board->closed_at || (!campaign->resting && !runs_are_spent(campaign)));
}

/* Whether each case in flight lies in the trigger of a hang that this run has reproduced. */
static bool only_known_hangs_are_left(Campaign *campaign) {
    Board *board = campaign->crew.board;
    for (Lane *lane = board->lanes; lane < board->lanes + campaign->orders->lanes; lane++) {
        Case c =
            lane->deadline > 0 ? input_case((Bytes){lane->input, lane->input_size}) : CASE_DEFAULTS;
        if (lane->deadline > 0 && !board_hazard(board, &c, symptom_of(KIND_HANG, RULE_NONE)))
            return false;
    }
    return true;
}

static void stop_waiting_if_due(Campaign *campaign) {
    bool known = only_known_hangs_are_left(campaign);
    crew_cut_short(&campaign->crew,
                   stop_requested() ? STOP_SECONDS
                   : known          ? 0
                                    : QUIET_SECONDS,
                   known || stop_requested());
}

/* Each case in flight is judged, unless the run has already failed and is to stop at that. */
static void wind_up(Campaign *campaign) {
    Board *board = campaign->crew.board;
    Triage *triage = campaign->triage;
    if (triage->broken || (board->closed && !board->closed_at) ||
        (campaign->orders->first && has_failed(triage)))
        return;
    board_close(board);
    for (uint32_t bell = board->bell; !crew_watch(&campaign->crew); bell = board->bell) {
        stop_waiting_if_due(campaign);
        word_wait(&board->bell, bell, TICK_SECONDS / 10);
    }
    triage->failed_at = board->closed_at;
    handle_stop(campaign);
}

static double least_recheck(const Campaign *campaign) {
    return campaign->orders->referee ? TICK_SECONDS : LEAST_RECHECK_SECONDS;
}

static double longest_wait(const Crew *crew) {
    double longest = 0;
    for (const Lane *lane = crew->board->lanes; lane < crew->board->lanes + crew->orders->lanes;
         lane++)
        longest = fmax(longest, lane->state == LANE_LOST ? now() - lane->sent_at : 0);
    return longest;
}

static void triage_and_resume(Campaign *campaign) {
    double closed_at = campaign->triage->failed_at =
        atomic_exchange(&campaign->crew.board->closed_at, 0);
    double held = campaign->crew.hung ? longest_wait(&campaign->crew) : 0;
    handle_stop(campaign);
    if (campaign->resting)
        return;
    double triaged = now();
    resume(campaign);
    campaign->tally->triage_seconds += now() - closed_at;
    double pause = (now() - triaged) * RECHECK_RATIO;
    /* A break may hide in a fatal bug's trigger, so a comparison gives those half its time. */
    if (campaign->orders->referee)
        pause = fmin(pause, now() - closed_at);
    else
        pause = fmax(pause, held * HANG_RATIO);
    campaign->next_recheck = now() + fmax(pause, least_recheck(campaign));
}

static void supervise(Campaign *campaign) {
    Board *board = campaign->crew.board;
    const Referee *referee = campaign->orders->referee;
    while (goes_on(campaign)) {
        if (referee && !campaign->resting &&
            (campaign->resting = referee->ends_turn(referee->owner)))
            board_close(board);
        if (referee && campaign->resting && now() > *referee->end)
            stop_waiting_if_due(campaign);
        uint32_t bell = board->bell;
        bool stopped = crew_watch(&campaign->crew);
        take_stock(campaign);
        if (stopped || now() > campaign->next_save)
            save_corpus(campaign);
        campaign->orders->progress(campaign->triage->desk.owner, campaign->tally);
        if (stopped) {
            triage_and_resume(campaign);
        } else if (now() > campaign->next_recheck && board->hazard_count) {
            board->hazards[campaign->rechecks++ % board->hazard_count].open = true;
            campaign->next_recheck = now() + least_recheck(campaign);
        } else {
            word_wait(&board->bell, bell, board->closed ? TICK_SECONDS / 10 : TICK_SECONDS);
        }
    }
}

/* An engine takes no input this long, so each is run alone. */
static void run_long_seeds(const Orders *orders, Triage *triage) {
    for (const Bytes *seed = orders->seeds->items;
         seed < orders->seeds->items + orders->seeds->count && !triage->broken; seed++) {
        Probe probe;
        triage->failed_at = now();
        if (seed->size <= MAX_ENGINE_INPUT)
            continue;
        if (orders->referee)
            orders->referee->judge(orders->referee->owner, &(BytesList){(Bytes *)seed, 1}, 1);
        else if (triage_try(triage, *seed, &probe))
            triage_failure(triage, *seed, &probe);
    }
}

Campaign *campaign_open(const Orders *orders, Triage *triage, Tally *tally) {
    Campaign *campaign = allocate(1, sizeof *campaign);
    *campaign = (Campaign){orders, triage, tally, .started = now()};
    campaign->opened = crew_start(&campaign->crew, orders, triage->prober, &triage->error);
    triage->broken = !campaign->opened;
    if (campaign->opened) {
        campaign->saved = campaign->crew.board->journal.seeds_end;
        curator_begin(orders->curator, campaign->crew.board);
        if (!orders->referee)
            triage_recheck_all(triage);
        if (!orders->later_turn)
            run_long_seeds(orders, triage);
        prober_rest(triage->prober);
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
        for (int lane = 0; lane < campaign->orders->lanes; lane++)
            tried_add(&campaign->tally->tried, &campaign->crew.board->lanes[lane].tried);
        curator_distil(campaign->orders->curator, campaign->crew.board);
    }
    Prober *prober = campaign->triage->prober;
    if (campaign->crew.executor.device[0])
        memcpy(prober->device, campaign->crew.executor.device, sizeof prober->device);
    crew_stop(&campaign->crew);
    free(campaign);
}

void campaign_run(const Orders *orders, Triage *triage, Tally *tally) {
    Campaign *campaign = campaign_open(orders, triage, tally);
    campaign_turn(campaign);
    campaign_close(campaign);
}
