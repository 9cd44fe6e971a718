#include "harness/executor/slot_client.h"

#include "harness/base/parallel.h"
#include "harness/base/process.h"
#include "harness/executor/dry.h"
#include "reference/check.h"

#include <sys/mman.h>

void slot_client_close(SlotClient *client) {
    slot_view_unmap(&client->view);
    free(client->before);
    *client = (SlotClient){0};
}

void slot_client_rest(SlotClient *client) {
    if (client->before_size <= LARGE_IMAGE)
        return;
    madvise(client->view.arena, (size_t)client->before_size, MADV_REMOVE);
    free(client->before);
    client->before = NULL;
    client->before_size = 0;
}

void request_describe(Request *request, const Case *c, uint32_t features) {
    request->call = call_of(c, features);

    request->kept = op_kept(c->op, c->k, case_length(c));
    request->mapped_dim = case_mapped_dim(c);
    request->sort_keys = c->sort_keys;
}

/* The contract leaves two devices no room to differ but in ties, NaNs and subnormals. */
static bool wants_cpu_form(const Case *c, const Profile *profile, const Request *request) {
    uint32_t unpromised = profile->has_cpu_form ? profile->contract.unpromised : 0;
    return request->plan.size <= WINDOW_SIZE && !c->transform &&
           case_type(c)->family == FAMILY_FLOAT &&
           (unpromised & UNPROMISED_SUBNORMALS ||
            (unpromised & UNPROMISED_NAN && request->call.features & SORTFUZZ_NAN));
}

static uint8_t *cpu_form_image(const SlotClient *client) {
    return client->view.arena + cpu_form_at(client->view.arena_size);
}

static uint8_t *allocate_image(size_t size) {
    enum { HUGE_PAGE = 2 << 20 };
    if (size <= LARGE_IMAGE)
        return reallocate(NULL, size, 1);
    size = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    uint8_t *image = or_exit(aligned_alloc(HUGE_PAGE, size));
    madvise(image, size, MADV_HUGEPAGE);
    return image;
}

bool slot_client_prepare(SlotClient *client, const Case *c, const Profile *profile) {
    Request *request = &client->request;
    uint32_t features = case_features(c);
    request->plan = plan_of(c, profile);
    int64_t size = request->plan.size;
    /* Fresh pages cost more than the case, so one of a like size takes over those of the last. */
    if (size < client->before_size / 8)
        slot_client_rest(client);
    if (profile->dry) {
        request_describe(request, c, features);
        return profile_accepts(profile, c, features) && size <= DRY_ARENA_SIZE;
    }
    if (!profile_accepts(profile, c, features) ||
        !plan_fits(&request->plan, client->view.arena_size))
        return false;
    if (!client->before || size > client->before_size) {
        free(client->before);
        client->before = allocate_image((size_t)size);
        client->before_size = size;
    }
    features |= image_fill(c, &request->plan, client->before);
    if (features & ~profile_features(profile, c->op))
        return false;
    parallel_copy(slot_view_image(&client->view, &request->plan), client->before, size);
    request_describe(request, c, features);
    request->stress = (uint32_t)c->stress;
    request->delay_seed = c->delay_seed;
    request->cpu_form = wants_cpu_form(c, profile, request);
    if (request->cpu_form)
        memcpy(cpu_form_image(client), client->before, (size_t)size);
    client->rings = profile->python;
    return true;
}

void slot_client_submit(SlotClient *client) {
    Slot *slot = client->view.slot;
    Request *request = &client->request;
    /* Unlike both words in the slot, whatever a scribble or an earlier client left there. */
    do
        request->ticket++;
    while (request->ticket == slot->asked || request->ticket == slot->answered);
    request->checksum = request_checksum(request);
    memcpy(&slot->request, request, sizeof *request);
    slot->asked = request->ticket;
    if (client->rings)
        client->view.shared->doorbell++;
    word_wake(client->rings ? &client->view.shared->doorbell : &slot->asked);
}

bool slot_client_wait(SlotClient *client, double seconds) {
    Slot *slot = client->view.slot;
    uint32_t answered = slot->answered;
    if (answered != client->request.ticket)
        word_wait(&slot->answered, answered, seconds);
    return slot->answered == client->request.ticket;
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
    verdict->fatal = reply->context_lost;
    SET_TEXT(verdict->where, "%.*s", (int)sizeof reply->kernel - 1,
             kind == KIND_CUDA_ERROR ? reply->kernel : "");
    if (kind == KIND_EXCEPTION)
        SET_TEXT(verdict->where, "%.*s", (int)sizeof reply->thrown - 1, reply->thrown);
    text_tame(verdict->where, sizeof verdict->where);
    take_message(verdict, reply);
}

void slot_client_judge(SlotClient *client, const Case *c, const Profile *profile, Verdict *verdict,
                       Evidence *evidence) {
    const Reply *reply = &client->view.slot->reply;
    const Plan *plan = &client->request.plan;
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
                           client->before,
                           slot_view_image(&client->view, plan),
                           &reply->result,
                           client->request.cpu_form && reply->cpu_form ? cpu_form_image(client)
                                                                       : NULL,
                           client->shows,
                           profile->python && reply->lacks_keys};
        Rule rule = check_outcome(&outcome, &detail, evidence);
        if (rule)
            set_mismatch(verdict, rule, detail.text);
    } else if (verdict->declined || verdict->inconclusive || status == STATUS_NO_SUCH_CALL ||
               status == STATUS_NOT_DELIVERED) {
        verdict->kind = KIND_UNSUPPORTED;
        take_message(verdict, reply);
        verdict->undelivered = status == STATUS_NOT_DELIVERED;
    } else if (status == STATUS_SCRATCH_OVERRUN) {
        set_mismatch(verdict, RULE_SCRATCH, "a write just outside a block of scratch");
    } else if (status == STATUS_LIMITED_DTYPE) {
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
    enum { COMPILE_FACTOR = 12, DELAY_FACTOR = 4 };
    return timeout * (1 + (double)case_cost(c) / 1e5) * STRESSES[c->stress].calls *
           (case_is_delayed(c) ? DELAY_FACTOR : 1) *
           (c->transform == TRANSFORM_COMPILE ? COMPILE_FACTOR : 1);
}
