#include "harness/executor/caller.h"

#include "harness/base/parallel.h"
#include "harness/base/process.h"
#include "harness/executor/dry.h"
#include "reference/check.h"

#include <sys/mman.h>

void caller_close(Caller *caller) {
    berth_unmap(&caller->berth);
    free(caller->before);
    *caller = (Caller){0};
}

void caller_rest(Caller *caller) {
    if (caller->before_size <= LARGE_IMAGE)
        return;
    madvise(caller->berth.arena, (size_t)caller->before_size, MADV_REMOVE);
    free(caller->before);
    caller->before = NULL;
    caller->before_size = 0;
}

void request_describe(Request *request, const Case *c, uint32_t features) {
    request->call = call_of(c, features);
    request->k = case_given_k(c);
    request->kept = op_kept(c->op, c->k, case_length(c));
}

/* The contract leaves two devices no room to differ but in ties, NaNs and subnormals. */
static bool wants_twin(const Case *c, const Profile *profile, const Request *request) {
    uint32_t leeway = profile->has_twin ? profile->contract.leeway : 0;
    return request->plan.size <= WINDOW_SIZE && case_type(c)->family == FAMILY_FLOAT &&
           (leeway & LEEWAY_SUBNORMALS ||
            (leeway & LEEWAY_NAN && request->call.features & SORTFUZZ_NAN));
}

static uint8_t *twin_image(const Caller *caller) {
    return caller->berth.arena + twin_at(caller->berth.arena_size);
}

bool caller_prepare(Caller *caller, const Case *c, const Profile *profile) {
    Request *request = &caller->request;
    caller_rest(caller);
    uint32_t features = case_features(c);
    request->plan = plan_of(c);
    int64_t size = request->plan.size;
    if (profile->dry) {
        request_describe(request, c, features);
        return profile_accepts(profile, c, features) && size <= DRY_ARENA_SIZE;
    }
    if (!profile_accepts(profile, c, features) ||
        !plan_fits(&request->plan, caller->berth.arena_size))
        return false;
    if (!caller->before || size > caller->before_size) {
        free(caller->before);
        caller->before = reallocate(NULL, (size_t)size, 1);
        caller->before_size = size;
    }
    features |= image_fill(c, &request->plan, caller->before);
    if (features & ~profile->accepts)
        return false;
    parallel_copy(berth_image(&caller->berth, &request->plan), caller->before, size);
    request_describe(request, c, features);
    request->stress = (uint32_t)c->stress;
    request->twin = wants_twin(c, profile, request);
    if (request->twin)
        memcpy(twin_image(caller), caller->before, (size_t)size);
    caller->rings = profile->python;
    return true;
}

void caller_submit(Caller *caller) {
    Slot *slot = caller->berth.slot;
    Request *request = &caller->request;
    /* Unlike both words in the slot, whatever a scribble or an earlier caller left there. */
    do
        request->ticket++;
    while (request->ticket == slot->asked || request->ticket == slot->answered);
    request->seal = request_seal(request);
    memcpy(&slot->request, request, sizeof *request);
    slot->asked = request->ticket;
    if (caller->rings)
        caller->berth.hall->bell++;
    word_wake(caller->rings ? &caller->berth.hall->bell : &slot->asked);
}

bool caller_wait(Caller *caller, double seconds) {
    Slot *slot = caller->berth.slot;
    uint32_t answered = slot->answered;
    if (answered != caller->request.ticket)
        word_wait(&slot->answered, answered, seconds);
    return slot->answered == caller->request.ticket;
}

static void set_mismatch(Verdict *verdict, Rule rule, const char *detail) {
    verdict->kind = kind_of_rule(rule);
    verdict->rule = rule;
    SET_TEXT(verdict->where, "%s", rule_name(rule));
    SET_TEXT(verdict->detail, "%s", detail);
}

static void take_message(Verdict *verdict, const Reply *reply) {
    SET_TEXT(verdict->detail, "%.*s", (int)sizeof reply->result.message - 1, reply->result.message);
    text_tame(verdict->detail, sizeof verdict->detail);
}

static void set_error(Verdict *verdict, Kind kind, const Reply *reply) {
    verdict->kind = kind;
    verdict->fatal = reply->spoiled;
    SET_TEXT(verdict->where, "%.*s", (int)sizeof reply->kernel - 1,
             kind == KIND_CUDA_ERROR ? reply->kernel : "");
    if (kind == KIND_EXCEPTION)
        SET_TEXT(verdict->where, "%.*s", (int)sizeof reply->thrown - 1, reply->thrown);
    text_tame(verdict->where, sizeof verdict->where);
    take_message(verdict, reply);
}

void caller_judge(Caller *caller, const Case *c, const Profile *profile, Verdict *verdict,
                  Evidence *evidence) {
    const Reply *reply = &caller->berth.slot->reply;
    const Plan *plan = &caller->request.plan;
    verdict->kind = KIND_PASS;
    verdict->rule = RULE_NONE;
    verdict->fatal = verdict->undelivered = false;
    verdict->where[0] = verdict->detail[0] = '\0';
    int32_t status = reply->status;
    verdict->inconclusive = status == STATUS_INCONCLUSIVE;
    verdict->declined = status == SORTFUZZ_UNSUPPORTED;
    if (status == SORTFUZZ_OK && profile->dry)
        return;
    if (status == SORTFUZZ_OK) {
        Error detail;
        Outcome outcome = {c,
                           &profile->contract,
                           plan,
                           caller->before,
                           berth_image(&caller->berth, plan),
                           &reply->result,
                           caller->request.twin && reply->twin ? twin_image(caller) : NULL,
                           caller->shows};
        Rule rule = check_outcome(&outcome, &detail, evidence);
        if (rule)
            set_mismatch(verdict, rule, detail.text);
    } else if (verdict->declined || verdict->inconclusive || status == STATUS_NO_SUCH_CALL ||
               status == STATUS_NOT_DELIVERED) {
        verdict->kind = KIND_UNSUPPORTED;
        take_message(verdict, reply);
        verdict->undelivered = status == STATUS_NOT_DELIVERED;
    } else if (status == STATUS_SCRATCH_OVERRUN) {
        set_mismatch(verdict, RULE_SCRATCH, "a canary beside a scratch block was written");
    } else if (status == STATUS_PATCHY) {
        Verdict error;
        set_error(&error, KIND_EXCEPTION, reply);
        set_mismatch(verdict, RULE_REFUSAL, error.detail);
    } else if (status == STATUS_DIVISION) {
        set_error(verdict, KIND_ARITHMETIC_FAULT, reply);
    } else if (status == STATUS_CANNOT_RUN) {
        set_error(verdict, KIND_BROKEN, reply);
    } else if (status == SORTFUZZ_CUDA_ERROR) {
        set_error(verdict, KIND_CUDA_ERROR, reply);
    } else if (status != SORTFUZZ_ERROR || !case_bad_argument(c)) {
        set_error(verdict, KIND_EXCEPTION, reply);
        if (!verdict->detail[0])
            SET_TEXT(verdict->detail, UNKNOWN_STATUS_WORDS, status);
    }
}

double time_allowed(const Case *c, double timeout) {
    return timeout * (1 + (double)case_cost(c) / 1e5) * stress_calls(c->stress);
}
