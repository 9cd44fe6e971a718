#include "harness/executor/sanitizer.h"

#include <unistd.h>

bool sanitizer_find(Path *program, Error *error) {
    const char *path = getenv("PATH"), *toolkit = getenv("CUDA_PATH");
    char *folders;
    size_t size;
    FILE *out = open_text(&folders, &size);
    fprintf(out, "%s:%s/bin", path ? path : "", toolkit ? toolkit : "/usr/local/cuda");
    fclose(out);
    bool found = false;
    for (char *rest = folders, *folder; !found && (folder = strsep(&rest, ":"));) {
        *program = path_of("%s/compute-sanitizer", *folder ? folder : ".");
        found = access(program->text, X_OK) == 0 && !path_is_folder(program->text);
    }
    free(folders);
    return found || fail(error,
                         "compute-sanitizer is not on PATH or in %s/bin; it comes with the "
                         "CUDA toolkit",
                         toolkit ? toolkit : "/usr/local/cuda");
}

void sanitizer_close(SanitizerLog *log) {
    if (log->fd > 0)
        close(log->fd);
    *log = (SanitizerLog){0};
}

bool sanitizer_start(Tool tool, Process *process, const Launch *launch, SanitizerLog *log,
                     Error *error) {
    static const char *const own_options[TOOL_COUNT] = {
        [TOOL_MEMCHECK] = "--padding=1024", /* so that one array does not follow another */
        [TOOL_RACECHECK] = "--racecheck-report=analysis",
        [TOOL_INITCHECK] = "--check-api-memory-access=no", /* a copy is no use of a value */
        [TOOL_SYNCCHECK] = "--missing-barrier-init-is-fatal=yes"};
    Path program;
    sanitizer_close(log);
    if (!sanitizer_find(&program, error) || (log->fd = shared_create(0, error)) < 0)
        return false;
    Path file = path_of("/proc/%d/fd/%d", getpid(), log->fd);
    const char *const argv[] = {program.text,
                                "--tool",
                                tool_name(tool),
                                own_options[tool],
                                "--log-file",
                                file.text,
                                "--print-limit=0",
                                "--demangle=simple",
                                "--show-backtrace=device",
                                "--report-api-errors=no",
                                "--destroy-on-device-error=kernel",
                                "--target-processes=application-only",
                                "--max-connections=64",
                                launch->argv[0],
                                launch->argv[1],
                                NULL};
    Launch under = *launch;
    under.argv = argv;
    return process_start(process, &under, error);
}
