#include "harness/engine/engines.h"

#include "harness/base/file.h"
#include "harness/engine/fuzz_shared.h"

static const char NEEDS_AFL[] = "--engine afl needs AFL++ (the package afl++)";

typedef struct Word {
    char text[32];
} Word;

static Word word_of(const char *prefix, unsigned number) {
    Word word;
    SET_TEXT(word.text, "%s%u", prefix, number);
    return word;
}

const char *engine_name(Engine engine) {
    return engine == ENGINE_AFL ? "afl" : engine == ENGINE_FOLLOW ? "follow" : "libfuzzer";
}

/* libFuzzer takes 0 to mean a seed from the clock. */
static unsigned seed_of(const EngineStart *start) {
    return (unsigned)(mix(mix(start->seed) + (uint64_t)start->lane) % INT32_MAX) + 1;
}

static bool launch(const EngineStart *start, const char *const *argv,
                   const char *const *environment, Process *process, Error *error) {
    Launch how = {argv,
                  environment,
                  {start->fuzz_shared_fd, start->executor_shared_fd, start->queues_fd},
                  start->queues_fd ? 3 : 2,
                  start->core};
    return process_start(process, &how, error);
}

/* The engine has no folder of inputs and no limits of its own: the sortfuzz process owns both. It
 * does not prefer short inputs, which are the plainest cases and not the smallest. Its entropic
 * schedule would take a third of a lane's time, to choose the parent of one case in three. */
static bool start_libfuzzer(const EngineStart *start, const char *program, Process *process,
                            Error *error) {
    Word seed = word_of("-seed=", seed_of(start)), length = word_of("-max_len=", MAX_ENGINE_INPUT);
    Word lane = word_of("", (unsigned)start->lane);
    Path artifacts = path_of("-artifact_prefix=%s/", start->work);
    const char *const argv[] = {
        program,           seed.text,          length.text,    artifacts.text,
        "-timeout=0",      "-rss_limit_mb=0",  "-verbosity=0", "-report_slow_units=1000000",
        "-mutate_depth=2", "-reduce_inputs=0", "-entropic=0",  NULL};
    const char *const environment[] = {LANE_VARIABLE, lane.text, NULL};
    return launch(start, argv, environment, process, error);
}

static bool start_afl(const EngineStart *start, const char *program, Process *process,
                      Error *error) {
    Word seed = word_of("", seed_of(start)), lane = word_of("", (unsigned)start->lane);
    /* No folder is shared: afl-fuzz dies if a file comes and goes while it reads its inputs. */
    Path home = path_of("%s/lane-%d", start->work, start->lane);
    Path in = path_of("%s/in", home.text), out = path_of("%s/out", home.text);
    Path mutator = path_in_tree("lib/sortfuzz/afl-mutator.so");
    /* AFL++ will not start without one input. This one is no case, and covers nothing. */
    folder_remove(home.text);
    if (!folder_make(in.text, error) ||
        !file_write(path_of("%s/blank", in.text).text, "blank", 5, error))
        return false;
    const char *const argv[] = {"afl-fuzz", "-i", in.text,    "-o", out.text, "-s",
                                seed.text,  "-t", "86400000", "--", program,  NULL};
    /* clang-format off */
    const char *const environment[] = {
        LANE_VARIABLE, lane.text,
        "AFL_CUSTOM_MUTATOR_LIBRARY", mutator.text,
        "AFL_CUSTOM_MUTATOR_ONLY", "1",
        "AFL_DISABLE_TRIM", "1",
        "AFL_FAST_CAL", "1",
        "AFL_MAP_SIZE", "65536",
        "AFL_NO_AFFINITY", "1",
        "AFL_NO_UI", "1",
        "AFL_SKIP_CPUFREQ", "1",
        "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES", "1",
        NULL};
    /* clang-format on */
    return launch(start, argv, environment, process, error) || fail_in(error, NEEDS_AFL);
}

static bool find_program(Engine engine, Path *program, Error *error) {
    *program = path_in_tree(path_of("lib/sortfuzz/engine-%s", engine_name(engine)).text);
    return path_exists(program->text) ||
           fail(error,
                "sortfuzz was built without that engine; install %s, and build it with ci/build",
                engine == ENGINE_AFL ? "afl++" : "clang");
}

bool engine_is_here(Engine engine, Error *error) {
    Path program;
    Bytes help = {0};
    bool here = find_program(engine, &program, error) &&
                (engine != ENGINE_AFL ||
                 process_capture((const char *[]){"afl-fuzz", "-h", NULL}, &help, error) ||
                 fail_in(error, NEEDS_AFL));
    bytes_free(&help);
    return here;
}

bool engine_start(const EngineStart *start, Process *process, Error *error) {
    Path program;
    if (!find_program(start->engine, &program, error))
        return false;
    Word lane = word_of("", (unsigned)start->lane);
    if (start->engine == ENGINE_FOLLOW)
        return launch(start, (const char *[]){program.text, NULL},
                      (const char *[]){LANE_VARIABLE, lane.text, NULL}, process, error);
    return (start->engine == ENGINE_AFL ? start_afl : start_libfuzzer)(start, program.text, process,
                                                                       error);
}
