#include "harness/finding/sanitize.h"

#include "harness/case/input.h"
#include "harness/runner/tools.h"

#include <math.h>

enum { MOST_INPUTS = 400, BATCH = 50, LEAST_REDUCER_COST = 2048 };

/* Each tool's time, as a share of the fuzzing's. racecheck can take seconds over one case. */
static const double TOOL_SHARE = 0.25, LEAST_TOOL_SECONDS = 15;

Sanitizers sanitizers_open(Triage *plain) {
    return (Sanitizers){.plain = plain, .hidden = plain->findings->hidden};
}

static void pass_on_error(Sanitizers *sanitizers) {
    for (Tool tool = TOOL_MEMCHECK; tool < TOOL_COUNT; tool++)
        if (sanitizers->triages[tool].broken && !sanitizers->plain->broken) {
            sanitizers->plain->broken = true;
            sanitizers->plain->error = sanitizers->triages[tool].error;
        }
}

static Triage *triage_with(Sanitizers *sanitizers, Tool tool) {
    Triage *plain = sanitizers->plain, *triage = &sanitizers->triages[tool];
    pass_on_error(sanitizers);
    plain->findings->hidden = tool_is_sanitizer(tool) ? ~BIT(tool) : sanitizers->hidden;
    if (!tool_is_sanitizer(tool))
        return plain;
    if (!triage->runner) {
        *triage = *plain;
        triage->runner = runner_with_tool(plain->runner, tool);
    }
    return triage;
}

Triage *sanitizers_triage(Sanitizers *sanitizers, const Finding *finding) {
    Triage *plain = sanitizers->plain;
    bool own = finding && !strcmp(finding->target, plain->runner->file->name);
    Tool tool = own ? finding_tool(finding) : TOOL_NONE;
    if (tool == TOOL_MARKS && !plain->runner->file->reached_fd && !plain->broken)
        plain->broken =
            !fail(&plain->error, "finding %s needs the build with kernel coverage", finding->id);
    return triage_with(sanitizers, tool);
}

void sanitizers_close(Sanitizers *sanitizers) {
    Triage *plain = triage_with(sanitizers, TOOL_NONE);
    for (Tool tool = TOOL_MEMCHECK; tool < TOOL_COUNT; tool++) {
        if (sanitizers->triages[tool].runner)
            runner_destroy(sanitizers->triages[tool].runner);
        if (sanitizers->tried[tool] && !sanitizers->checked[tool] && !plain->broken &&
            !stop_requested())
            plain->broken =
                !fail(&plain->error, "%s checked nothing; it takes cases of up to %d elements",
                      tool_name(tool), MOST_SANITIZED_COST);
    }
}

static Finding *try_with(Sanitizers *sanitizers, Tool tool, Bytes input, Trial *trial) {
    Triage *triage = triage_with(sanitizers, tool);
    if (sanitizers->plain->broken || stop_requested())
        return NULL;
    sanitizers->tried[tool] = true;
    triage->failed_at = now();
    bool failed = triage_try(triage, input, trial);
    ++*(failed || trial->verdict.kind == KIND_PASS ? &sanitizers->checked[tool]
                                                   : &sanitizers->passed_over[tool]);
    if (!failed)
        return NULL;
    /* Each thread at fault has a report of its own, so larger variants would take too long. */
    Case c = input_case(input);
    triage->runner->most_cost = max_of(case_cost(&c) * 2, LEAST_REDUCER_COST);
    Finding *finding = triage_failure(triage, input, trial);
    triage->runner->most_cost = MOST_SANITIZED_COST;
    return finding;
}

Finding *sanitize_input(Sanitizers *sanitizers, Bytes input, Trial *trial) {
    Finding *first = NULL;
    for (Tool tool = TOOL_MEMCHECK; tool < TOOL_COUNT; tool++) {
        Trial own;
        Finding *finding = try_with(sanitizers, tool, input, &own);
        if (finding && !first) {
            first = finding;
            *trial = own;
        }
    }
    return first;
}

typedef struct Choice {
    Bytes input;
    int64_t cost;
} Choice;

static int by_cost(const void *first, const void *second) {
    const Choice *a = first, *b = second;
    return (a->cost > b->cost) - (a->cost < b->cost);
}

/* Only inputs that pass with no tool: any other is a finding already. Returns how many. */
static size_t choose(Triage *plain, const BytesList *inputs, Choice *choices) {
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        Case c = input_case(inputs->items[i]);
        if (case_cost(&c) <= MOST_SANITIZED_COST &&
            profile_accepts(&plain->runner->profile, &c, case_features(&c)))
            choices[count++] = (Choice){inputs->items[i], case_cost(&c)};
    }
    qsort(choices, count, sizeof *choices, by_cost);
    size_t wanted = (size_t)min_of((int64_t)count, MOST_INPUTS);
    for (size_t i = 0; i < wanted && !plain->broken && !stop_requested(); i++) {
        Choice choice = choices[i * count / wanted];
        Trial trial;
        if (!triage_try(plain, choice.input, &trial) && trial.verdict.kind == KIND_PASS)
            choices[kept++] = choice;
    }
    runner_rest(plain->runner);
    return kept;
}

/* A known bug in a large case would only flood the log. A new one whose triage was cut short
 * may be in any case, and each would cost another triage. */
static bool is_accounted_for(const Triage *triage, Bytes input) {
    Case c = input_case(input);
    const Finding *finding;
    for (size_t at = 0;
         (finding = finding_set_next(triage->findings, triage->runner->file->name, &at));)
        if (finding->seen &&
            (finding_covers(finding, &c) || (!finding->explained && !finding->kept)))
            return true;
    return false;
}

/* A sentinel costs more than a small case, so one serves for a whole batch. Once `limit` has
 * passed, the next case is the last, and *count is cut to those that ran. */
static bool batch_is_clean(Triage *triage, const Choice *batch, size_t *count, double limit) {
    Trial trial = {.verdict.kind = KIND_PASS};
    for (size_t i = 0; i < *count && trial.verdict.kind == KIND_PASS; i++) {
        *count = now() > limit ? i + 1 : *count;
        triage->runner->reports_late = i + 1 < *count;
        triage_try(triage, batch[i].input, &trial);
    }
    /* Reports may still be on their way. */
    if (trial.verdict.kind != KIND_PASS)
        runner_refresh(triage->runner);
    triage->runner->reports_late = false;
    return trial.verdict.kind == KIND_PASS;
}

/* Returns how many of the choices it has dealt with. */
static size_t sanitize_batch(Sanitizers *sanitizers, Tool tool, const Choice *choices, size_t count,
                             double limit) {
    Triage *triage = triage_with(sanitizers, tool);
    Choice batch[BATCH];
    size_t taken = 0, size = 0;
    for (; taken < count && size < BATCH; taken++)
        if (!is_accounted_for(triage, choices[taken].input))
            batch[size++] = choices[taken];
    bool clean = batch_is_clean(triage, batch, &size, limit);
    sanitizers->passed_over[tool] += taken - size;
    if (clean) {
        sanitizers->checked[tool] += size;
        return taken;
    }
    for (size_t i = 0; i < size; i++) {
        Trial trial;
        if (is_accounted_for(triage, batch[i].input))
            sanitizers->passed_over[tool]++;
        else
            try_with(sanitizers, tool, batch[i].input, &trial);
    }
    return taken;
}

void sanitize_corpus(Sanitizers *sanitizers, const BytesList *inputs, double fuzzed_seconds) {
    Triage *plain = sanitizers->plain;
    plain->deadline = plain->runner->deadline = INFINITY;
    Choice *choices = allocate(inputs->count, sizeof *choices);
    size_t count = choose(plain, inputs, choices);
    for (Tool tool = TOOL_MEMCHECK; tool < TOOL_COUNT && !plain->broken && !stop_requested();
         tool++) {
        Triage *triage = triage_with(sanitizers, tool);
        triage_recheck_all(triage);
        sanitizers->tried[tool] = count == 0;
        double limit = now() + fmax(fuzzed_seconds * TOOL_SHARE, LEAST_TOOL_SECONDS);
        size_t done = 0;
        while (done < count && now() < limit && !triage->broken && !stop_requested())
            done += sanitize_batch(sanitizers, tool, choices + done, count - done, limit);
        sanitizers->passed_over[tool] += count - done;
        runner_rest(triage->runner);
        pass_on_error(sanitizers);
    }
    free(choices);
}
