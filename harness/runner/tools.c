#include "harness/runner/tools.h"

#include "harness/engine/fuzz_shared.h"
#include "harness/runner/sanitizer_report.h"

#include <math.h>
#include <unistd.h>

/* For a call and its reports. Once there is one, a flood of others costs more than a restart. */
static const double CALL_SECONDS = 60, LOG_SECONDS = 10, FLOOD_SECONDS = 1;

void runner_use_tool(Runner *runner, Tool tool) {
    runner->tool = tool;
    runner->most_cost = MOST_SANITIZED_COST;
}

Runner *runner_with_tool(const Runner *runner, Tool tool) {
    Runner *other = runner_create(runner->file, &runner->profile, runner->gpu, runner->timeout);
    other->deadline = runner->deadline;
    runner_use_tool(other, tool);
    return other;
}

static Runner *marked_runner(Runner *runner) {
    if (!runner->marked)
        runner->marked = runner_with_tool(runner, TOOL_MARKS);
    Runner *marked = runner->marked;
    marked->deadline = runner->deadline;
    marked->timeout = runner->timeout;
    marked->brief = runner->brief;
    marked->shows = runner->shows;
    marked->sites = runner->sites;
    return marked;
}

/* True if the marked build's failure is a division by zero, which then gets its kernel's name. */
static bool name_division(Runner *marked, Trial *trial) {
    const Reply *reply = &runner_client(marked)->view.slot->reply;
    if (trial->verdict.kind != KIND_ARITHMETIC_FAULT || trial->verdict.fatal ||
        reply->status != STATUS_DIVISION)
        return false;
    char kernel[sizeof reply->kernel];
    SET_TEXT(kernel, "%.*s", (int)sizeof kernel - 1, reply->kernel);
    text_tame(kernel, sizeof kernel);
    kernel_name(kernel, sizeof kernel);
    trial->evidence.count = 0;
    tool_sign(TOOL_MARKS, kernel, trial->verdict.where, sizeof trial->verdict.where);
    return true;
}

void runner_check_divisors(Runner *runner, const Case *c, Trial *trial) {
    Kind kind = trial->verdict.kind;
    if (runner->tool || !runner->file->reached_fd || trial->verdict.fatal ||
        (kind != KIND_PASS && kind != KIND_MISMATCH))
        return;
    /* A huge case has no memory for a second executor. */
    if (plan_of(c, &runner->profile).size > FUZZ_ARENA_SIZE)
        return;
    Trial other;
    runner_run(marked_runner(runner), c, &other);
    if (other.verdict.kind == KIND_BROKEN || name_division(runner->marked, &other))
        *trial = other;
}

static uint64_t next_seed(Runner *runner, uint64_t own) {
    uint64_t *met = &runner->seeds_met[own % COUNT_OF(runner->seeds_met)];
    bool again = *met == own + 1;
    *met = own + 1;
    return again && ++runner->reruns % 8 ? (uint32_t)mix(own + runner->reruns) : own;
}

void runner_run_delayed(Runner *runner, const Case *c, Trial *trial) {
    Runner *marked = marked_runner(runner);
    Case seeded = *c;
    seeded.delay_seed = next_seed(runner, c->delay_seed);
    runner_run(marked, &seeded, trial);
    trial->delay_seed = seeded.delay_seed;
    const Verdict *verdict = &trial->verdict;
    if (!verdict_failed(verdict) || verdict->rule || name_division(marked, trial) ||
        (verdict->kind == KIND_CUDA_ERROR && verdict->fatal))
        return;
    /* That build needs more registers, so a launch may be refused, or blocks that wait for one
     * another may not all fit. If it fails so with no delay, only the real build can tell. */
    Trial undelayed;
    marked->sites = NO_SITES;
    runner_run(marked, &seeded, &undelayed);
    seeded.stress = STRESS_NONE;
    if (undelayed.verdict.kind == verdict->kind)
        runner_run(runner, &seeded, trial);
}

/* What the log has said of one call. */
typedef struct Hearing {
    SanitizerReport fault;                                 /* the first */
    SanitizerReport message;                               /* likewise */
    char sentinel[sizeof((SanitizerReport *)0)->function]; /* the latest */
} Hearing;

/* False if there was nothing new. */
static bool hear(SanitizerLog *log, Hearing *hearing) {
    char text[1 << 16], *at = text;
    ssize_t size = pread(log->fd, text, sizeof text - 1, log->read);
    text[max_of(size, 0)] = '\0';
    SanitizerReport report;
    for (size_t taken; (taken = sanitizer_report_read(at, &report)); at += taken) {
        SanitizerReport *first = report.function[0] ? &hearing->fault : &hearing->message;
        if (!strncmp(report.function, SENTINEL, strlen(SENTINEL)))
            memcpy(hearing->sentinel, report.function, sizeof hearing->sentinel);
        else if (!first->detail[0])
            *first = report;
    }
    log->read += at - text;
    return at > text;
}

/* True once the sentinel has been reported, or in a hurry once the call has ended with no fault. */
static bool hear_call(const Runner *runner, Connection *connection, Hearing *hearing) {
    SlotClient *client = &connection->clients[0];
    const Reply *reply = &client->view.slot->reply;
    double limit = fmin(now() + CALL_SECONDS, runner->deadline);
    for (bool answered = false; now() < limit && !stop_requested();) {
        bool running = process_running(&connection->executor.process);
        bool heard = hear(&connection->executor.log, hearing);
        if (answered && runner->reports_late)
            return !hearing->fault.detail[0] && !reply->context_lost &&
                   reply->status != SORTFUZZ_CUDA_ERROR;
        if (answered && !strncmp(hearing->sentinel, reply->kernel, sizeof hearing->sentinel))
            return hearing->sentinel[0];
        if (!running && !heard)
            break;
        if (answered && !heard)
            usleep(200);
        answered = answered || slot_client_wait(client, 0.01);
        if (hearing->fault.detail[0] || (answered && reply->context_lost))
            limit = fmin(limit, now() + FLOOD_SECONDS);
        else if (answered)
            limit = fmin(limit, now() + LOG_SECONDS);
    }
    return false;
}

bool runner_sanitize(const Runner *runner, Connection *connection, const Case *c,
                     Verdict *verdict) {
    *verdict = (Verdict){.kind = KIND_UNSUPPORTED};
    if (case_cost(c) > runner->most_cost)
        return true;
    connection->clients[0].request.stress =
        STRESS_NONE; /* the tool has its own arrays, and one call */
    connection->clients[0].request.no_sentinel = runner->reports_late;
    slot_client_submit(&connection->clients[0]);
    Hearing hearing = {0};
    bool whole = hear_call(runner, connection, &hearing);
    const Reply *reply = &connection->clients[0].view.slot->reply;
    bool returned = slot_client_wait(&connection->clients[0], 0) && !reply->context_lost &&
                    (reply->status == SORTFUZZ_OK || reply->status == SORTFUZZ_ERROR);
    if (hearing.fault.detail[0]) {
        verdict->kind = runner->tool == TOOL_SYNCCHECK ? KIND_CUDA_ERROR : KIND_MEMORY_FAULT;
        tool_sign(runner->tool, hearing.fault.function, verdict->where, sizeof verdict->where);
        SET_TEXT(verdict->detail, "%s", hearing.fault.detail);
    } else if (returned && whole && !hearing.message.detail[0]) {
        verdict->kind = KIND_PASS;
    } else if (returned && !whole && !runner->reports_late && !stop_requested() &&
               now() < runner->deadline) {
        verdict->kind = KIND_BROKEN;
        SET_TEXT(verdict->detail, "%s missed a fault that was made to test it%s%s",
                 tool_name(runner->tool), hearing.message.detail[0] ? ": " : "",
                 hearing.message.detail);
    }
    return whole;
}
