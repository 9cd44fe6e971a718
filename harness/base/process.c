#include "harness/base/process.h"

#include "harness/base/file.h"
#include "harness/base/strays.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void become(const Launch *launch, pid_t parent, int output, int report) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_BROKEN);
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* Fixed addresses make a fault repeat. A container may refuse them. */
    personality(ADDR_NO_RANDOMIZE);
    if (launch->core >= 0)
        pin_thread(launch->core);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    int spare = FIRST_SHARED_FD + MAX_SHARED_FDS;
    report = fcntl(report, F_DUPFD_CLOEXEC, spare);
    int copies[MAX_SHARED_FDS];
    for (int i = 0; i < launch->fd_count; i++)
        copies[i] = fcntl(launch->fds[i], F_DUPFD_CLOEXEC, spare);
    for (int i = 0; i < launch->fd_count; i++)
        dup2(copies[i], FIRST_SHARED_FD + i);
    for (const char *const *pair = launch->environment; pair && *pair; pair += 2)
        setenv(pair[0], pair[1], 1);
    execvp(launch->argv[0], (char *const *)launch->argv);
    int cause = errno;
    _exit(write(report, &cause, sizeof cause) > 0 ? 127 : EXIT_BROKEN);
}

static bool start(Process *process, const Launch *launch, int pipe_flags, Error *error) {
    *process = (Process){0};
    int output[2], report[2];
    if (pipe2(output, O_CLOEXEC | pipe_flags) != 0 || pipe2(report, O_CLOEXEC) != 0)
        return fail(error, "cannot start %s: %s", launch->argv[0], strerror(errno));
    pid_t parent = getpid();
    pid_t pid = fork();
    /* A program that is run to its end may leave a server on purpose, as sccache does. */
    if (pid == 0 && pipe_flags & O_NONBLOCK)
        strays_tag_self();
    if (pid == 0)
        become(launch, parent, output[1], report[1]);
    int cause = pid < 0 ? errno : 0;
    close(output[1]);
    close(report[1]);
    if (pid > 0 && TEMP_FAILURE_RETRY(read(report[0], &cause, sizeof cause)) > 0)
        waitpid(pid, NULL, 0);
    close(report[0]);
    if (cause) {
        close(output[0]);
        return fail(error, "cannot start %s: %s", launch->argv[0], strerror(cause));
    }
    *process = (Process){.pid = pid, .output = output[0]};
    return true;
}

bool process_start(Process *process, const Launch *launch, Error *error) {
    return start(process, launch, O_NONBLOCK, error);
}

static void collect_output(Process *process) {
    char text[sizeof process->last_words + 65536];
    size_t kept = strlen(process->last_words);
    memcpy(text, process->last_words, kept);
    ssize_t got = read(process->output, text + kept, sizeof text - kept);
    if (got <= 0)
        return;
    size_t size = kept + (size_t)got;
    size_t tail = (size_t)min_of((int64_t)size, sizeof process->last_words - 1);
    SET_TEXT(process->last_words, "%.*s", (int)tail, text + size - tail);
}

static void reap(Process *process) {
    kill(-process->pid, SIGKILL);
    kill(process->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process->pid, &process->status, 0));
    while (TEMP_FAILURE_RETRY(waitpid(-process->pid, NULL, 0)) > 0) { /* its orphans */
    }
    collect_output(process);
    close(process->output);
    process->pid = 0;
}

bool process_running(Process *process) {
    if (!process->pid)
        return false;
    siginfo_t ended = {0};
    waitid(P_PID, (id_t)process->pid, &ended, WEXITED | WNOHANG | WNOWAIT);
    if (ended.si_pid)
        reap(process);
    else
        collect_output(process);
    return process->pid != 0;
}

void process_send_kill(const Process *process) {
    if (process->pid && process->before_kill)
        process->before_kill(process->owner, process->pid);
    if (process->pid)
        kill(-process->pid, SIGKILL);
}

void process_kill(Process *process) {
    process_send_kill(process);
    if (process->pid)
        reap(process);
}

bool process_was_killed(const Process *process) {
    int number = WIFSIGNALED(process->status) ? WTERMSIG(process->status) : 0;
    return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
}

void process_describe_exit(const Process *process, char *text, size_t size) {
    if (!WIFSIGNALED(process->status)) {
        snprintf(text, size, "exited with status %d", WEXITSTATUS(process->status));
        return;
    }
    const char *name = sigabbrev_np(WTERMSIG(process->status));
    snprintf(text, size, "died of SIG%s", name ? name : "RT");
}

const char *process_last_line(Process *process) {
    char *words = process->last_words;
    for (size_t length = strlen(words); length && words[length - 1] == '\n';)
        words[--length] = '\0';
    const char *newline = strrchr(words, '\n');
    return newline ? newline + 1 : words;
}

int64_t process_private_memory(const Process *process) {
    Bytes status;
    Error ignored;
    if (!file_read(path_of("/proc/%d/status", process->pid).text, 1 << 20, &status, &ignored))
        return 0;
    const char *line = strstr((char *)status.data, "RssAnon:");
    int64_t bytes = line ? strtoll(line + strlen("RssAnon:"), NULL, 10) * 1024 : 0;
    bytes_free(&status);
    return bytes;
}

bool process_run(Process *process, const char *const *argv, Bytes *output, Error *error) {
    if (!start(process, &(Launch){.argv = argv, .core = -1}, 0, error))
        return false;
    *output = (Bytes){0};
    for (ssize_t got = 1; got > 0; output->size += (size_t)max_of(got, 0)) {
        output->data = reallocate(output->data, output->size + 4097, 1);
        got = TEMP_FAILURE_RETRY(read(process->output, output->data + output->size, 4096));
    }
    output->data[output->size] = 0;
    /* A program may close its output a moment before it exits. */
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)process->pid, &(siginfo_t){0}, WEXITED | WNOWAIT));
    process_kill(process);
    return true;
}

bool process_capture(const char *const *argv, Bytes *output, Error *error) {
    return process_run(&(Process){0}, argv, output, error);
}

static volatile sig_atomic_t stop_signal;

static void note_stop(int number) {
    stop_signal = number;
}

static void note_nothing(int number) {
    (void)number;
}

void stop_on_signals(void) {
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = note_stop, .sa_flags = SA_RESTART},
                  NULL);
    /* A child's death cuts word_wait short. A closed pipe only fails a write. */
    const int harmless[] = {SIGCHLD, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        sigaction(harmless[i],
                  &(struct sigaction){.sa_handler = note_nothing, .sa_flags = SA_RESTART}, NULL);
}

bool stop_requested(void) {
    return stop_signal != 0;
}

/* The least that a control group or one above it allows. In a container, its own is the root. */
static int64_t group_limit(const char *mount, const char *group, const char *file) {
    int64_t least = INT64_MAX;
    for (Path folder = path_of("%s", group);; *strrchr(folder.text, '/') = '\0') {
        Bytes text;
        Error ignored;
        if (file_read(path_of("%s%s/%s", mount, folder.text, file).text, 64, &text, &ignored)) {
            int64_t limit = strtoll((char *)text.data, NULL, 10); /* 0 for "max" */
            least = limit > 0 ? min_of(least, limit) : least;
            bytes_free(&text);
        }
        if (!strchr(folder.text, '/'))
            return least;
    }
}

int64_t memory_limit(const char *groups, const char *mount) {
    int64_t least = INT64_MAX;
    char *copy = text_copy(groups), *rest = copy;
    for (char *line, *group; (line = strsep(&rest, "\n"));) {
        if (!strncmp(line, "0::", 3))
            least = min_of(least, group_limit(mount, line + 3, "memory.max"));
        else if ((group = strstr(line, ":memory:")))
            least = min_of(least, group_limit(path_of("%s/memory", mount).text,
                                              group + strlen(":memory:"), "memory.limit_in_bytes"));
    }
    free(copy);
    return least;
}

int64_t machine_memory(void) {
    static _Atomic int64_t known;
    Bytes groups = {0};
    Error ignored;
    if (!known) {
        bool listed = file_read("/proc/self/cgroup", 1 << 16, &groups, &ignored);
        known = min_of((int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                       memory_limit(listed ? (char *)groups.data : "", "/sys/fs/cgroup"));
        bytes_free(&groups);
    }
    return known;
}

int core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

int current_core(void) {
    return (int)max_of(sched_getcpu(), 0);
}

int core_after(int first, int index) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        return -1;
    for (int core = first;; core = (core + 1) % CPU_SETSIZE)
        if (CPU_ISSET(core, &cores) && index-- == 0)
            return core;
}

void pin_thread(int core) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(core, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
}

int shared_create(size_t size, Error *error) {
    int fd = memfd_create("sortfuzz", MFD_CLOEXEC);
    if (fd >= 0 && ftruncate(fd, (off_t)size) == 0)
        return fd;
    error_set(error, "cannot make %zu MiB of shared memory: %s", size >> 20,
              errno == EFBIG ? "it counts as a file, and `ulimit -f` is too low" : strerror(errno));
    close(fd);
    return -1;
}

void *shared_map(int fd, size_t offset, size_t size, Error *error) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);
    if (memory != MAP_FAILED)
        return memory;
    struct rlimit limit;
    bool limited =
        errno == ENOMEM && getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    error_set(error, "cannot map %zu MiB of shared memory: %s", size >> 20,
              limited ? "`ulimit -v` is too low" : strerror(errno));
    return NULL;
}

void word_wait(_Atomic uint32_t *word, uint32_t expected, double seconds) {
    time_t whole = (time_t)seconds;
    struct timespec limit = {whole, (long)((seconds - (double)whole) * 1e9)};
    syscall(SYS_futex, word, FUTEX_WAIT, expected, &limit, NULL, 0);
}

void word_wake(_Atomic uint32_t *word) {
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}
