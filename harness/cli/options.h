/* The command line. */
#ifndef SORTFUZZ_OPTIONS_H
#define SORTFUZZ_OPTIONS_H

#include "harness/catalog/catalog.h"
#include "harness/engine/engines.h"
#include "harness/generate/mix.h"

typedef struct Words {
    const char **items;
    size_t count;
} Words;

typedef struct Options {
    unsigned command; /* its FOR_ bit */
    Words operands;
    Words targets;
    Argv cflags, old_cflags, new_cflags;
    Words old_flag_texts;   /* as they were given, for --base to resolve in its own tree */
    const char *base;       /* NULL if not given */
    const Relocation *move; /* for its side */
    double seconds;         /* 0 if not given, like `runs` */
    uint64_t runs;
    Engine engine;
    int jobs;
    uint64_t seed;
    int gpu;
    double timeout;
    const char *out;
    const char *corpus; /* NULL if not given, like `known` */
    const char *known;
    const char *share;
    const char *cccl;
    const char *call; /* for keys in a .npy file; NULL if not given */
    const char *form;
    const char *python;
    Mix mix;
    uint32_t stresses;
    int64_t memory; /* 0 if not given */
    bool huge;
    bool feedback;
    bool dry_run;
    bool first;
    bool strict;
    bool mark_fixed;
    bool json;
    bool sanitize;
    bool no_marks;
    const char *diff; /* NULL if not given */
} Options;

/* Which commands take an option. */
enum { FOR_TARGETS = 1, FOR_RUN = 2, FOR_REPLAY = 4, FOR_SHRINK = 8, FOR_SHOW = 16 };
enum { FOR_NEW = 256, FOR_COMPARE = 512, FOR_REPORT = 1024, FOR_SETTINGS = 2048 };

typedef struct Command {
    const char *name;
    const char *operands;
    const char *purpose;
    unsigned mark;
    size_t least_operands, most_operands;
    int (*run)(const Options *options);
} Command;

/* `argv` starts at the command's name. With --help it prints the help and exits. */
bool options_parse(const Command *command, int argc, const char **argv, Options *options,
                   Error *error);

/* The folder of known findings, or NULL if there is none. */
const char *options_known(const Options *options);

CatalogOptions options_for_catalog(const Options *options);

/* How long to fuzz: INFINITY with --runs alone. */
double options_seconds(const Options *options);

/* Whether each target has one turn with all the lanes, whatever it leaves of its time. */
static inline bool options_give_one_turn(const Options *options) {
    return options->runs || options->first || options->huge || !options->feedback;
}

/* Prints the error, and returns the status to exit with. */
int complain(int status, const Error *error);

/* For a command whose result is what it prints: whether all of that was written. */
bool output_arrived(Error *error);

int command_targets(const Options *options);
int command_settings(const Options *options);
int command_new(const Options *options);
int command_run(const Options *options);
int command_compare(const Options *options);
int command_replay(const Options *options);
int command_shrink(const Options *options);
int command_show(const Options *options);
int command_report(const Options *options);

#endif
