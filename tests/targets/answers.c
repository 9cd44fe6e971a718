/* A "sort" that gives the answers in the file `answers`, as tests/system/agreement.c writes them.
 * Linked with a reproducer, it runs that once for each, and prints the exit statuses. */
#include "sortfuzz/target.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NO_FLAW, WRONG_DTYPE, WRONG_SHAPE, OVERRUN_SCRATCH };

static char answer[1 << 14];

__attribute__((constructor)) static void run_each_answer(void) {
    FILE *answers = fopen("answers", "r");
    while (answers && fgets(answer, sizeof answer, answers)) {
        int status = 0;
        if (fork() == 0) {
            close(STDOUT_FILENO);
            close(fileno(answers));
            return;
        }
        wait(&status);
        dprintf(STDOUT_FILENO, "%c", WIFEXITED(status) ? '0' + WEXITSTATUS(status) : 'E');
    }
    _exit(0);
}

static int32_t sort(sortfuzz_call *call) {
    char *arrays[] = {
        call->keys,         NULL, NULL, NULL, call->values, call->sorted, (char *)call->indices,
        call->sorted_values};
    char *at = answer, *scratch = call->scratch(call, 10);
    long status = strtol(at, &at, 10), flaw = strtol(at, &at, 10);
    call->result->in_keys = (uint32_t)strtol(at, &at, 10);
    call->result->in_values = (uint32_t)strtol(at, &at, 10);
    call->result->dtype ^= flaw == WRONG_DTYPE;
    call->result->rank += flaw == WRONG_SHAPE;
    if (!scratch)
        return SORTFUZZ_UNSUPPORTED;
    scratch[flaw == OVERRUN_SCRATCH ? 10 : 9] = 0;
    while (*at == ' ') {
        long array = strtol(at, &at, 10), size = strtol(at, &at, 10), element = strtol(at, &at, 10);
        uint64_t bits = strtoull(at, &at, 10);
        memcpy(arrays[array] + element * size, &bits, (size_t)size);
    }
    return (int32_t)status;
}

SORTFUZZ_TARGET(target) {
    target->sort = sort;
}
