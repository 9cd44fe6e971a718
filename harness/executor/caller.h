/* The checker's side of one lane: it fills the slot, waits for the reply and judges it. */
#ifndef SORTFUZZ_CALLER_H
#define SORTFUZZ_CALLER_H

#include "harness/executor/slot.h"
#include "harness/executor/verdict.h"

typedef struct Caller {
    Berth berth;
    Request request;
    uint8_t *before; /* a private copy of the image */
    int64_t before_size;
    bool shows; /* give evidence of a right result too */
    bool rings; /* the executor listens to the hall's bell, and not to the slot */
} Caller;

void caller_close(Caller *caller);

/* Gives back the memory of a large image. */
void caller_rest(Caller *caller);

/* What the executor is told of a case, less its ticket and seal. */
void request_describe(Request *request, const Case *c, uint32_t features);

/* False if the target does not accept the case, or it does not fit the arena. */
bool caller_prepare(Caller *caller, const Case *c, const Profile *profile);
void caller_submit(Caller *caller);

/* True once the reply is in. It may return sooner than `seconds` without it. */
bool caller_wait(Caller *caller, double seconds);

/* `evidence` may be NULL. */
void caller_judge(Caller *caller, const Case *c, const Profile *profile, Verdict *verdict,
                  Evidence *evidence);

/* The seconds after which a case counts as hung, given those allowed to a small one. */
double time_allowed(const Case *c, double timeout);

#endif
