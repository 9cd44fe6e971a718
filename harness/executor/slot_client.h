/* The checker's side of one lane: it fills the slot, waits for the reply and judges it. */
#ifndef SORTFUZZ_SLOT_CLIENT_H
#define SORTFUZZ_SLOT_CLIENT_H

#include "harness/executor/slot.h"
#include "reference/verdict.h"

typedef struct SlotClient {
    SlotView view;
    Request request;
    uint8_t *before; /* a private copy of the image */
    int64_t before_size;
    bool shows; /* give evidence of a right result too */
    bool rings; /* the executor listens to ExecutorShared's doorbell, and not to the slot */
} SlotClient;

void slot_client_close(SlotClient *client);

/* Gives back the memory of a large image. */
void slot_client_rest(SlotClient *client);

/* What the executor is told of a case, less its ticket and checksum. */
void request_describe(Request *request, const Case *c, uint32_t features);

/* False if the target does not accept the case, or it does not fit the arena. */
bool slot_client_prepare(SlotClient *client, const Case *c, const Profile *profile);
void slot_client_submit(SlotClient *client);

/* True once the reply is in. It may return sooner than `seconds` without it. */
bool slot_client_wait(SlotClient *client, double seconds);

/* `evidence` may be NULL. */
void slot_client_judge(SlotClient *client, const Case *c, const Profile *profile, Verdict *verdict,
                       Evidence *evidence);

/* The seconds after which a case counts as hung, given those allowed to a small one. */
double time_allowed(const Case *c, double timeout);

#endif
