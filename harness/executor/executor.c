#include "harness/executor/executor.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { START_SECONDS = 120 };

/* A thread stops no executor of another. */
static _Thread_local Executor *executors;
static _Thread_local bool taking_turns;

bool executors_take_turns(void) {
    return taking_turns;
}

static void unlist(const Executor *executor) {
    Executor **link = &executors;
    while (*link && *link != executor)
        link = &(*link)->next;
    if (*link)
        *link = executor->next;
}

void executor_move(Executor *to, Executor *from) {
    unlist(from);
    *to = *from;
    *from = (Executor){0};
    to->next = executors;
    executors = to;
}

static void make_way_for(Executor *executor) {
    executor->overlapped = false;
    for (Executor *other = executors; other && executor->setup.gpu >= 0; other = other->next) {
        if (other->setup.gpu < 0 || !other->process.pid)
            continue;
        if (taking_turns)
            process_kill(&other->process);
        else
            executor->overlapped = other->overlapped = true;
    }
}

bool executor_create(Executor *executor, const TargetFile *file, const Setup *setup, Error *error) {
    *executor = (Executor){.file = file, .setup = *setup, .next = executors};
    executors = executor;
    executor->setup.dry = file->dry;
    executor->setup.host_marks = file->host_reached_fd;
    executor->fd = shared_create(executor_shared_size(setup), error);
    if (executor->fd >= 0)
        executor->shared = shared_map(executor->fd, 0, sizeof(ExecutorShared), error);
    return executor->shared != NULL;
}

void executor_destroy(Executor *executor) {
    unlist(executor);
    process_kill(&executor->process);
    sanitizer_close(&executor->log);
    if (executor->shared)
        munmap(executor->shared, sizeof(ExecutorShared));
    if (executor->fd > 0)
        close(executor->fd);
    *executor = (Executor){0};
}

static bool start_process(Executor *executor, Error *error) {
    if (executor->file->fork_server)
        return fork_server_fork(executor->file->fork_server, executor->file->path.text,
                                executor->fd, &executor->process, error);
    Path program = path_in_tree(executor->file->sanitized ? "lib/sortfuzz/executor-asan"
                                                          : "lib/sortfuzz/executor");
    const char *const argv[] = {program.text, executor->file->path.text, NULL};
    Launch launch = {.argv = argv, .fds = {executor->fd}, .fd_count = 1, .core = -1};
    Tool tool = executor->setup.tool;
    if (tool == TOOL_MARKS)
        launch.fds[launch.fd_count++] = executor->file->reached_fd;
    else if (executor->setup.host_marks)
        launch.fds[launch.fd_count++] = executor->file->host_reached_fd;
    if (tool_is_sanitizer(tool))
        return sanitizer_start(tool, &executor->process, &launch, &executor->log, error);
    return process_start(&executor->process, &launch, error);
}

static void note_loaded(void *loaded, pid_t pid) {
    loaded_add_mapped(loaded, pid);
}

bool executor_launch(Executor *executor, Error *error) {
    process_kill(&executor->process);
    make_way_for(executor);
    memset(executor->shared, 0, sizeof(ExecutorShared));
    executor->shared->setup = executor->setup;
    executor->shared->setup.one_process = taking_turns;
    executor->stage = STAGE_STARTING;
    if (!start_process(executor, error))
        return false;
    executor->process.before_kill = executor->file->loaded ? note_loaded : NULL;
    executor->process.owner = executor->file->loaded;
    return true;
}

static bool fail_to_start(Executor *executor, Error *error) {
    Process *process = &executor->process;
    bool slow = process_running(process);
    process_kill(process);
    char disposition[64];
    process_describe_exit(process, disposition, sizeof disposition);
    if (executor->stage != STAGE_STARTING)
        *error = executor->shared->error;
    else if (slow)
        error_set(error, "the executor did not start within %d seconds", START_SECONDS);
    else
        error_set(error, "the executor %s while starting: %s", disposition, process->last_words);
    text_tame(error->text, sizeof error->text);
    return false;
}

static bool await_stage(Executor *executor, Error *error) {
    ExecutorShared *shared = executor->shared;
    for (double limit = now() + START_SECONDS;
         shared->stage == STAGE_STARTING && now() < limit && process_running(&executor->process);)
        word_wait(&shared->stage, STAGE_STARTING, 0.01);
    executor->stage = shared->stage;
    executor->profile = shared->profile;
    SET_TEXT(executor->device, "%.*s", (int)sizeof shared->device - 1, shared->device);
    return executor->stage == STAGE_READY || fail_to_start(executor, error);
}

bool executor_await(Executor *executor, Error *error) {
    double began = now();
    if (executor->stage == STAGE_READY || await_stage(executor, error))
        return true;
    /* One for a Python target may have split into several processes. */
    bool shares_device =
        executor->overlapped || (executor->file->fork_server && executor->setup.lanes > 1);
    if (!shares_device || taking_turns || now() > began + START_SECONDS || stop_requested())
        return false;
    taking_turns = true;
    return taking_turns = executor_launch(executor, error) && await_stage(executor, error);
}

static Kind kind_of_fault(int signal, const char *cause) {
    if (signal == SIGFPE || strstr(cause, "divide") || strstr(cause, "integer") ||
        strstr(cause, "shift") || strstr(cause, "float-cast"))
        return KIND_ARITHMETIC_FAULT;
    if (signal == SIGSEGV || signal == SIGBUS || !strncmp(cause, "ASan", 4) ||
        strstr(cause, "pointer") || strstr(cause, "bounds"))
        return KIND_MEMORY_FAULT;
    return KIND_CRASH;
}

void executor_exit_verdict(Executor *executor, Verdict *verdict) {
    Process *process = &executor->process;
    char cause[sizeof executor->shared->fault.cause], disposition[64] = "died of SIGFPE";
    SET_TEXT(cause, "%.*s", (int)sizeof cause - 1, executor->shared->fault.cause);
    int signal = SIGFPE;
    if (!process->pid) {
        signal = WIFSIGNALED(process->status) ? WTERMSIG(process->status) : 0;
        process_describe_exit(process, disposition, sizeof disposition);
    }
    *verdict = (Verdict){.kind = kind_of_fault(signal, cause), .fatal = true};
    /* An abort or exit often follows a line that says why. */
    text_tame(cause, sizeof cause);
    const char *line = process_last_line(process);
    if (cause[0])
        SET_TEXT(verdict->detail, "%s", cause);
    else if (verdict->kind == KIND_CRASH && line[0])
        SET_TEXT(verdict->detail, "the target %s after writing: %s", disposition, line);
    else
        SET_TEXT(verdict->detail, "the target %s", disposition);
    text_tame(verdict->detail, sizeof verdict->detail);
}
