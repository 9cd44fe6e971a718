/* Child processes, and the memory and wake-ups that they share. */
#ifndef SORTFUZZ_PROCESS_H
#define SORTFUZZ_PROCESS_H

#include "harness/base/base.h"

#include <stdatomic.h>
#include <sys/types.h>

/* A child finds the shared memory that it was given under these descriptors. */
enum { FIRST_SHARED_FD = 100, MAX_SHARED_FDS = 3 };

typedef struct Launch {
    const char *const *argv;        /* searched for on PATH */
    const char *const *environment; /* names and values in turn, added to ours; may be NULL */
    int fds[MAX_SHARED_FDS];
    int fd_count;
    int core; /* to pin it to, or -1 */
} Launch;

/* A child dies with us, ignores the terminal's signals, and never blocks on its output. */
typedef struct Process {
    pid_t pid; /* 0 once it has ended */
    int status;
    int output;
    char last_words[512];                        /* the end of what it wrote */
    void (*before_kill)(void *owner, pid_t pid); /* may be NULL */
    void *owner;
} Process;

bool process_start(Process *process, const Launch *launch, Error *error);

/* Also collects its output. */
bool process_running(Process *process);

/* Both kill it and what it started, and are safe on a zeroed or ended process. The first does not
 * wait, so that several can die at once; the second must still follow. */
void process_send_kill(const Process *process);
void process_kill(Process *process);

/* Whether it ended by a signal that only another process sends, such as SIGKILL. */
bool process_was_killed(const Process *process);

/* "exited with status 3" or "died of SIGFPE". */
void process_describe_exit(const Process *process, char *text, size_t size);

/* The last line that it wrote. */
const char *process_last_line(Process *process);

/* Memory that no file stands behind, in bytes. */
int64_t process_private_memory(const Process *process);

/* Both run a program to its end and return what it printed. The first also keeps how it ended. */
bool process_run(Process *process, const char *const *argv, Bytes *output, Error *error);
bool process_capture(const char *const *argv, Bytes *output, Error *error);

/* From here on, SIGINT, SIGTERM and SIGHUP only make stop_requested() true. */
void stop_on_signals(void);
bool stop_requested(void);

/* In bytes, within any limit of our container. The second gives that limit, or INT64_MAX, from the
 * text of /proc/self/cgroup and the folder where the groups are mounted. */
int64_t machine_memory(void);
int64_t memory_limit(const char *groups, const char *mount);

int core_count(void);
int current_core(void);

/* The number of the `index`th core that we may use, counting round from core `first`. */
int core_after(int first, int index);
void pin_thread(int core);

/* Sparse memory with no name, which goes when its last user does. Returns -1 on error. */
int shared_create(size_t size, Error *error);
void *shared_map(int fd, size_t offset, size_t size, Error *error);

/* Sleeps until woken, interrupted or `seconds` pass, unless *word is not `expected`. */
void word_wait(_Atomic uint32_t *word, uint32_t expected, double seconds);
void word_wake(_Atomic uint32_t *word);

#endif
