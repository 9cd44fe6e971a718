#include "harness/finding/tooled.h"

#include "harness/engine/board.h"
#include "harness/finding/sanitizer_report.h"

#include <math.h>
#include <unistd.h>

/* For a call and its reports. Once there is one, a flood of others costs more than a restart. */
static const double CALL_SECONDS = 60, LOG_SECONDS = 10, FLOOD_SECONDS = 1;

void prober_use_tool(Prober *prober, Tool tool) {
    prober->tool = tool;
    prober->most_cost = MOST_SANITIZED_COST;
}

Prober *prober_with_tool(const Prober *prober, Tool tool) {
    Prober *other = prober_create(prober->file, &prober->profile, prober->gpu, prober->timeout);
    other->deadline = prober->deadline;
    prober_use_tool(other, tool);
    return other;
}

void prober_check_divisors(Prober *prober, const Case *c, Probe *probe) {
    Kind kind = probe->verdict.kind;
    if (prober->tool || !prober->file->reached_fd || probe->verdict.fatal ||
        (kind != KIND_PASS && kind != KIND_MISMATCH))
        return;
    /* A huge case has no memory for a second executor. */
    if (plan_of(c).size > FUZZ_ARENA_SIZE)
        return;
    if (!prober->marked)
        prober->marked = prober_with_tool(prober, TOOL_MARKS);
    Prober *marked = prober->marked;
    marked->deadline = prober->deadline;
    Probe other;
    prober_run(marked, c, &other);
    if (other.verdict.kind == KIND_BROKEN)
        *probe = other;
    if (other.verdict.kind != KIND_ARITHMETIC_FAULT || other.verdict.fatal)
        return;
    const Reply *reply = &prober_caller(marked)->berth.slot->reply;
    char kernel[sizeof reply->kernel];
    SET_TEXT(kernel, "%.*s", (int)sizeof kernel - 1, reply->kernel);
    text_tame(kernel, sizeof kernel);
    kernel_name(kernel, sizeof kernel);
    *probe = other;
    probe->evidence.count = 0;
    tool_sign(TOOL_MARKS, kernel, probe->verdict.where, sizeof probe->verdict.where);
}

/* What the log has said of one call. */
typedef struct Hearing {
    SanitizerReport fault;                               /* the first */
    SanitizerReport message;                             /* likewise */
    char beacon[sizeof((SanitizerReport *)0)->function]; /* the latest */
} Hearing;

/* False if there was nothing new. */
static bool hear(SanitizerLog *log, Hearing *hearing) {
    char text[1 << 16], *at = text;
    ssize_t size = pread(log->fd, text, sizeof text - 1, log->read);
    text[max_of(size, 0)] = '\0';
    SanitizerReport report;
    for (size_t taken; (taken = sanitizer_report_read(at, &report)); at += taken) {
        SanitizerReport *first = report.function[0] ? &hearing->fault : &hearing->message;
        if (!strncmp(report.function, BEACON, strlen(BEACON)))
            memcpy(hearing->beacon, report.function, sizeof hearing->beacon);
        else if (!first->detail[0])
            *first = report;
    }
    log->read += at - text;
    return at > text;
}

/* True once the beacon has been reported, or in a hurry once the call has ended with no fault. */
static bool hear_call(const Prober *prober, Bench *bench, Hearing *hearing) {
    Caller *caller = &bench->callers[0];
    const Reply *reply = &caller->berth.slot->reply;
    double limit = fmin(now() + CALL_SECONDS, prober->deadline);
    for (bool answered = false; now() < limit && !stop_requested();) {
        bool running = process_running(&bench->executor.process);
        bool heard = hear(&bench->executor.log, hearing);
        if (answered && prober->hurried)
            return !hearing->fault.detail[0] && !reply->spoiled &&
                   reply->status != SORTFUZZ_CUDA_ERROR;
        if (answered && !strncmp(hearing->beacon, reply->kernel, sizeof hearing->beacon))
            return hearing->beacon[0];
        if (!running && !heard)
            break;
        if (answered && !heard)
            usleep(200);
        answered = answered || caller_wait(caller, 0.01);
        if (hearing->fault.detail[0] || (answered && reply->spoiled))
            limit = fmin(limit, now() + FLOOD_SECONDS);
        else if (answered)
            limit = fmin(limit, now() + LOG_SECONDS);
    }
    return false;
}

bool prober_sanitize(const Prober *prober, Bench *bench, const Case *c, Verdict *verdict) {
    *verdict = (Verdict){.kind = KIND_UNSUPPORTED};
    if (case_cost(c) > prober->most_cost)
        return true;
    bench->callers[0].request.stress = STRESS_NONE; /* the tool has its own arrays, and one call */
    bench->callers[0].request.unlit = prober->hurried;
    caller_submit(&bench->callers[0]);
    Hearing hearing = {0};
    bool whole = hear_call(prober, bench, &hearing);
    const Reply *reply = &bench->callers[0].berth.slot->reply;
    bool returned = caller_wait(&bench->callers[0], 0) && !reply->spoiled &&
                    (reply->status == SORTFUZZ_OK || reply->status == SORTFUZZ_ERROR);
    if (hearing.fault.detail[0]) {
        verdict->kind = prober->tool == TOOL_SYNCCHECK ? KIND_CUDA_ERROR : KIND_MEMORY_FAULT;
        tool_sign(prober->tool, hearing.fault.function, verdict->where, sizeof verdict->where);
        SET_TEXT(verdict->detail, "%s", hearing.fault.detail);
    } else if (returned && whole && !hearing.message.detail[0]) {
        verdict->kind = KIND_PASS;
    } else if (returned && !whole && !prober->hurried && !stop_requested() &&
               now() < prober->deadline) {
        verdict->kind = KIND_BROKEN;
        SET_TEXT(verdict->detail, "%s missed a fault that was made to test it%s%s",
                 tool_name(prober->tool), hearing.message.detail[0] ? ": " : "",
                 hearing.message.detail);
    }
    return whole;
}
