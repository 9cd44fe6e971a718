#include "harness/executor/fork_server.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

enum { IMPORT_SECONDS = 300, LAST_SECONDS = 3 };

/* Our folder takes the place of the current one on the path, where a checkout of the framework
 * would hide the installed one. Any Python can parse this. */
static const char BOOT[] =
    "import sys\n"
    "if sys.version_info < (3, 8): sys.exit('it needs Python 3.8 or later')\n"
    "sys.path[:] = [sys.argv[1]] + [p for p in sys.path if p]\n"
    "import sortfuzz_python.fork_server as fork_server\n"
    "fork_server.main()\n";

ForkServer *fork_server_create(const char *python, int gpu) {
    ForkServer *fork_server = allocate(1, sizeof *fork_server);
    /* A bare "python3" is looked for on PATH, even beside a folder of that name. */
    bool folder =
        path_is_folder(python) && (strchr(python, '/') || strncmp(python, "python", 6) != 0);
    fork_server->python = path_of("%s%s", python, folder ? "/bin/python" : "");
    fork_server->gpu = gpu;
    return fork_server;
}

void fork_server_stop(ForkServer *fork_server) {
    process_kill(&fork_server->process); /* and its spare, which is in its group */
    if (fork_server->socket)
        close(fork_server->socket);
    fork_server->socket = 0;
    fork_server->forked = false;
}

bool fork_server_start(ForkServer *fork_server, const char *target, Error *error) {
    int ends[2];
    if (fork_server->process.pid)
        return true;
    fork_server_stop(fork_server);
    /* An executor is born an orphan, and so comes to us. */
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, "cannot start %s: %s", fork_server->python.text, strerror(errno));
    Path folder = path_in_tree("lib/sortfuzz/python"), gpu = path_of("%d", fork_server->gpu),
         cache = cache_folder();
    const char *const argv[] = {fork_server->python.text,
                                "-B",
                                "-c",
                                BOOT,
                                folder.text,
                                target,
                                gpu.text,
                                fork_server->log ? "log" : "",
                                cache.text,
                                fork_server->move ? fork_server->move->from.text : NULL,
                                fork_server->move ? fork_server->move->to.text : NULL,
                                NULL};
    Launch launch = {.argv = argv,
                     .fds = {ends[1], fork_server->log},
                     .fd_count = fork_server->log ? 2 : 1,
                     .core = -1};
    bool started = process_start(&fork_server->process, &launch, error);
    close(ends[1]);
    fork_server->socket = ends[0];
    return started;
}

/* An order is our process ID, with ExecutorShared and the pipe for the executor's output. */
static void send_order(const ForkServer *fork_server, const int fds[2]) {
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
    sendmsg(fork_server->socket, &message, MSG_NOSIGNAL);
}

static bool await_child(ForkServer *fork_server, int32_t *pid, Error *error) {
    Process *process = &fork_server->process;
    double limit = now() + IMPORT_SECONDS;
    while (process_running(process) && now() < limit) {
        /* A finding that is being saved still needs its reproducer. */
        if (stop_requested())
            limit = fmin(limit, now() + (fork_server->forked ? LAST_SECONDS : 0));
        if (poll(&(struct pollfd){fork_server->socket, POLLIN, 0}, 1, 20) > 0 &&
            recv(fork_server->socket, pid, sizeof *pid, 0) == sizeof *pid)
            return true;
    }
    char disposition[64];
    process_describe_exit(process, disposition, sizeof disposition);
    if (process->pid)
        error_set(error, "%s was stopped before its imports were done", fork_server->python.text);
    else
        error_set(error, "%s %s: %s", fork_server->python.text, disposition,
                  process_last_line(process));
    text_tame(error->text, sizeof error->text);
    fork_server_stop(fork_server);
    return false;
}

bool fork_server_fork(ForkServer *fork_server, const char *target, int shared, Process *child,
                      Error *error) {
    int output[2];
    int32_t pid;
    /* One that was killed from outside is replaced. One that failed has its reason to give. */
    if (fork_server->forked && !process_running(&fork_server->process))
        fork_server_stop(fork_server);
    if (!fork_server_start(fork_server, target, error))
        return false;
    if (pipe2(output, O_CLOEXEC | O_NONBLOCK) != 0)
        return fail(error, "cannot start an executor: %s", strerror(errno));
    send_order(fork_server, (int[]){shared, output[1]});
    close(output[1]);
    if (!await_child(fork_server, &pid, error)) {
        close(output[0]);
        return false;
    }
    fork_server->forked = true;
    *child = (Process){.pid = pid, .output = output[0]};
    return true;
}
