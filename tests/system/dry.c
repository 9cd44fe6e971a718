/* Dry runs: the host code of CUDA targets on the stand-in runtime. */
#include "tests/support.h"

#define DRY "--dry-run --corpus empty --jobs 1 --seed 1 --out out"
#define SLIPS "$ODD/host_slips.so"

static int64_t first_target(const char *key) {
    return json_int(summary_entry("targets", 0), key);
}

static const char *first_finding(const char *key) {
    return json_text(summary_entry("findings", 0), key);
}

static void assert_every_line_is_marked(void) {
    for (const char *line = printed(); *line; line = strchr(line, '\n') + 1)
        if (strstr(line, "[dry run: no values compared] ") != line)
            fail_msg("a line is not marked:\n%s", line);
}

static void the_founding_bugs_are_found(void **state) {
    (void)state;
    static const char *const bugs[][3] = {
        {"empty-grid", "cuda-error", "a dimension of size 0 other than the sort axis"},
        {"empty-radix.cuda", "arithmetic-fault", "a double buffer"},
        {"grid-y.cuda", "cuda-error", "65536 or more rows"},
        {"shared-memory.cuda", "cuda-error", "8-byte values"}};
    for (size_t i = 0; i < COUNT_OF(bugs); i++) {
        assert_status(1, "rm -rf out && sortfuzz run planted.%s --first --runs 500000 " DRY,
                      bugs[i][0]);
        assert_every_line_is_marked();
        assert_string_equal(first_finding("kind"), bugs[i][1]);
        assert_contains(first_finding("trigger"), bugs[i][2]);
        assert_int_equal(first_target("checked"), 0);
        Path folder = finding_folder();
        assert_status(0, "grep 'no values were compared' %s/report.md", folder.text);
        assert_status(1, "sortfuzz replay %s --dry-run --out again", folder.text);
        assert_every_line_is_marked();
    }
}

static void real_sorts_stay_clean_up_to_2_to_the_32(void **state) {
    (void)state;
    assert_status(0, "sortfuzz run 'cub.*' thrust.sort tensor.cuda --runs 1000 " DRY);
    assert_every_line_is_marked();
    int large = 0;
    for (size_t i = 0; i < summary_length("targets"); i++) {
        json_object *target = summary_entry("targets", i);
        assert_int_equal(json_int(target, "checked"), 0);
        assert_true(json_int(target, "dry") > 500);
        large += json_int(target, "longest_line") > 1 << 27;
        assert_contains(json_text(target, "device"), "no values compared");
    }
    assert_true(large >= 6);
    assert_status(0, "echo '{\"dtype\": \"float32\", \"shape\": [4294967297]}' >huge.json && "
                     "ulimit -d 500000 && sortfuzz replay huge.json --target cub.radix "
                     "--target tensor.cuda --dry-run --out out");
    for (size_t i = 0; i < 2; i++)
        assert_string_equal(json_text(summary_entry("results", i), "result"), "dry");
}

static void each_slip_of_host_code_is_found_and_shrunk(void **state) {
    (void)state;
    static const struct {
        const char *name, *kind, *detail;
        int64_t elements;
    } slips[] = {
        {"long-copy", "cuda-error", "writes 21 bytes at offset 0 of sorted, which has 20", 5},
        {"long-memset", "cuda-error", "24 bytes at offset 0 of a scratch block, which has 20", 5},
        {"freed", "cuda-error", "in no allocation", 5},
        {"host-read", "memory-fault", "SIGSEGV", 5},
        {"bounds", "cuda-error", "97 threads in a block, where __launch_bounds__ allows 96", 5},
        {"returns-error", "cuda-error", "97 threads in a block", 5},
        {"shared", "cuda-error", "45153 bytes of dynamic shared memory", 101},
        {"opt-in", "cuda-error", "228449 bytes of dynamic shared memory", 101},
        {"int-count", "cuda-error", "a grid of", INT64_C(1) << 31}};
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        assert_status(1,
                      "rm -rf out && ulimit -d 500000 && SLIP=%s sortfuzz run " SLIPS
                      " --first --runs 100000 " DRY,
                      slips[i].name);
        assert_string_equal(first_finding("kind"), slips[i].kind);
        assert_contains(first_finding("detail"), slips[i].detail);
        assert_int_equal(finding_elements(), slips[i].elements);
        assert_status(0, "test $(wc -l <%s/repro.cu) -le 120", finding_folder().text);
    }
}

static void what_a_dry_run_cannot_tell_is_no_finding(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int runs;
    } deeds[] = {{"reads-back", 100}, {"checks", 100},     {"remembers", 100}, {"on-a-thread", 100},
                 {"pinned", 100},     {"allocates", 2000}, {"crawls", 2000}};
    for (size_t i = 0; i < COUNT_OF(deeds); i++) {
        assert_status(0,
                      "rm -rf out && SLIP=%s sortfuzz run " SLIPS " --runs %d --timeout 0.25 "
                      "--strict " DRY,
                      deeds[i].name, deeds[i].runs);
        assert_int_equal(summary_length("findings"), 0);
        if (!first_target("inconclusive") || !first_target("dry"))
            fail_msg("%s:\n%s", deeds[i].name, printed());
    }
    assert_status(3, "SLIP=always-reads sortfuzz run " SLIPS " --runs 100 " DRY);
    assert_contains(printed(), "every dry case was inconclusive");
    assert_status(3,
                  "echo '{\"dtype\": \"int32\", \"shape\": [9], \"descending\": true}' >c.json &&"
                  "SLIP=checks sortfuzz replay c.json --dry-run --out out --target " SLIPS);
    assert_string_equal(json_text(summary_entry("results", 0), "result"), "inconclusive");
}

static void only_a_dry_finding_can_be_seen_to_be_gone(void **state) {
    (void)state;
    const char *replay = "sortfuzz replay kept --dry-run --mark-fixed --out out --target " SLIPS;
    assert_status(1, "SLIP=bounds sortfuzz run " SLIPS " --first --runs 1000 " DRY);
    assert_status(0,
                  "mv %s kept && rm -r out && cp kept/finding.json dry.json && "
                  "sed -i '/\"dry\"/d' kept/finding.json",
                  finding_folder().text);
    assert_status(0, "%s && grep '\"fixed_in\": \"\"' kept/finding.json", replay);
    assert_int_equal(summary_length("gone"), 0);
    assert_status(0, "sortfuzz run " SLIPS " --known kept --runs 100 " DRY);
    assert_int_equal(summary_length("gone"), 0);
    assert_status(0, "cp dry.json kept/finding.json && %s", replay);
    assert_contains(printed(), "is marked as fixed");
    assert_int_equal(summary_length("gone"), 1);
}

static void a_target_with_asan_runs_dry(void **state) {
    (void)state;
    assert_status(
        0, "sortfuzz new s.cu && SORTFUZZ_CACHE=cache sortfuzz run s.cu --no-marks --runs 100 "
           "--cflags '-Xcompiler -fsanitize=address' " DRY);
    assert_int_equal(first_target("dry"), 100);
    assert_status(0, "ls cache/builds/*/s.so && ! ls cache/builds/*/s.marks.so");
}

static void shared_memory_wraps_as_it_does_on_a_gpu(void **state) {
    (void)state;
    assert_status(0, "SLIP=wraps sortfuzz run " SLIPS " --runs 100 " DRY);
    assert_int_equal(first_target("dry"), 100);
}

static void a_named_target_needs_the_flag(void **state) {
    (void)state;
    assert_status(3, "CUDA_VISIBLE_DEVICES= sortfuzz run tensor.cuda --runs 10 --out out");
    assert_contains(printed(), "--dry-run checks the host code");
    assert_status(0, "sortfuzz run cpu.qsort --runs 100 " DRY);
    assert_null(strstr(printed(), "dry"));
    assert_int_equal(first_target("checked"), 100);
}

static void a_target_that_the_stand_in_cannot_serve_is_refused(void **state) {
    (void)state;
    assert_status(0, "printf '%%s\\n' '#include <sortfuzz/target.h>' 'int CALL(void *);' "
                     "'static int32_t sort(sortfuzz_call *c) { return CALL(c->stream) ? 3 : 0; }' "
                     "'SORTFUZZ_TARGET(t) { t->device = t->dtypes = t->ops = 1; t->sort = sort; }' "
                     ">t.c && cuda=$(dirname $(realpath $(command -v nvcc)))/../lib64 &&"
                     "cc='gcc -shared -fPIC t.c -I'$SOURCE/harness/include &&"
                     "$cc -DCALL=cudaGraphCreate $LIB/libcudart.so.* -o graphs.so &&"
                     "$cc -DCALL=cudaStreamQuery -L$cuda -lcudart_static -o static.so");
    assert_status(3, "sortfuzz run ./graphs.so " DRY);
    assert_contains(printed(), "it calls cudaGraphCreate, which the stand-in runtime");
    assert_status(3, "sortfuzz run ./static.so " DRY);
    assert_contains(printed(), "static.so brings its own CUDA runtime");
    assert_int_equal(summary_length("findings"), 0);
}

static void the_starters_pass(void **state) {
    (void)state;
    assert_status(0, "sortfuzz new sort.cu && sortfuzz new topk.cu && SORTFUZZ_CACHE=$PWD/cache "
                     "sortfuzz run sort.cu topk.cu --dry-run --runs 20000 --seed 1 --out out");
}

static void the_cpus_targets_run_beside_the_cuda_ones(void **state) {
    (void)state;
    assert_status(
        1, "sortfuzz run planted.empty-grid tensor.cuda planted.zero-stride cpu.qsort --dry-run "
           "--jobs 2 --time 2 --timeout 20 --corpus empty --out out");
    assert_contains(printed(), "the CPU's targets have 1 of the lanes");
    assert_contains(printed(), "failed; 2 new findings");
    assert_int_equal(summary_length("targets"), 4);
}

int main(void) {
    if (!path_exists(path_in_tree("lib/sortfuzz/stand-in.so").text)) {
        puts("skipped: this needs the CUDA targets");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(the_starters_pass),
        FOLDER_TEST(the_cpus_targets_run_beside_the_cuda_ones),
        FOLDER_TEST(the_founding_bugs_are_found),
        FOLDER_TEST(real_sorts_stay_clean_up_to_2_to_the_32),
        FOLDER_TEST(each_slip_of_host_code_is_found_and_shrunk),
        FOLDER_TEST(what_a_dry_run_cannot_tell_is_no_finding),
        FOLDER_TEST(only_a_dry_finding_can_be_seen_to_be_gone),
        FOLDER_TEST(a_target_with_asan_runs_dry),
        FOLDER_TEST(shared_memory_wraps_as_it_does_on_a_gpu),
        FOLDER_TEST(a_named_target_needs_the_flag),
        FOLDER_TEST(a_target_that_the_stand_in_cannot_serve_is_refused),
    };
    return run_group(tests);
}
