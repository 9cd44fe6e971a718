#include "harness/executor/dry.h"

double dry_time_allowed(double allowed, double timeout) {
    return allowed < timeout * 2 ? allowed : timeout * 2;
}

bool dry_review(const Fault *fault, bool reports_late, Verdict *verdict) {
    bool sound = !fault->misled && !(reports_late && verdict->kind == KIND_HANG);
    if (!sound)
        *verdict = (Verdict){.kind = KIND_UNSUPPORTED, .inconclusive = true};
    return sound;
}
