/* The corpus: distilled, shared between runs, and shipped. */
#include "tests/support.h"

#define RUN "sortfuzz run tensor.cpu --jobs 1 --timeout 20 --corpus empty "
#define OWN "out/corpus/tensor.cpu"

static int64_t figure(const char *key) {
    return json_int(summary_entry("targets", 0), key);
}

/* Three runs' inputs in one folder, so that most are redundant. */
static void pile_up(void) {
    assert_status(0, "mkdir -p " OWN " && for seed in 1 2 3; do " RUN
                     "--runs 1500 --seed $seed --out $seed && cp $seed/corpus/*/* " OWN
                     " || exit; done; cp -r " OWN " pile");
}

static void distilling_loses_no_coverage_and_no_file_of_the_user(void **state) {
    (void)state;
    pile_up();
    assert_status(0, "cd " OWN " && set -- * && mkdir mine && cp \"$@\" mine && for file; do "
                     "cp $file $file.input; done && cp $1 0123456789abcdef");
    assert_status(0, RUN "--runs $(ls pile | wc -l) --out out");
    int64_t coverage = figure("coverage");
    assert_true(figure("distilled") > 50);
    assert_status(0, "cd " OWN " && diff -r mine ../../../pile && for file in $(ls mine); do "
                     "rm $file.input || exit; done && rm -r mine 0123456789abcdef");
    assert_status(0, "test $(ls " OWN " | wc -l) -lt $(($(ls pile | wc -l) * 2 / 3))");
    assert_status(0, RUN "--runs $(ls " OWN " | wc -l) --out out");
    assert_int_equal(figure("coverage"), coverage);
    assert_int_equal(figure("distilled"), 0);
}

static void an_input_that_was_not_run_and_measured_stays(void **state) {
    (void)state;
    pile_up();
    assert_status(0, RUN "--runs 1000 --no-feedback --out out && diff -r pile " OWN);
    assert_status(0, RUN "--runs 300 --no-marks --out out && cd pile && ls | (cd ../" OWN
                         " && xargs ls)");
    assert_status(3, RUN "--runs 5 --out out");
    assert_in_range(figure("distilled"), 0, 4);
    /* Most of them use what this target does not accept. */
    assert_status(0, "cp -r pile out/corpus/cpu.qsort && sortfuzz run cpu.qsort --corpus empty "
                     "--jobs 1 --timeout 20 --runs 1000 --out out");
    assert_status(0, "sortfuzz replay pile --target cpu.qsort --out table | awk '$2 == "
                     "\"unsupported\" {print $1}' >others && test -s others && "
                     "sed s,pile,out/corpus/cpu.qsort, others | xargs ls");
}

static void a_run_starts_from_what_its_neighbours_found(void **state) {
    (void)state;
    assert_status(0, RUN "--runs 3000 --out runs/a && ln -s runs/a out");
    int64_t coverage = figure("coverage");
    /* A corpus need not hold each dtype, so a few cases follow it. */
    assert_status(0, "echo torn >runs/a/corpus/tensor.cpu/0123456789abcdef && touch runs/notes && "
                     "cp -r runs/a before && ln -sfn runs/b out && " RUN
                     "--runs $(($(ls before/corpus/* | wc -l) + 50)) --share runs --out runs/b");
    assert_true(figure("coverage") >= coverage && figure("imported") > 50);
    assert_status(0, "diff -r before runs/a");
}

static void a_run_takes_in_what_a_neighbour_finds_meanwhile(void **state) {
    (void)state;
    assert_status(0, RUN "--runs 1500 --out other && { " RUN
                         "--time 6 --share runs --out out & } && until compgen -G '" OWN
                         "/*' >/dev/null; do kill -0 $! || exit; sleep 0.05; done; "
                         "mkdir runs && mv other runs && wait $!");
    assert_true(figure("imported") > 50);
}

static void a_file_of_cases_is_read_line_by_line(void **state) {
    (void)state;
    assert_status(0, "printf '\\xef\\xbb\\xbf{\"dtype\": \"int8\", \"shape\": [3]}\\r\\n\\r\\n"
                     "{\"dtype\": \"int8\", \"shape\": [0]}' >'my cases.jsonl' && "
                     "sortfuzz replay 'my cases.jsonl' --target tensor.cpu --out out");
    assert_int_equal(figure("checked"), 2);
    assert_string_equal(json_text(summary_entry("results", 1), "path"), "my cases.jsonl:3");
    assert_status(2, "printf '\\n{\"dtype\": \"int9\"}' >>'my cases.jsonl' && " RUN
                     "--corpus 'my cases.jsonl'");
    assert_contains(printed(), "my cases.jsonl:4: ");
}

static void the_shipped_corpus_is_small_and_gives_a_head_start(void **state) {
    (void)state;
    assert_status(0, "test $(du -sb $SOURCE/corpus | cut -f1) -lt 1000000");
    assert_status(2, "sortfuzz show $SOURCE/corpus");
    assert_contains(printed(), "cases, and this command takes one");
    const char *run = "sortfuzz run cpu.std --jobs 1 --timeout 20 --seed 1 --runs 300 --out out";
    assert_status(0, "%s --corpus empty", run);
    int64_t coverage = figure("coverage");
    assert_status(0, "rm -r out && %s", run);
    assert_true(figure("coverage") > coverage * 11 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(distilling_loses_no_coverage_and_no_file_of_the_user),
        FOLDER_TEST(an_input_that_was_not_run_and_measured_stays),
        FOLDER_TEST(a_run_starts_from_what_its_neighbours_found),
        FOLDER_TEST(a_run_takes_in_what_a_neighbour_finds_meanwhile),
        FOLDER_TEST(a_file_of_cases_is_read_line_by_line),
        FOLDER_TEST(the_shipped_corpus_is_small_and_gives_a_head_start),
    };
    return run_group(tests);
}
