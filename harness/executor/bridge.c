/* The executor's side of the slots, for a Python process, which loads this with ctypes and serves
 * every lane from one thread. python/bridge.py is the other half. */
#include "harness/base/file.h"
#include "harness/base/process.h"
#include "harness/executor/coverage.h"
#include "harness/executor/faults.h"
#include "harness/executor/symbol.h"
#include "harness/executor/waker.h"

/* A request as Python reads it: nothing but words. */
typedef struct Ticket {
    int64_t op, dtype, features, rank, axis, k, threads, kept;
    int64_t large;   /* the image is in the arena, not the window */
    int64_t twin_at; /* in the arena, or -1 */
    struct {
        int64_t at, count, origin; /* bytes, elements and elements */
    } arrays[3];                   /* keys, sorted, indices */
    int64_t shape[MAX_RANK], strides[MAX_RANK], out_strides[MAX_RANK];
} Ticket;

typedef struct Declaration {
    sortfuzz_contract contract;
    const char *library, *unpromised_source;
    uint32_t device, dtypes, ops, accepts, unpromised, by_bits_ops, keys_only_ops, stable_ops;
    uint32_t open_nan_ops, compiles, has_twin;
    int32_t max_rank;
    int64_t max_count;
} Declaration;

_Static_assert(STATUS_CANNOT_RUN == 102 && STATUS_NOT_DELIVERED == 103 && STATUS_SPOILED == 104 &&
                   STATUS_PATCHY == 105 && STATUS_NO_SUCH_CALL == 106 && OP_TOPK == 4,
               "bridge.py and terms.py have these numbers");

typedef struct BridgeSetup {
    int64_t lanes, opens, arena_size, window_size, spell, spell_bits;
} BridgeSetup;

SORTFUZZ_EXPORT bool bridge_open(int shared, BridgeSetup *told, Ticket *ticket);
SORTFUZZ_EXPORT void bridge_declare(const Declaration *declared);
SORTFUZZ_EXPORT void bridge_spell(const char *prelude, const char *body);
SORTFUZZ_EXPORT void bridge_watch_launches(const char *module);
SORTFUZZ_EXPORT void *bridge_memory(int lane, bool large);
SORTFUZZ_EXPORT void bridge_ready(const char *device);
SORTFUZZ_EXPORT void bridge_give_up(bool bad_target, const char *reason);
SORTFUZZ_EXPORT int bridge_next(void);
SORTFUZZ_EXPORT void bridge_fail(int lane, int status, const char *thrown, const char *message);
SORTFUZZ_EXPORT void bridge_reshape(int lane, int dtype, int rank, const int64_t *shape);
SORTFUZZ_EXPORT void bridge_lose_twin(int lane);
SORTFUZZ_EXPORT void bridge_answer(void);

static struct {
    ExecutorShared *shared;
    Setup setup;
    Ticket *ticket;
    SlotView views[MAX_LANES];
    Request requests[MAX_LANES];
    uint64_t batch; /* a bit for each lane that has been served and not yet answered */
    int latest;     /* of those */
    Waker waker;
    int turn; /* the lane to look at next */
    bool tracing;
    Trace trace;
} self;

static void write_ticket(const Request *request) {
    static const Array arrays[] = {ARRAY_KEYS, ARRAY_SORTED, ARRAY_INDICES};
    const sortfuzz_call *call = &request->call;
    Ticket *ticket = self.ticket;
    *ticket = (Ticket){call->op,
                       call->dtype,
                       call->features,
                       call->rank,
                       call->axis,
                       request->k,
                       call->threads,
                       request->kept,
                       request->plan.size > WINDOW_SIZE,
                       .twin_at = request->twin ? twin_at(self.setup.arena_size) : -1};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        const Span *span = &request->plan.spans[arrays[i]];
        int64_t size = max_of(span->element_size, 1);
        ticket->arrays[i].at = span->at;
        ticket->arrays[i].count = span->size / size;
        ticket->arrays[i].origin = (span->origin - span->at) / size;
    }
    memcpy(ticket->shape, call->shape, sizeof call->shape);
    memcpy(ticket->strides, call->strides, sizeof call->strides);
    memcpy(ticket->out_strides, call->out_strides, sizeof call->out_strides);
}

bool bridge_open(int shared, BridgeSetup *told, Ticket *ticket) {
    Error error;
    self.shared = shared_map(shared, 0, sizeof(ExecutorShared), &error);
    if (!self.shared)
        return false;
    const Setup *setup = memcpy(&self.setup, &self.shared->setup, sizeof self.setup);
    self.ticket = ticket;
    *told = (BridgeSetup){setup->lanes, setup->gpu >= 0, setup->arena_size,
                          WINDOW_SIZE,  setup->spell,    setup->spell_bits};
    write_ticket(&setup->request);
    for (int lane = 0; lane < setup->lanes; lane++) {
        if (!slot_view_map(&self.views[lane], shared, setup, lane, &error))
            executor_shared_give_up(self.shared, STAGE_NO_DEVICE, &error);
        self.requests[lane].ticket = self.views[lane].slot->asked;
    }
    if (setup->blocking)
        setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
    return true;
}

/* The profile of a compiled target must have a function to call. */
static int32_t never_called(sortfuzz_call *call) {
    (void)call;
    return SORTFUZZ_UNSUPPORTED;
}

void bridge_declare(const Declaration *declared) {
    Profile *profile = &self.shared->profile;
    Error error;
    sortfuzz_target target = {.library = declared->library,
                              .device = declared->device,
                              .dtypes = declared->dtypes,
                              .ops = SORTFUZZ_ALL_OPS,
                              .max_rank = declared->max_rank,
                              .serial = true,
                              .max_count = declared->max_count,
                              .contract = declared->contract,
                              .sort = never_called};
    if (!profile_of(&target, profile, &error))
        executor_shared_give_up(self.shared, STAGE_BAD_TARGET, &error);
    profile->ops = declared->ops;
    profile->accepts = declared->accepts | FEATURE_BAD_K; /* no library has a result for it */
    profile->python = profile->can_spell = true;
    profile->compiles = declared->compiles;
    profile->has_twin = declared->has_twin;
    profile->contract.unpromised = declared->unpromised;
    profile->contract.by_bits_ops = declared->by_bits_ops;
    profile->contract.keys_only_ops = declared->keys_only_ops;
    profile->contract.stable_ops = declared->stable_ops;
    profile->contract.open_nan_ops = declared->open_nan_ops;
    SET_TEXT(profile->contract.unpromised_source, "%s", declared->unpromised_source);
    text_tame(profile->contract.unpromised_source, sizeof profile->contract.unpromised_source);
}

void bridge_spell(const char *prelude, const char *body) {
    SET_TEXT(self.shared->spelling.prelude, "%s", prelude);
    SET_TEXT(self.shared->spelling.body, "%s", body);
}

/* The fuzzing goes on without this feedback where there is no CUPTI, or it does not suit the
 * driver. */
void bridge_watch_launches(const char *module) {
    void *library = self.setup.launches ? dlopen(module, RTLD_NOW) : NULL;
    bool (*watch)(LaunchWatcher *);
    if (symbol_find(library, "launches_watch", &watch))
        watch(trace_launch);
}

void *bridge_memory(int lane, bool large) {
    return large ? self.views[lane].arena : self.views[lane].window;
}

/* On a GPU one wait serves a whole batch. Half the lanes leaves the rest at work meanwhile. */
static int largest_batch(void) {
    return self.shared->profile.device == SORTFUZZ_CUDA ? (self.setup.lanes + 1) / 2 : 1;
}

/* Only now are faults ours to record: a framework may set handlers of its own as it starts. */
void bridge_ready(const char *device) {
    Error error;
    if (largest_batch() > 1 && !waker_start(&self.waker, self.views, &error))
        executor_shared_give_up(self.shared, STAGE_NO_DEVICE, &error);
    SET_TEXT(self.shared->device, "%s", device);
    text_tame(self.shared->device, sizeof self.shared->device);
    faults_record_in(&self.shared->fault);
    faults_prepare_thread(NULL);
    executor_shared_announce(self.shared, STAGE_READY);
}

void bridge_give_up(bool bad_target, const char *reason) {
    Error error;
    error_set(&error, "%s", reason);
    executor_shared_give_up(self.shared, bad_target ? STAGE_BAD_TARGET : STAGE_NO_DEVICE, &error);
}

static Reply *reply_of(int lane) {
    return &self.views[lane].slot->reply;
}

static void begin(int lane) {
    const Request *request = &self.requests[lane];
    const sortfuzz_call *call = &request->call;
    Reply *reply = reply_of(lane);
    write_ticket(request);
    reply->status = SORTFUZZ_OK;
    reply->spoiled = false;
    reply->twin = request->twin;
    reply->thrown[0] = '\0';
    reply->result = (sortfuzz_result){.dtype = call->dtype, .rank = call->rank};
    memcpy(reply->result.shape, call->shape, sizeof call->shape);
    if (call->axis >= -call->rank && call->axis < call->rank)
        reply->result.shape[(call->axis + call->rank) % call->rank] = request->kept;
    self.batch |= UINT64_C(1) << lane;
    self.latest = lane;
    self.tracing = true;
    trace_begin(&self.trace);
}

/* The next lane with a request, or -1 when it is time to answer those that have been served. */
int bridge_next(void) {
    if (self.tracing)
        trace_end(&self.trace, reply_of(self.latest));
    self.tracing = false;
    while (__builtin_popcountll(self.batch) < largest_batch()) {
        uint32_t doorbell = self.shared->doorbell;
        for (int i = 0; i < self.setup.lanes; i++) {
            int lane = self.turn++ % self.setup.lanes;
            self.turn %= self.setup.lanes;
            if (slot_take(self.views[lane].slot, &self.requests[lane])) {
                begin(lane);
                return lane;
            }
        }
        if (self.batch)
            break;
        word_wait(&self.shared->doorbell, doorbell, 60);
    }
    return -1;
}

void bridge_fail(int lane, int status, const char *thrown, const char *message) {
    Reply *reply = reply_of(lane);
    reply->spoiled = status == STATUS_SPOILED;
    reply->status = reply->spoiled ? SORTFUZZ_CUDA_ERROR : status;
    SET_TEXT(reply->thrown, "%s", thrown);
    SET_TEXT(reply->result.message, "%s", message);
}

void bridge_reshape(int lane, int dtype, int rank, const int64_t *shape) {
    sortfuzz_result *result = &reply_of(lane)->result;
    *result = (sortfuzz_result){.dtype = (uint32_t)dtype, .rank = rank};
    memcpy(result->shape, shape, (size_t)min_of(rank, MAX_RANK) * sizeof *shape);
}

void bridge_lose_twin(int lane) {
    reply_of(lane)->twin = false;
}

void bridge_answer(void) {
    if (__builtin_popcountll(self.batch) > 1)
        waker_answer(&self.waker, self.requests, self.batch);
    else
        slot_answer(self.views[self.latest].slot, &self.requests[self.latest]);
    self.batch = 0;
}
