#include "harness/finding/target_oracle.h"

#include <math.h>

/* What a small case is allowed while a hang is being shrunk. With any other failure it has a share
 * of the reducer's time. */
static const double QUICK_TIMEOUT = 0.05, TIMEOUT_SHARE = 0.1;

void run_filtered(Runner *runner, Filter filter, const Case *c, Trial *trial) {
    runner_run(runner, c, trial);
    if (filter.apply)
        filter.apply(filter.owner, c, trial);
}

static double quick_timeout(const Runner *runner) {
    return QUICK_TIMEOUT * patience_with(&runner->profile);
}

static Answer ask(void *owner, const Case *c, bool fresh, Failure *failure) {
    const TargetOracle *oracle = owner;
    Runner *runner = oracle->runner;
    for (int i = 0; i < oracle->other_count; i++)
        if (finding_covers(oracle->others[i], c))
            return ANSWER_UNKNOWN;
    if (fresh)
        runner_refresh(runner);
    Trial trial;
    run_filtered(runner, oracle->filter, c, &trial);
    /* Where one variant hangs, more will. */
    if (trial.verdict.kind == KIND_HANG && isfinite(runner->deadline) &&
        runner->timeout / 2 > quick_timeout(runner))
        runner->timeout /= 2;
    *failure = (Failure){trial.verdict, trial.evidence.count ? trial.evidence.line : (Line){0}};
    return verdict_failed(&trial.verdict)    ? ANSWER_FAILS
           : trial.verdict.kind == KIND_PASS ? ANSWER_PASSES
                                             : ANSWER_UNKNOWN;
}

Reducer *target_reducer(TargetOracle *oracle, const FindingSet *findings, Bytes input,
                        const Verdict *verdict) {
    const Runner *runner = oracle->runner;
    Reducer *reducer = reducer_open((Oracle){ask, oracle}, &runner->profile, input, verdict);
    const Finding *other;
    for (size_t at = 0;
         findings && (other = finding_set_next(findings, runner->file->name, &at));) {
        /* A replay has not tried the kept findings. Shrinking into one would excuse a new bug. */
        bool untried = other->kept && !other->recheck && !other->fixed_in[0];
        if (!(other->seen || untried) || other->repeats == 0)
            continue;
        /* Inside another bug's trigger, only the signature tells the two apart. */
        if (finding_covers(other, &reducer->c))
            reducer->strict |= other->seen || other->kept;
        else if (oracle->other_count < (int)COUNT_OF(oracle->others))
            oracle->others[oracle->other_count++] = other;
    }
    return reducer;
}

bool target_reduce(Reducer *reducer, double seconds, Trigger *trigger, Signatures *signatures) {
    Runner *runner = ((TargetOracle *)reducer->oracle.owner)->runner;
    double timeout = runner->timeout, quick = quick_timeout(runner);
    double most =
        reducer->verdict.kind == KIND_HANG ? quick : fmax(seconds * TIMEOUT_SHARE, quick * 10);
    runner->timeout = fmin(timeout, most);
    runner->deadline = now() + seconds + runner->timeout;
    bool explained = reducer_run(reducer, seconds, trigger, signatures);
    runner->timeout = timeout;
    runner->deadline = INFINITY;
    return explained;
}
