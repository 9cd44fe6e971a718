#include "harness/base/strays.h"
#include "harness/cli/options.h"
#include "harness/report/folder.h"

#include <signal.h>

extern const char SORTFUZZ_COMMIT[];

static const Command COMMANDS[] = {
    {"targets", "", "List each target, its version, and whether it can run here.", FOR_TARGETS, 0,
     0, command_targets},
    {"settings", "KEY ", "Print a setting of this project, with each value on a line.",
     FOR_SETTINGS, 1, 1, command_settings},
    {"new", "FILE ",
     "Write a starter: a .c, .cpp, .cu or .py file. With topk in its name, for a top-k.", FOR_NEW,
     1, 1, command_new},
    {"run", "[TARGET...] ",
     "Fuzz the targets; by default, all that can run here except the test sorts.", FOR_RUN, 0,
     SIZE_MAX, command_run},
    {"compare", "OLD NEW | --base REV TARGET... ",
     "Say what a change to a sort broke, fixed or altered.", FOR_COMPARE, 2, 2, command_compare},
    {"replay", "PATH... ", "Rerun saved inputs, case files, findings or folders of them.",
     FOR_REPLAY, 1, SIZE_MAX, command_replay},
    {"shrink", "PATH --target TARGET ", "Print the smallest case that still fails the same way.",
     FOR_SHRINK, 1, 1, command_shrink},
    {"show", "PATH ", "Print one saved input as JSON, as bytes or as a reproducer.", FOR_SHOW, 1, 1,
     command_show},
    {"report", "DIR... ", "Merge runs, and write HTML, JUnit, SARIF and Markdown.", FOR_REPORT, 1,
     SIZE_MAX, command_report},
};

static void print_usage(FILE *out) {
    fputs("sortfuzz is a fuzzer for sort and top-k kernels.\n\nUsage: sortfuzz COMMAND "
          "[OPTION...]\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        fprintf(out, "  %-8s %s\n", COMMANDS[i].name, COMMANDS[i].purpose);
    fputs("\n`sortfuzz COMMAND --help` lists a command's options.\n"
          "Exit status:\n"
          "  0  the sort was tested, and nothing new failed\n"
          "  1  a finding is new or has regressed\n"
          "  2  bad usage or a bad file\n"
          "  3  the sort was not fully tested; a message says why\n",
          out);
}

static int run(const Command *command, int argc, const char **argv) {
    static Options options;
    Error error;
    if (!options_parse(command, argc, argv, &options, &error))
        return complain(EXIT_USAGE, &error);
    strays_watch();
    int status = command->run(&options);
    if (status != EXIT_CLEAN && command->mark & (FOR_RUN | FOR_COMPARE | FOR_REPLAY))
        out_withdraw_pass(options.out);
    return status;
}

int main(int argc, const char **argv) {
    const char *word = argc > 1 ? argv[1] : "";
    stderr = text_guard(stderr);
    /* What these two print is a file, which must stay as it is. */
    if (strcmp(word, "show") != 0 && strcmp(word, "shrink") != 0)
        stdout = text_guard(stdout);
    /* A write past `ulimit -f` then fails like any other, in our children too. */
    signal(SIGXFSZ, SIG_IGN);
    if (!strcmp(word, "--version")) {
        printf("sortfuzz " SORTFUZZ_VERSION " (commit %s)\n", SORTFUZZ_COMMIT);
        return EXIT_CLEAN;
    }
    if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help")) {
        print_usage(stdout);
        return EXIT_CLEAN;
    }
    for (const Command *command = COMMANDS; command < COMMANDS + COUNT_OF(COMMANDS); command++)
        if (!strcmp(word, command->name))
            return run(command, argc - 1, argv + 1);
    if (argc > 1)
        fprintf(stderr, "sortfuzz: there is no command \"%s\"\n\n", word);
    print_usage(stderr);
    return EXIT_USAGE;
}
