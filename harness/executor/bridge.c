/* The executor's side of the slots, for a Python process, which loads this with ctypes and serves
 * every lane from one thread. python/bridge.py is the other half. */
#include "harness/base/file.h"
#include "harness/base/process.h"
#include "harness/executor/coverage.h"
#include "harness/executor/faults.h"
#include "harness/executor/symbol.h"
#include "harness/executor/waker.h"

#include <unistd.h>

/* A request as Python reads it: nothing but words. */
typedef struct CallWords {
    int64_t op, dtype, features, rank, axis, k, threads, kept, mapped_dim, sort_keys;
    int64_t large;       /* the image is in the arena, not the window */
    int64_t cpu_form_at; /* in the arena, or -1 */
    struct {
        int64_t at, count, origin; /* bytes, elements and elements */
    } arrays[5];                   /* keys, sorted, indices, begins, lengths */
    int64_t shape[MAX_RANK], strides[MAX_RANK], out_strides[MAX_RANK];
} CallWords;

typedef struct Declaration {
    sortfuzz_contract contract;
    const char *library, *unpromised_source, *file;
    uint32_t device, dtypes, ops, accepts, unpromised, by_bits_ops, keys_only_ops, stable_ops;
    uint32_t open_nan_ops, indices_only_ops, compiles, compiles_layouts, has_cpu_form,
        op_lacks[OP_COUNT], op_needs[OP_COUNT];
    int32_t max_rank;
    int64_t max_count, padding;
    double compile_seconds;
    Sizes sizes[SIZES_COUNT];
} Declaration;

_Static_assert(STATUS_CANNOT_RUN == 102 && STATUS_NOT_DELIVERED == 103 &&
                   STATUS_CONTEXT_LOST == 104 && STATUS_LIMITED_DTYPE == 105 &&
                   STATUS_NO_SUCH_CALL == 106 && OP_COUNT == 9,
               "bridge.py and terms.py have these numbers");

typedef struct BridgeSetup {
    int64_t lanes, opens, arena_size, window_size, spell, spell_bits, one_process;
} BridgeSetup;

SORTFUZZ_EXPORT bool bridge_open(int shared, BridgeSetup *told, CallWords *words);
SORTFUZZ_EXPORT void bridge_declare(const Declaration *declared);
SORTFUZZ_EXPORT void bridge_spell(const char *prelude, const char *body);
SORTFUZZ_EXPORT void bridge_watch_launches(const char *module);
SORTFUZZ_EXPORT void *bridge_memory(int lane, bool large);
SORTFUZZ_EXPORT void bridge_share_lanes(int process, int processes);
SORTFUZZ_EXPORT void bridge_ready(const char *device);
SORTFUZZ_EXPORT void bridge_give_up(bool bad_target, const char *reason);
SORTFUZZ_EXPORT int bridge_next(void);
SORTFUZZ_EXPORT void bridge_fail(int lane, int status, const char *thrown, const char *message);
SORTFUZZ_EXPORT void bridge_reshape(int lane, int dtype, int rank, const int64_t *shape);
SORTFUZZ_EXPORT void bridge_lose_cpu_form(int lane);
SORTFUZZ_EXPORT void bridge_lack_keys(int lane);
SORTFUZZ_EXPORT void bridge_answer(void);

static struct {
    ExecutorShared *shared;
    Setup setup;
    CallWords *words;
    SlotView views[MAX_LANES];
    Request requests[MAX_LANES];
    uint64_t batch; /* a bit for each lane that has been served and not yet answered */
    int latest;     /* of those */
    Waker waker;
    int turn;               /* the lane to look at next */
    int process, processes; /* it serves the lanes that equal the first, modulo the second */
    bool tracing;
    Trace trace;
} self = {.processes = 1};

static void write_words(const Request *request) {
    static const Array arrays[] = {ARRAY_KEYS, ARRAY_SORTED, ARRAY_INDICES, ARRAY_BEGINS,
                                   ARRAY_LENGTHS};
    const sortfuzz_call *call = &request->call;
    CallWords *words = self.words;
    *words =
        (CallWords){call->op,
                    call->dtype,
                    call->features,
                    call->rank,
                    call->axis,
                    call->k,
                    call->threads,
                    request->kept,
                    request->mapped_dim,
                    request->sort_keys,
                    request->plan.size > WINDOW_SIZE,
                    .cpu_form_at = request->cpu_form ? cpu_form_at(self.setup.arena_size) : -1};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        const Span *span = &request->plan.spans[arrays[i]];
        int64_t size = max_of(span->element_size, 1);
        words->arrays[i].at = span->at;
        words->arrays[i].count = span->size / size;
        words->arrays[i].origin = (span->origin - span->at) / size;
    }
    memcpy(words->shape, call->shape, sizeof call->shape);
    memcpy(words->strides, call->strides, sizeof call->strides);
    memcpy(words->out_strides, call->out_strides, sizeof call->out_strides);
}

bool bridge_open(int shared, BridgeSetup *told, CallWords *words) {
    Error error;
    self.shared = shared_map(shared, 0, sizeof(ExecutorShared), &error);
    if (!self.shared)
        return false;
    const Setup *setup = memcpy(&self.setup, &self.shared->setup, sizeof self.setup);
    self.words = words;
    *told = (BridgeSetup){setup->lanes, setup->gpu >= 0,   setup->arena_size, WINDOW_SIZE,
                          setup->spell, setup->spell_bits, setup->one_process};
    write_words(&setup->request);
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
                              .ops = declared->ops,
                              .accepts = declared->accepts &
                                         ~(FEATURES_OF_PYTHON | ops_lack(declared->ops)),
                              .length = declared->sizes[SIZES_OF_LENGTH],
                              .lines = declared->sizes[SIZES_OF_LINES],
                              .k = declared->sizes[SIZES_OF_K],
                              .padding = declared->padding,
                              .max_rank = declared->max_rank,
                              .serial = true,
                              .max_count = declared->max_count,
                              .contract = declared->contract,
                              .sort = never_called};
    if (!profile_of(&target, profile, &error)) {
        error_prefix(&error, declared->file);
        executor_shared_give_up(self.shared, STAGE_BAD_TARGET, &error);
    }
    profile->accepts |= declared->accepts;

    memcpy(profile->op_lacks, declared->op_lacks, sizeof profile->op_lacks);
    memcpy(profile->op_needs, declared->op_needs, sizeof profile->op_needs);
    profile->contract.indices_only_ops = declared->indices_only_ops;
    profile->python = profile->can_spell = true;
    profile->compiles = declared->compiles;
    profile->compiles_layouts = declared->compiles_layouts;
    profile->compile_seconds = declared->compile_seconds;
    profile->has_cpu_form = declared->has_cpu_form;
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

void bridge_share_lanes(int process, int processes) {
    self.process = process;
    self.processes = processes;
    self.shared->pids[process] = getpid();
}

/* On a GPU one wait serves a whole batch. Half the lanes leaves the rest at work meanwhile. */
static int largest_batch(void) {
    return self.shared->profile.device == SORTFUZZ_CUDA
               ? (self.setup.lanes / self.processes + 1) / 2
               : 1;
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
    if (++self.shared->processes == (uint32_t)self.processes)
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
    Reply *reply = reply_of(lane);
    write_words(request);
    reply->status = SORTFUZZ_OK;
    reply->context_lost = false;
    reply->cpu_form = request->cpu_form;
    reply->thrown[0] = '\0';
    reply->lacks_keys = false;
    reply->result = request_result(request);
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
            if (lane % self.processes == self.process &&
                slot_take(self.views[lane].slot, &self.requests[lane])) {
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
    reply->context_lost = status == STATUS_CONTEXT_LOST;
    reply->status = reply->context_lost ? SORTFUZZ_CUDA_ERROR : status;
    SET_TEXT(reply->thrown, "%s", thrown);
    SET_TEXT(reply->result.message, "%s", message);
}

void bridge_reshape(int lane, int dtype, int rank, const int64_t *shape) {
    sortfuzz_result *result = &reply_of(lane)->result;
    *result = (sortfuzz_result){.dtype = (uint32_t)dtype, .rank = rank};
    memcpy(result->shape, shape, (size_t)min_of(rank, MAX_RANK) * sizeof *shape);
}

void bridge_lose_cpu_form(int lane) {
    reply_of(lane)->cpu_form = false;
}

void bridge_lack_keys(int lane) {
    reply_of(lane)->lacks_keys = true;
}

void bridge_answer(void) {
    if (__builtin_popcountll(self.batch) > 1)
        waker_answer(&self.waker, self.requests, self.batch);
    else
        slot_answer(self.views[self.latest].slot, &self.requests[self.latest]);
    self.batch = 0;
}
