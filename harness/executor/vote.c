#include "harness/executor/vote.h"

void vote_add(Vote *vote, const Berth *berth, const Plan *plan) {
    const uint8_t *image = berth_image(berth, plan);
    const sortfuzz_result *result = &berth->slot->reply.result;
    for (size_t i = 0; i < COUNT_OF(vote->candidates); i++) {
        Candidate *candidate = &vote->candidates[i];
        if (!candidate->count) {
            *candidate = (Candidate){bytes_copy(image, (size_t)plan->size), *result, 1};
            return;
        }
        if (!memcmp(&candidate->result, result, offsetof(sortfuzz_result, message)) &&
            !memcmp(candidate->image.data, image, (size_t)plan->size)) {
            candidate->count++;
            return;
        }
    }
}

void vote_trust_first(Vote *vote) {
    vote->candidates[0].count = INT16_MAX;
}

void vote_decide(const Vote *vote, const Berth *berth, const Plan *plan) {
    const Candidate *first = &vote->candidates[0], *second = &vote->candidates[1];
    const Candidate *rarer = second->count && second->count <= first->count ? second : first;
    memcpy(berth_image(berth, plan), rarer->image.data, rarer->image.size);
    berth->slot->reply.result = rarer->result;
}

void vote_clear(Vote *vote) {
    for (size_t i = 0; i < COUNT_OF(vote->candidates); i++)
        bytes_free(&vote->candidates[i].image);
    *vote = (Vote){0};
}
