/* The memory that the engines and the sortfuzz process share. No target can reach it.
 * A plain binary has one to itself. */
#ifndef SORTFUZZ_FUZZ_SHARED_H
#define SORTFUZZ_FUZZ_SHARED_H

#include "harness/case/trigger.h"
#include "harness/engine/case_counts.h"
#include "harness/engine/coverage_map.h"
#include "harness/engine/journal.h"
#include "harness/engine/pending_inputs.h"
#include "harness/engine/scope.h"
#include "harness/generate/mix.h"
#include "harness/generate/novelty.h"
#include "harness/generate/refusals.h"
#include "harness/marks/goal.h"
#include "reference/verdict.h"

enum {
    MAX_ENGINE_INPUT = 64 << 10,
    FUZZ_ARENA_SIZE = 320 << 20, /* holds 2^24 four-byte keys with their results and indices */
    MAX_REPRODUCED_TRIGGERS = 256
};

/* An engine finds FuzzShared and ExecutorShared under these descriptors, and its lane in this
 * variable. */
#define FUZZ_SHARED_FD FIRST_SHARED_FD
#define EXECUTOR_SHARED_FD (FIRST_SHARED_FD + 1)
#define LANE_VARIABLE "SORTFUZZ_LANE"

/* A lane that is FAILED or LOST waits until the sortfuzz process sets it FREE. */
typedef enum LaneState { LANE_FREE, LANE_BUSY, LANE_FAILED, LANE_LOST } LaneState;

/* In a comparison, the leader is fuzzed and the follower is given the same cases. */
typedef enum Role { ROLE_NONE, ROLE_LEADER, ROLE_FOLLOWER } Role;

typedef struct Lane {
    _Alignas(64) _Atomic uint32_t state;
    _Atomic double deadline; /* of the call in flight, or 0 */
    _Atomic double sent_at;
    _Atomic uint64_t checked;
    _Atomic uint64_t unstressed;
    _Atomic uint64_t unsupported;
    _Atomic uint64_t undelivered;
    _Atomic uint64_t inconclusive;
    _Atomic uint64_t steered;
    _Atomic double slow_until;  /* a dry case was slow, so until then large ones are not free */
    _Atomic int64_t most_lines; /* of a checked case */
    Scope scope;
    CaseCounts tried;
    Verdict verdict; /* when FAILED */
    uint32_t near_size;
    uint8_t near_input[512]; /* the latest that came near the goal */
    uint32_t input_size;
    uint8_t input[MAX_ENGINE_INPUT]; /* the latest */
} Lane;

/* A trigger of a finding that this run has reproduced. */
typedef struct ReproducedTrigger {
    Trigger trigger;
    uint32_t symptoms;
    bool fatal;
    _Atomic bool open; /* cases may go into a fatal one, until the lanes next stop */
    _Atomic uint64_t hits;
} ReproducedTrigger;

/* Cases that the sortfuzz process wants run, whatever they cost. The counts only rise. */
typedef struct PostedCases {
    Case cases[OP_COUNT * 2]; /* by their number, modulo this; none has a literal */
    _Atomic uint32_t posted, taken, done;
} PostedCases;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): what is often written lies apart */
typedef struct FuzzShared {
    Profile profile;
    Setup setup;
    Mix mix;
    uint32_t stresses; /* a BIT of each to draw from, or 0 for the usual shares */
    uint64_t seed;
    uint64_t runs; /* 0 for no limit */
    double deadline;
    double timeout;
    bool feedback;
    Role role;

    _Atomic uint32_t closed;   /* no lane may start a case */
    _Atomic uint32_t aborted;  /* no reply will come */
    _Atomic uint32_t doorbell; /* rung for the sortfuzz process */
    _Atomic double closed_at;  /* 0 once the cause has been dealt with */
    _Atomic uint32_t reproduced_count;
    _Atomic uint32_t unmet_dtypes, unmet_ops; /* a BIT of each that has yet to have a case */
    _Atomic double first_case;                /* when it was sent */
    _Alignas(64) _Atomic uint64_t started;
    ReproducedTrigger reproduced_triggers[MAX_REPRODUCED_TRIGGERS];
    Lane lanes[MAX_LANES];
    CoverageMap coverage;
    Novelty novelty;
    Refusals refusals;
    PendingInputs pending;
    _Atomic bool raised[1 << 16]; /* by the hash of a known trigger and a failure's place */
    Goal goal;
    PostedCases large;
    Journal journal;
} FuzzShared;

/* Both return NULL on error. The second is for a process that the sortfuzz process started. */
FuzzShared *fuzz_shared_create(int *fd, Error *error);
FuzzShared *fuzz_shared_attach(int *lane, Error *error);

void fuzz_shared_close(FuzzShared *fuzz);

static inline bool fuzz_shared_has_unmet(const FuzzShared *fuzz) {
    return fuzz->unmet_dtypes || fuzz->unmet_ops;
}

/* Counts a case in a lane's scope. */
void fuzz_shared_count(FuzzShared *fuzz, int lane, const Case *c, uint32_t features,
                       Disposition disposition);

/* The first known trigger that the case matches and that has one of the symptoms, or NULL. */
ReproducedTrigger *fuzz_shared_reproduced_trigger(FuzzShared *fuzz, const Case *c,
                                                  uint32_t symptoms);

/* Whether a case lies in the trigger of a known bug that costs an executor. */
bool fuzz_shared_is_fatal(const FuzzShared *fuzz, const Case *c);

#endif
