/* What AFL++'s driver needs of us. Its mutator is a library of its own, afl_mutator.c. */
#include "harness/engine/entry.h"

#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/shm.h>

extern uint8_t *__afl_area_ptr;
extern uint32_t __afl_map_size;

const bool ENGINE_WANTS_ONLY_NEWS = false;

uint8_t *engine_map(void) {
    return __afl_area_ptr;
}

static void die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* Linux keeps a removed segment until its last user is gone, and still lets us attach to it. */
static void remove_when_unused(const char *variable) {
    const char *id = getenv(variable);
    if (id)
        shmctl((int)strtol(id, NULL, 10), IPC_RMID, NULL);
}

void engine_initialize(void) {
    /* The fork server reports this to afl-fuzz, which then scans no more than it. */
    __afl_map_size = MAP_SIZE;
    if (!getenv(LANE_VARIABLE))
        return;
    /* afl-fuzz cleans up only when it is asked to stop, and not when it is killed. */
    die_with_parent();
    pthread_atfork(NULL, NULL, die_with_parent);
    remove_when_unused("__AFL_SHM_ID");
    remove_when_unused("__AFL_SHM_FUZZ_ID");
}
