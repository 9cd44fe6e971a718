#include "harness/cli/options.h"

#include "harness/catalog/cccl.h"
#include "harness/catalog/compiler.h"
#include "harness/cli/settings.h"
#include "harness/executor/slot.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <popt.h>
#include <unistd.h>

/* On more streams than this a GPU gains little. */
enum { USUAL_MOST_JOBS = 16 };

enum {
    OPTION_TARGET = 1,
    OPTION_BASE,
    OPTION_CFLAGS,
    OPTION_OLD_CFLAGS,
    OPTION_NEW_CFLAGS,
    OPTION_CCCL,
    OPTION_TIME,
    OPTION_RUNS,
    OPTION_ENGINE,
    OPTION_JOBS,
    OPTION_SEED,
    OPTION_OUT,
    OPTION_CORPUS,
    OPTION_SHARE,
    OPTION_KNOWN,
    OPTION_PYTHON,
    OPTION_GPU,
    OPTION_DRY_RUN,
    OPTION_TIMEOUT,
    OPTION_FIRST,
    OPTION_STRICT,
    OPTION_NO_FEEDBACK,
    OPTION_SIZES,
    OPTION_STRESS,
    OPTION_HUGE,
    OPTION_MEMORY,
    OPTION_SANITIZE,
    OPTION_DIFF,
    OPTION_NO_MARKS,
    OPTION_CALL,
    OPTION_MARK_FIXED,
    OPTION_AS,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_END
};

enum {
    FOR_FUZZERS = FOR_RUN | FOR_COMPARE,
    FOR_CALLERS = FOR_FUZZERS | FOR_REPLAY | FOR_SHRINK,
    FOR_ALL = FOR_CALLERS | FOR_TARGETS | FOR_SHOW
};

static const struct {
    unsigned commands;
    const char *name;
    const char *value;
    const char *help;
} OPTIONS[OPTION_END] = {
    [OPTION_TARGET] = {FOR_COMPARE | FOR_REPLAY | FOR_SHRINK | FOR_SHOW, "target", "TARGET",
                       "a target's name, a glob of names, or your own file"},
    [OPTION_BASE] = {FOR_COMPARE, "base", "REV",
                     "compare each operand in the working tree with itself at this git revision"},
    [OPTION_CFLAGS] = {FOR_CALLERS | FOR_SHOW, "cflags", "FLAGS",
                       "compiler flags for a .c, .cpp or .cu target; may be repeated"},
    [OPTION_OLD_CFLAGS] = {FOR_COMPARE, "old-cflags", "FLAGS", "the same, for OLD alone"},
    [OPTION_NEW_CFLAGS] = {FOR_COMPARE, "new-cflags", "FLAGS", "the same, for NEW alone"},
    [OPTION_CCCL] = {FOR_CALLERS | FOR_SHOW, "cccl", "DIR",
                     "compile the CUB, Thrust and .cu targets against this CCCL"},
    [OPTION_TIME] =
        {FOR_CALLERS, "time", "SECONDS",
         "the time limit, also as 90s, 10m or 2h (default 60; for replay it limits only triage)"},
    [OPTION_RUNS] = {FOR_FUZZERS, "runs", "N", "stop each target after N cases"},
    [OPTION_ENGINE] = {FOR_FUZZERS, "engine", "NAME", "libfuzzer (default) or afl"},
    [OPTION_JOBS] = {FOR_FUZZERS, "jobs", "N",
                     "parallel workers, or lanes (default: one per core, up to 16)"},
    [OPTION_SEED] = {FOR_CALLERS, "seed", "N", "the random seed (default: a new one)"},
    [OPTION_OUT] = {FOR_CALLERS | FOR_REPORT, "out", "DIR",
                    "where results go (default sortfuzz-out)"},
    [OPTION_CORPUS] = {FOR_FUZZERS, "corpus", "DIR",
                       "starting inputs, in place of the shipped ones"},
    [OPTION_SHARE] = {FOR_RUN, "share", "DIR",
                      "share the corpus with each run whose --out is in DIR"},
    [OPTION_KNOWN] = {FOR_CALLERS | FOR_REPORT, "known", "DIR",
                      "known findings, which do not fail the run (default crashes)"},
    [OPTION_PYTHON] = {FOR_ALL, "python", "PATH",
                       "the interpreter or environment for Python targets (default python3)"},
    [OPTION_GPU] = {FOR_ALL, "gpu", "N", "the GPU to use (default 0)"},
    [OPTION_DRY_RUN] = {FOR_RUN | FOR_REPLAY | FOR_SHRINK, "dry-run", NULL,
                        "run only the host code of CUDA targets: no GPU, and no values compared"},
    [OPTION_TIMEOUT] = {FOR_CALLERS, "timeout", "SECONDS",
                        "the limit for one call, which grows with its size (default 2)"},
    [OPTION_FIRST] = {FOR_FUZZERS, "first", NULL, "stop each target at its first new finding"},
    [OPTION_STRICT] = {FOR_FUZZERS | FOR_REPLAY | FOR_REPORT, "strict", NULL,
                       "also fail on a surprising result that the library's docs allow, or a "
                       "failure that did not repeat"},
    [OPTION_NO_FEEDBACK] = {FOR_RUN, "no-feedback", NULL, "ignore coverage, for benchmarks"},
    [OPTION_SIZES] = {FOR_RUN, "sizes", "SIZE:WEIGHT,...", "a fixed mix of sizes, for benchmarks"},
    [OPTION_STRESS] = {FOR_FUZZERS, "stress", "NAME,...",
                       "use only these stress tests, such as fence_after, or none"},
    [OPTION_HUGE] = {FOR_RUN, "huge", NULL, "run cases of around 2^24, 2^31 and 2^32 elements"},
    [OPTION_MEMORY] =
        {FOR_RUN | FOR_REPLAY | FOR_SHRINK, "memory", "SIZE",
         "host memory for one huge case, as 512M or 20G (default: half of the machine's)"},
    [OPTION_SANITIZE] = {FOR_RUN | FOR_REPLAY, "sanitize", NULL,
                         "also run the cases under compute-sanitizer's four tools"},
    [OPTION_DIFF] =
        {FOR_FUZZERS | FOR_REPLAY, "diff", "FILE",
         "steer towards the lines of this diff, and list those not reached (- is stdin)"},
    [OPTION_NO_MARKS] = {FOR_FUZZERS, "no-marks", NULL,
                         "turn off kernel coverage, delays and the check for division by zero"},
    [OPTION_CALL] =
        {FOR_REPLAY | FOR_SHRINK | FOR_SHOW, "call", "JSON",
         "the call on a .npy file, as {\"op\": \"topk\", \"k\": 50} (replay: by default, each op)"},
    [OPTION_MARK_FIXED] = {FOR_REPLAY, "mark-fixed", NULL,
                           "mark the findings that no longer reproduce as fixed"},
    [OPTION_AS] = {FOR_SHOW | FOR_SHRINK, "as", "FORM", "json (default), input or repro"},
    [OPTION_JSON] = {FOR_TARGETS, "json", NULL, "print JSON"},
    [OPTION_HELP] = {~0U, "help", NULL, "print this help"},
};

CatalogOptions options_for_catalog(const Options *options) {
    return (CatalogOptions){options->cflags,   options->cccl,    options->python, options->gpu,
                            options->no_marks, options->dry_run, options->move};
}

double options_seconds(const Options *options) {
    return options->seconds ? options->seconds : options->runs ? INFINITY : 60;
}

int complain(int status, const Error *error) {
    fflush(stdout);
    fprintf(stderr, "sortfuzz: %s\n", error->text);
    return status;
}

bool output_arrived(Error *error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail(error, "cannot write the output: %s", strerror(errno));
}

const char *options_known(const Options *options) {
    return options->known ? options->known : path_is_folder("crashes") ? "crashes" : NULL;
}

static void add_word(Words *words, const char *word) {
    words->items = reallocate(words->items, words->count + 1, sizeof *words->items);
    words->items[words->count++] = word;
}

static bool parse_count(const char *text, uint64_t least, uint64_t most, uint64_t *count,
                        Error *error) {
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return (isdigit((unsigned char)text[0]) && !*end && !errno && *count >= least &&
            *count <= most) ||
           fail(error, "\"%s\" is not a whole number from %" PRIu64 " to %" PRIu64, text, least,
                most);
}

static bool parse_int(const char *text, int least, int most, int *number, Error *error) {
    uint64_t count;
    bool sound = parse_count(text, (uint64_t)least, (uint64_t)most, &count, error);
    *number = (int)count;
    return sound;
}

static bool parse_time(const char *text, double *seconds, Error *error) {
    char *unit;
    *seconds = strtod(text, &unit);
    *seconds *= !*unit || !strcmp(unit, "s") ? 1
                : !strcmp(unit, "m")         ? 60
                : !strcmp(unit, "h")         ? 3600
                                             : 0;
    return (*seconds > 0 && *seconds < 1e9) ||
           fail(error, "\"%s\" is not a time such as 90, 90s, 10m or 2h", text);
}

static bool parse_memory(const char *text, int64_t *bytes, Error *error) {
    char *unit;
    double size = strtod(text, &unit);
    size *= !strcasecmp(unit, "M") ? 0x1p20 : !strcasecmp(unit, "G") ? 0x1p30 : 0;
    if (!(size >= 0x1p26))
        return fail(error, "\"%s\" is not a size such as 512M or 20G, of at least 64M", text);
    double all = (double)machine_memory();
    *bytes = size <= all ? (int64_t)size : 0;
    return *bytes || fail(error, "%s is more than this machine's %.1fG", text, all / 0x1p30);
}

static bool parse_path(const char *text, const char **path, Error *error) {
    *path = text;
    return text[0] || fail(error, "the path is empty");
}

static bool apply(int option, const char *text, Options *options, Error *error) {
    switch (option) {
    case OPTION_TARGET: add_word(&options->targets, text); break;
    case OPTION_BASE: options->base = text; break;
    case OPTION_CFLAGS:
        add_word(&options->old_flag_texts, text);
        return cflags_add(&options->cflags, text, error);
    case OPTION_OLD_CFLAGS:
        add_word(&options->old_flag_texts, text);
        return cflags_add(&options->old_cflags, text, error);
    case OPTION_NEW_CFLAGS: return cflags_add(&options->new_cflags, text, error);
    case OPTION_CCCL: return parse_path(text, &options->cccl, error) && cccl_check(text, error);
    case OPTION_TIME: return parse_time(text, &options->seconds, error);
    case OPTION_RUNS: return parse_count(text, 1, INT64_MAX, &options->runs, error);
    case OPTION_ENGINE:
        options->engine = strcasecmp(text, "libfuzzer") ? ENGINE_AFL : ENGINE_LIBFUZZER;
        return !strcasecmp(text, engine_name(options->engine)) ||
               fail(error, "\"%s\" is neither libfuzzer nor afl", text);
    case OPTION_JOBS: return parse_int(text, 1, MAX_LANES, &options->jobs, error);
    case OPTION_SEED: return parse_count(text, 0, UINT64_MAX, &options->seed, error);
    case OPTION_OUT: return parse_path(text, &options->out, error);
    case OPTION_CORPUS: return parse_path(text, &options->corpus, error);
    case OPTION_SHARE: return parse_path(text, &options->share, error);
    case OPTION_KNOWN: return parse_path(text, &options->known, error);
    case OPTION_PYTHON: return parse_path(text, &options->python, error);
    case OPTION_GPU: return parse_int(text, 0, 1023, &options->gpu, error);
    case OPTION_DRY_RUN: options->dry_run = true; break;
    case OPTION_TIMEOUT: return parse_time(text, &options->timeout, error);
    case OPTION_FIRST: options->first = true; break;
    case OPTION_STRICT: options->strict = true; break;
    case OPTION_NO_FEEDBACK: options->feedback = false; break;
    case OPTION_SIZES: return mix_parse(text, &options->mix, error);
    case OPTION_STRESS: return stresses_parse(text, &options->stresses, error);
    case OPTION_HUGE: options->huge = true; break;
    case OPTION_MEMORY: return parse_memory(text, &options->memory, error);
    case OPTION_SANITIZE: options->sanitize = true; break;
    case OPTION_DIFF: return parse_path(text, &options->diff, error);
    case OPTION_NO_MARKS: options->no_marks = true; break;
    case OPTION_CALL: options->call = text; break;
    case OPTION_MARK_FIXED: options->mark_fixed = true; break;
    case OPTION_AS:
        options->form = text;
        return !strcmp(text, "json") || !strcmp(text, "input") || !strcmp(text, "repro") ||
               fail(error, "\"%s\" is not json, input or repro", text);
    case OPTION_JSON: options->json = true; break;
    default: break;
    }
    return true;
}

static _Noreturn void print_help(const Command *command, poptContext context) {
    printf("%s\n\n", command->purpose);
    poptPrintHelp(context, stdout, 0);
    exit(EXIT_CLEAN);
}

static const struct poptOption *table_for(const Command *command) {
    static struct poptOption table[OPTION_END];
    for (int option = 1, count = 0; option < OPTION_END; option++)
        if (OPTIONS[option].commands & command->mark)
            table[count++] =
                (struct poptOption){OPTIONS[option].name,
                                    option == OPTION_HELP ? 'h' : 0,
                                    OPTIONS[option].value ? POPT_ARG_STRING : POPT_ARG_NONE,
                                    NULL,
                                    option,
                                    OPTIONS[option].help,
                                    OPTIONS[option].value};
    return table;
}

/* Under pip, the tree is the environment. */
static const char *usual_python(void) {
#ifdef SORTFUZZ_IN_WHEEL
    static Path own;
    own = path_in_tree("bin/python");
    if (path_exists(own.text))
        return own.text;
#endif
    return "python3";
}

/* They come first, so that the command line has the last word. The targets are for the caller. */
static bool apply_settings(const Command *command, Options *options, Words *targets, Error *error) {
    static Settings settings;
    if (!settings_read(&settings, error))
        return false;
    for (size_t i = 0; i < settings.keys.count; i++) {
        const char *key = settings.keys.words[i], *value = settings.values.words[i];
        int option = 1;
        while (option < OPTION_END && strcmp(OPTIONS[option].name, key) != 0)
            option++;
        /* A project's time is for fuzzing, and it need have no known findings yet. */
        bool unused = (option == OPTION_TIME && !(command->mark & FOR_FUZZERS)) ||
                      (option == OPTION_KNOWN && !path_exists(value));
        if (option == OPTION_END)
            add_word(targets, value);
        else if (OPTIONS[option].commands & command->mark && !unused &&
                 !apply(option, value, options, error))
            return fail_in(error, path_of("%s: %s", settings.file.text, key).text);
    }
    return true;
}

bool options_parse(const Command *command, int argc, const char **argv, Options *options,
                   Error *error) {
    *options = (Options){.command = command->mark,
                         .jobs = (int)min_of(core_count(), USUAL_MOST_JOBS),
                         .seed = mix((uint64_t)(now() * 1e9) + (uint64_t)getpid()) >> 33,
                         .timeout = 2,
                         .out = "sortfuzz-out",
                         .form = "json",
                         .python = usual_python(),
                         .feedback = true};
    static Words targets;
    bool takes_settings = command->mark & (FOR_ALL | FOR_REPORT);
    for (int i = 1; i < argc; i++)
        takes_settings &= strcmp(argv[i], "--help") != 0 && strcmp(argv[i], "-h") != 0;
    if (takes_settings && !apply_settings(command, options, &targets, error))
        return false;
    /* The context owns the words, and lasts as long as the program. */
    static poptContext context;
    context = poptGetContext(NULL, argc - 1, argv + 1, table_for(command), POPT_CONTEXT_KEEP_FIRST);
    char usage[128], name[64];
    SET_TEXT(usage, "sortfuzz %s %s[OPTION...]", command->name, command->operands);
    poptSetOtherOptionHelp(context, usage);
    int option;
    while ((option = poptGetNextOpt(context)) > 0) {
        if (option == OPTION_HELP)
            print_help(command, context);
        SET_TEXT(name, "--%s", OPTIONS[option].name);
        if (!apply(option, poptGetOptArg(context), options, error))
            return fail_in(error, name);
    }
    if (option < -1)
        return fail(error, "%s: %s; see `sortfuzz %s --help`", poptBadOption(context, 0),
                    poptStrerror(option), command->name);
    for (const char *word; (word = poptGetArg(context));)
        add_word(&options->operands, word);
    if (command->mark == FOR_RUN && !options->operands.count)
        options->operands = targets;
    else if (!options->targets.count &&
             (options->base ? !options->operands.count
                            : command->mark & (FOR_REPLAY | FOR_SHRINK | FOR_SHOW)))
        options->targets = targets;
    size_t count = options->operands.count;
    return (options->base ? count + options->targets.count > 0
                          : count >= command->least_operands && count <= command->most_operands) ||
           fail(error, "usage: %s", usage);
}
