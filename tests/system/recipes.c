/* The recipes for CI services and clusters, and the packages. */
#include "tests/support.h"

#define QUICK " --time 1 --jobs 1 --timeout 20 --out 'my out' "
#define REPORT "rm -f out && ln -s 'my out/report' out"

static void a_pull_request_fails_only_on_a_new_finding(void **state) {
    (void)state;
    assert_status(1, "sortfuzz-ci pull-request planted.zero-stride" QUICK);
    assert_status(0, "mv 'my out/report/crashes' . && rm -r 'my out'/*/crashes && "
                     "sortfuzz-ci pull-request planted.zero-stride" QUICK "&& " REPORT);
    assert_int_equal(summary_length("runs"), 2);
    assert_string_equal(json_text(summary_entry("findings", 0), "status"), "known");
    /* This one accepts none of the known cases, which is no fault. */
    assert_status(0, "sortfuzz-ci pull-request cpu.qsort" QUICK);
    assert_contains(printed(), "None of the known findings can run here");
}

static void a_night_uses_both_engines_and_one_corpus(void **state) {
    (void)state;
    assert_status(0, "CUDA_VISIBLE_DEVICES= sortfuzz-ci night cpu.qsort --python=/bin/false" QUICK);
    assert_contains(printed(), "--sanitize and --huge are left out");
    assert_contains(printed(), ", libfuzzer, 1 lane");
    assert_contains(printed(), ", afl, 1 lane");
    assert_status(0, "grep '\"imported\": [1-9]' 'my out/afl/summary.json'");
}

/* The one pretence is that there is a GPU, and a sanitizer for it. */
static void a_night_on_a_gpu_has_two_more_stages(void **state) {
    (void)state;
    assert_status(
        0, "mkdir bin && cp $TREE/bin/sortfuzz-ci bin && cp /bin/false bin/compute-sanitizer && "
           "cat >bin/sortfuzz <<'E' && chmod +x bin/sortfuzz\n#!/bin/bash\ncase $1 in\n"
           "targets) printf '\"available\": true,\\n\"device\": \"cuda\",\\n' ;;\n"
           "run) [[ $* = *--huge* ]] && runs=1 || runs=200\n"
           "  exec $TREE/bin/sortfuzz \"$@\" --runs=$runs --time=60 ;;\n"
           "*) exec $TREE/bin/sortfuzz \"$@\" ;;\nesac\nE");
    assert_status(0, "PATH=$PWD/bin:$PATH sortfuzz-ci night cpu.qsort" QUICK "&& " REPORT);
    assert_contains(printed(), "--sanitize skips it");
    assert_contains(printed(), "2^24");
    assert_int_equal(summary_length("runs"), 4);
    /* The starter has a limit on its size. */
    assert_status(
        0,
        "sortfuzz new s.c && SORTFUZZ_CACHE=$PWD PATH=$PWD/bin:$PATH sortfuzz-ci night s.c" QUICK);
    assert_contains(printed(), "s is skipped: it does not support huge cases");
}

static void a_job_that_cannot_do_its_work_is_not_green(void **state) {
    (void)state;
    assert_status(3, "CUDA_VISIBLE_DEVICES= sortfuzz-ci pull-request cub.radix" QUICK);
    assert_status(2, "sortfuzz-ci pull-request cub.radish" QUICK);
    assert_false(path_exists("my out/report/junit.xml"));
    assert_status(3, "sortfuzz-ci night cpu.qsort --python=/bin/false --jobs 1 --out out & until "
                     "compgen -G 'out/*/corpus/*/*'; do kill -0 $! || exit; sleep 0.05; done; "
                     "kill $!; wait $!");
    assert_contains(printed(), "out/libfuzzer: it was stopped by a signal");
    assert_contains(printed(), "out/afl: it has no summary.json");
    static const char *const lines[] = {"ci",
                                        "ci week",
                                        "ci night --time '1;ls'",
                                        "ci night --out",
                                        "ci night --runs 1",
                                        "slurm",
                                        "slurm a --tasks 0",
                                        "slurm a --seed 'x[$(ls)]'",
                                        "slurm a --out %j"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        assert_status(2, "sortfuzz-%s", lines[i]);
        assert_contains(printed(), " --help`");
    }
}

static void the_step_of_the_action_takes_its_inputs_as_text(void **state) {
    (void)state;
    const char *step = "MODE=pull-request TIME=1 KNOWN= OUT=out OPTIONS='--jobs 1 --timeout 20' "
                       "GITHUB_OUTPUT=outputs GITHUB_STEP_SUMMARY=job.md "
                       "$SOURCE/ci/github-step sortfuzz-ci";
    assert_status(
        0, "touch cpu.quick; TARGETS=$'cpu.q*\\n planted.zero-stride' %s && cat outputs job.md",
        step);
    assert_contains(printed(),
                    "report=out/report\nstatus=1\n## :x: sortfuzz: failed; 1 new finding");
    assert_contains(printed(), "| `cpu.qsort` |");
    assert_status(0, "rm outputs job.md; TARGETS='$(>ran)' %s && cat outputs job.md && ! ls ran",
                  step);
    assert_contains(printed(), "\nstatus=2\n## :x: sortfuzz ended with status 2");
    setenv("OPTIONS", "--cflags '-I \"my h\" -DX=$(>ran)'\n--corpus=\"a  *\" b\\ c", 1);
    assert_status(0, "printf '#!/bin/sh\\nprintf \"<%%%%s>\" \"$@\"' >words && chmod +x words && "
                     "export MODE=night OUT=o GITHUB_OUTPUT=outputs GITHUB_STEP_SUMMARY=job.md && "
                     "TARGETS=\"'my s.c'\" $SOURCE/ci/github-step ./words && "
                     "TARGETS=\"it's\" $SOURCE/ci/github-step ./words && tail -1 outputs");
    assert_string_equal(printed(), "<night><--out><o><--cflags><-I \"my h\" -DX=$(>ran)>"
                                   "<--corpus=a  *><b c><my s.c>sortfuzz: the input \"targets\" "
                                   "has a quote that is not closed on its line\nstatus=2\n");
}

static void the_man_page_has_every_option(void **state) {
    (void)state;
    assert_status(0,
                  "sed 's/\\\\-/-/g' $TREE/share/man/man1/sortfuzz.1 >page && { for command in "
                  "$(sortfuzz --help | awk '/^  [a-z]/ {print $1}'); do sortfuzz $command --help; "
                  "done; sortfuzz-ci --help; sortfuzz-slurm --help; } | grep -oP '^ {6}\\K--\\S+' "
                  "| sort >help && grep -A1 -x .TP page | grep -oP '^.fB\\K--[^\\\\]+' | sort | "
                  "diff help - && grep -x -- --share=DIR help");
}

static void slurm(void **state) {
    (void)state;
    assert_status(0, "$SOURCE/ci/local-slurm $SOURCE/tests/slurm-array");
}

/* Through the workflows, it also checks action.yml and the inputs that they give it. */
static void actionlint(void **state) {
    (void)state;
    assert_status(0, "cp -r $SOURCE/{.github,action.yml} . && mkdir .git && "
                     "PATH=$TREE/tools/conda/bin:$PATH actionlint -verbose");
    assert_contains(printed(), "Found 0 errors in 2 files");
}

#define OSS_BUILD                                                                                  \
    "flags='-fsanitize=address -fsanitize=fuzzer-no-link'; SRC=$PWD/src WORK=$PWD/work "           \
    "OUT=$PWD/built CC=clang CXX=clang++ CFLAGS=$flags CXXFLAGS=$flags "                           \
    "LIB_FUZZING_ENGINE=-fsanitize=fuzzer src/build.sh"
/* ASan cannot start under the widest address randomisation. */
#define FIXED "$(setarch -R echo setarch -R 2>/dev/null) "

static void oss_fuzz(void **state) {
    (void)state;
    assert_status(0, "mkdir src work built && ln -s $SOURCE src/sortfuzz && cp "
                     "$SOURCE/.clusterfuzzlite/build.sh src && " OSS_BUILD);
    assert_status(0,
                  "for name in cpu_qsort cpu_std tensor_sort; do " FIXED
                  "built/${name}_fuzzer -runs=300 -seed=1 2>log && grep -E 'DONE +cov: [0-9]{2}' "
                  "log || { cat log; exit 1; }; done");
    assert_status(0, OSS_BUILD " $SOURCE/tests/targets/throws.cpp && ! " FIXED
                               "built/throws_fuzzer -runs=10000 -seed=1");
    assert_contains(printed(), "one key is too few");
    assert_status(1, "sortfuzz replay crash-* --target $ODD/throws.so --timeout 20");
}

/* Compressing and dpkg-shlibdeps take a while with the CUDA targets, so they are left out. */
static void package(void **state) {
    (void)state;
    assert_status(0, "cpack --config $TREE/CPackConfig.cmake -G DEB -B . -D "
                     "CPACK_DEBIAN_COMPRESSION_TYPE=none -D CPACK_DEBIAN_PACKAGE_SHLIBDEPS=OFF && "
                     "dpkg-deb --extract sortfuzz_*.deb root && "
                     "mandoc -T lint -W warning root/usr/share/man/man1/sortfuzz.1");
    assert_status(1, "PATH=$PWD/root/usr/bin:/usr/bin:/bin; cd empty && "
                     "sortfuzz-ci pull-request planted.zero-stride" QUICK);
    assert_true(path_exists("empty/my out/report/report.html"));
}

/* A test that needs an outside tool is a program run of its own, so that it can be skipped. */
int main(int argc, char **argv) {
    static const struct {
        const char *name;
        const char *tools;
        struct CMUnitTest test[1];
    } parts[] = {
        {"slurm",
         "PATH=$PATH:/usr/sbin; type slurmctld slurmd sbatch munged ip pgrep && "
         "test $(id -u) = 0 && unshare --net --pid --fork --mount-proc true",
         {FOLDER_TEST(slurm)}},
        {"actionlint",
         "PATH=$TREE/tools/conda/bin:$PATH; type actionlint",
         {FOLDER_TEST(actionlint)}},
        {"oss-fuzz", "type clang clang++ && ls $LIB/engine-libfuzzer", {FOLDER_TEST(oss_fuzz)}},
        {"package", "type dpkg-deb mandoc", {FOLDER_TEST(package)}},
    };
    for (size_t i = 0; argc > 1 && i < COUNT_OF(parts); i++)
        if (!strcmp(argv[1], parts[i].name))
            return tools_are_here(parts[i].tools) ? run_group(parts[i].test) : SKIPPED;
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_pull_request_fails_only_on_a_new_finding),
        FOLDER_TEST(a_night_uses_both_engines_and_one_corpus),
        FOLDER_TEST(a_night_on_a_gpu_has_two_more_stages),
        FOLDER_TEST(a_job_that_cannot_do_its_work_is_not_green),
        FOLDER_TEST(the_step_of_the_action_takes_its_inputs_as_text),
        FOLDER_TEST(the_man_page_has_every_option),
    };
    return run_group(tests);
}
