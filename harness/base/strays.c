/* A run's processes carry a random number as their limit on file locks, which Linux stores but does
 * not enforce. Unlike a process group, a parent, a descriptor or a variable, a limit survives
 * setsid, a double fork and any exec, and it takes no privilege as a namespace or a cgroup would.
 */
#include "harness/base/strays.h"

#include "harness/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process that is stuck in a driver may never die. */
enum { PATIENCE_SECONDS = 5 };

static rlim_t tag;
static pid_t reaper;
static int lifeline; /* the reaper sets to work when this is closed */

static bool is_zombie(const char *folder) {
    Bytes stat;
    Error ignored;
    if (!file_read(path_of("%s/stat", folder).text, 1 << 20, &stat, &ignored))
        return true;
    const char *name_end = strrchr((char *)stat.data, ')');
    bool zombie = !name_end || !strncmp(name_end, ") Z", 3);
    bytes_free(&stat);
    return zombie;
}

/* Returns whether any was alive, and so may have forked meanwhile. */
static bool kill_tagged(void) {
    Listing processes;
    Error ignored;
    bool any = false;
    folder_list("/proc", &processes, &ignored);
    for (size_t i = 0; i < processes.count; i++) {
        pid_t pid = (pid_t)strtol(path_last_part(processes.paths[i]), NULL, 10);
        struct rlimit limit;
        if (pid <= 0 || prlimit(pid, RLIMIT_LOCKS, NULL, &limit) != 0 || limit.rlim_cur != tag)
            continue;
        bool alive = !is_zombie(processes.paths[i]);
        any |= kill(pid, SIGKILL) == 0 && alive;
    }
    listing_free(&processes);
    return any;
}

/* In a session and under a name of its own, so that what kills sortfuzz misses it. */
static _Noreturn void be_reaper(int watched) {
    setsid();
    prctl(PR_SET_NAME, "reaper");
    signal(SIGTERM, SIG_IGN);
    char nothing;
    TEMP_FAILURE_RETRY(read(watched, &nothing, 1));
    for (double limit = now() + PATIENCE_SECONDS; kill_tagged() && now() < limit;)
        usleep(1000);
    _exit(EXIT_CLEAN);
}

static void await_reaper(void) {
    close(lifeline);
    TEMP_FAILURE_RETRY(waitpid(reaper, NULL, 0));
}

void strays_watch(void) {
    int ends[2];
    uint64_t number;
    if (getrandom(&number, sizeof number, 0) != sizeof number || pipe2(ends, O_CLOEXEC) != 0)
        return;
    tag = number >> 2 | UINT64_C(1) << 62;
    lifeline = ends[1];
    if ((reaper = fork()) == 0) {
        close(lifeline);
        be_reaper(ends[0]);
    }
    close(ends[0]);
    if (reaper > 0)
        atexit(await_reaper);
}

void strays_tag_self(void) {
    struct rlimit limit;
    if (tag && getrlimit(RLIMIT_LOCKS, &limit) == 0)
        setrlimit(RLIMIT_LOCKS, &(struct rlimit){tag, limit.rlim_max});
}
