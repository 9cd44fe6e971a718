#include "harness/executor/stress/vote.h"

void vote_add(Vote *vote, const SlotView *view, const Plan *plan) {
    const uint8_t *image = slot_view_image(view, plan);
    const sortfuzz_result *result = &view->slot->reply.result;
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

void vote_decide(const Vote *vote, const SlotView *view, const Plan *plan) {
    const Candidate *first = &vote->candidates[0], *second = &vote->candidates[1];
    const Candidate *rarer = second->count && second->count <= first->count ? second : first;
    memcpy(slot_view_image(view, plan), rarer->image.data, rarer->image.size);
    view->slot->reply.result = rarer->result;
}

void vote_clear(Vote *vote) {
    for (size_t i = 0; i < COUNT_OF(vote->candidates); i++)
        bytes_free(&vote->candidates[i].image);
    *vote = (Vote){0};
}
