#include "harness/executor/nursery.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { IMPORT_SECONDS = 300, LAST_SECONDS = 3 };

/* Our folder takes the place of the current one on the path, where a checkout of the framework
 * would hide the installed one. Any Python can parse this. */
static const char BOOT[] =
    "import sys\n"
    "if sys.version_info < (3, 8): sys.exit('it needs Python 3.8 or later')\n"
    "sys.path[:] = [sys.argv[1]] + [p for p in sys.path if p]\n"
    "import sortfuzz_python.nursery as nursery\n"
    "nursery.main()\n";

Nursery *nursery_create(const char *python, int gpu) {
    Nursery *nursery = allocate(1, sizeof *nursery);
    /* A bare "python3" is looked for on PATH, even beside a folder of that name. */
    bool folder =
        path_is_folder(python) && (strchr(python, '/') || strncmp(python, "python", 6) != 0);
    nursery->python = path_of("%s%s", python, folder ? "/bin/python" : "");
    nursery->gpu = gpu;
    return nursery;
}

void nursery_stop(Nursery *nursery) {
    pid_t group = nursery->process.pid;
    process_kill(&nursery->process);
    /* Its spare. */
    while (group && TEMP_FAILURE_RETRY(waitpid(-group, NULL, 0)) > 0) {
    }
    if (nursery->socket)
        close(nursery->socket);
    nursery->socket = 0;
    nursery->forked = false;
}

bool nursery_start(Nursery *nursery, const char *target, Error *error) {
    int ends[2];
    if (nursery->process.pid)
        return true;
    nursery_stop(nursery);
    /* An executor is born an orphan, and so comes to us. */
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, "cannot start %s: %s", nursery->python.text, strerror(errno));
    Path folder = path_in_tree("lib/sortfuzz/python"), gpu = path_of("%d", nursery->gpu);
    const char *const argv[] = {
        nursery->python.text,      "-B", "-c", BOOT, folder.text, target, gpu.text,
        nursery->log ? "log" : "", NULL};
    Launch launch = {
        .argv = argv, .fds = {ends[1], nursery->log}, .fd_count = nursery->log ? 2 : 1, .core = -1};
    bool started = process_start(&nursery->process, &launch, error);
    close(ends[1]);
    nursery->socket = ends[0];
    return started;
}

/* An order is our process ID, with the hall and the pipe for the executor's output. */
static void send_order(const Nursery *nursery, const int fds[2]) {
    int32_t self = getpid();
    union {
        struct cmsghdr header;
        char room[CMSG_SPACE(2 * sizeof(int))];
    } rights = {
        {.cmsg_len = CMSG_LEN(2 * sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&rights.header), fds, 2 * sizeof(int));
    struct msghdr message = {.msg_iov = &(struct iovec){&self, sizeof self},
                             .msg_iovlen = 1,
                             .msg_control = &rights,
                             .msg_controllen = sizeof rights};
    sendmsg(nursery->socket, &message, MSG_NOSIGNAL);
}

static bool await_child(Nursery *nursery, int32_t *pid, Error *error) {
    Process *process = &nursery->process;
    double limit = now() + IMPORT_SECONDS;
    while (process_running(process) && now() < limit) {
        /* A finding that is being saved still needs its reproducer. */
        if (stop_requested())
            limit = fmin(limit, now() + (nursery->forked ? LAST_SECONDS : 0));
        if (poll(&(struct pollfd){nursery->socket, POLLIN, 0}, 1, 20) > 0 &&
            recv(nursery->socket, pid, sizeof *pid, 0) == sizeof *pid)
            return true;
    }
    char fate[64];
    process_fate(process, fate, sizeof fate);
    if (process->pid)
        error_set(error, "%s was stopped before its imports were done", nursery->python.text);
    else
        error_set(error, "%s %s: %s", nursery->python.text, fate, process_last_line(process));
    text_tame(error->text, sizeof error->text);
    nursery_stop(nursery);
    return false;
}

bool nursery_fork(Nursery *nursery, const char *target, int hall, Process *child, Error *error) {
    int output[2];
    int32_t pid;
    /* One that was killed from outside is replaced. One that failed has its reason to give. */
    if (nursery->forked && !process_running(&nursery->process))
        nursery_stop(nursery);
    if (!nursery_start(nursery, target, error))
        return false;
    if (pipe2(output, O_CLOEXEC | O_NONBLOCK) != 0)
        return fail(error, "cannot start an executor: %s", strerror(errno));
    send_order(nursery, (int[]){hall, output[1]});
    close(output[1]);
    if (!await_child(nursery, &pid, error)) {
        close(output[0]);
        return false;
    }
    nursery->forked = true;
    *child = (Process){.pid = pid, .output = output[0]};
    return true;
}
