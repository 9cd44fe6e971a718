#include "harness/finding/sanitize.h"

#include "harness/case/input.h"
#include "harness/finding/tooled.h"

#include <math.h>

enum { MOST_INPUTS = 400, BATCH = 50, LEAST_INQUIRY_COST = 2048 };

/* Each tool's time, as a share of the fuzzing's. racecheck can take seconds over one case. */
static const double TOOL_SHARE = 0.25, LEAST_TOOL_SECONDS = 15;

Sanitizers sanitizers_open(Triage *plain) {
    return (Sanitizers){.plain = plain, .hidden = plain->ledger->hidden};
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
    plain->ledger->hidden = tool_is_sanitizer(tool) ? ~BIT(tool) : sanitizers->hidden;
    if (!tool_is_sanitizer(tool))
        return plain;
    if (!triage->prober) {
        *triage = *plain;
        triage->prober = prober_with_tool(plain->prober, tool);
    }
    return triage;
}

Triage *sanitizers_triage(Sanitizers *sanitizers, const Finding *finding) {
    Triage *plain = sanitizers->plain;
    bool own = finding && !strcmp(finding->target, plain->prober->file->name);
    Tool tool = own ? finding_tool(finding) : TOOL_NONE;
    if (tool == TOOL_MARKS && !plain->prober->file->reached_fd && !plain->broken)
        plain->broken = !fail(&plain->error, "finding %s needs its marked build", finding->id);
    return triage_with(sanitizers, tool);
}

void sanitizers_close(Sanitizers *sanitizers) {
    Triage *plain = triage_with(sanitizers, TOOL_NONE);
    for (Tool tool = TOOL_MEMCHECK; tool < TOOL_COUNT; tool++) {
        if (sanitizers->triages[tool].prober)
            prober_destroy(sanitizers->triages[tool].prober);
        if (sanitizers->tried[tool] && !sanitizers->checked[tool] && !plain->broken &&
            !stop_requested())
            plain->broken =
                !fail(&plain->error, "%s checked nothing; it takes cases of up to %d elements",
                      tool_name(tool), MOST_SANITIZED_COST);
    }
}

static Finding *try_with(Sanitizers *sanitizers, Tool tool, Bytes input, Probe *probe) {
    Triage *triage = triage_with(sanitizers, tool);
    if (sanitizers->plain->broken || stop_requested())
        return NULL;
    sanitizers->tried[tool] = true;
    triage->failed_at = now();
    bool failed = triage_try(triage, input, probe);
    ++*(failed || probe->verdict.kind == KIND_PASS ? &sanitizers->checked[tool]
                                                   : &sanitizers->passed_over[tool]);
    if (!failed)
        return NULL;
    /* Each thread at fault has a report of its own, so larger variants would take too long. */
    Case c = input_case(input);
    triage->prober->most_cost = max_of(case_cost(&c) * 2, LEAST_INQUIRY_COST);
    Finding *finding = triage_failure(triage, input, probe);
    triage->prober->most_cost = MOST_SANITIZED_COST;
    return finding;
}

Finding *sanitize_input(Sanitizers *sanitizers, Bytes input, Probe *probe) {
    Finding *first = NULL;
    for (Tool tool = TOOL_MEMCHECK; tool < TOOL_COUNT; tool++) {
        Probe own;
        Finding *finding = try_with(sanitizers, tool, input, &own);
        if (finding && !first) {
            first = finding;
            *probe = own;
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
            profile_accepts(&plain->prober->profile, &c, case_features(&c)))
            choices[count++] = (Choice){inputs->items[i], case_cost(&c)};
    }
    qsort(choices, count, sizeof *choices, by_cost);
    size_t wanted = (size_t)min_of((int64_t)count, MOST_INPUTS);
    for (size_t i = 0; i < wanted && !plain->broken && !stop_requested(); i++) {
        Choice choice = choices[i * count / wanted];
        Probe probe;
        if (!triage_try(plain, choice.input, &probe) && probe.verdict.kind == KIND_PASS)
            choices[kept++] = choice;
    }
    prober_rest(plain->prober);
    return kept;
}

/* A known bug in a large case would only flood the log. A new one whose triage was cut short
 * may be in any case, and each would cost another triage. */
static bool is_accounted_for(const Triage *triage, Bytes input) {
    Case c = input_case(input);
    const Finding *finding;
    for (size_t at = 0; (finding = ledger_next(triage->ledger, triage->prober->file->name, &at));)
        if (finding->seen &&
            (finding_covers(finding, &c) || (!finding->explained && !finding->kept)))
            return true;
    return false;
}

/* A beacon costs more than a small case, so one serves for a whole batch. Once `limit` has passed,
 * the next case is the last, and *count is cut to those that ran. */
static bool batch_is_clean(Triage *triage, const Choice *batch, size_t *count, double limit) {
    Probe probe = {.verdict.kind = KIND_PASS};
    for (size_t i = 0; i < *count && probe.verdict.kind == KIND_PASS; i++) {
        *count = now() > limit ? i + 1 : *count;
        triage->prober->hurried = i + 1 < *count;
        triage_try(triage, batch[i].input, &probe);
    }
    /* Reports may still be on their way. */
    if (probe.verdict.kind != KIND_PASS)
        prober_refresh(triage->prober);
    triage->prober->hurried = false;
    return probe.verdict.kind == KIND_PASS;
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
        Probe probe;
        if (is_accounted_for(triage, batch[i].input))
            sanitizers->passed_over[tool]++;
        else
            try_with(sanitizers, tool, batch[i].input, &probe);
    }
    return taken;
}

void sanitize_corpus(Sanitizers *sanitizers, const BytesList *inputs, double fuzzed_seconds) {
    Triage *plain = sanitizers->plain;
    plain->deadline = plain->prober->deadline = INFINITY;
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
        prober_rest(triage->prober);
        pass_on_error(sanitizers);
    }
    free(choices);
}
