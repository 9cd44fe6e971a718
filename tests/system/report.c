/* `sortfuzz report`: what it merges, what it never lets pass, and the files that it writes. */
#include "tests/support.h"

#define RUN "sortfuzz run --jobs 1 --timeout 20 --corpus empty "
#define REPLAY "sortfuzz replay --timeout 20 "
#define CLEAN RUN "cpu.qsort --runs 50 --out clean"
/* A folder's name can be markup too, and need not be UTF-8. */
#define MARKUP                                                                                     \
    RUN "$ODD/markup.so --runs 3000 --seed 1 --out $'runs/<b>&\\xff\\n`'; mkdir runs/lost; "       \
        "sortfuzz report runs --out out"

static void write_summary(const char *folder, const char *members) {
    assert_status(0, "mkdir -p %s && tr \\' \\\" >%s/summary.json <<E\n{'version': 1, %s}\nE",
                  folder, folder, members);
}

static size_t sightings(size_t finding) {
    return json_length(json_object_object_get(summary_entry("findings", finding), "sightings"));
}

static void assert_red(void) {
    assert_status(0, "grep -F '<header class=\"bad\">' out/report.html && grep -F :x: out/report.md"
                     " && grep '<error ' out/junit.xml"
                     " && grep -F '\"executionSuccessful\": false' out/report.sarif");
}

static void one_bug_from_several_seeds_is_one_finding(void **state) {
    (void)state;
    /* These two shrink to different cases, and so to different IDs. */
    assert_status(1, "for dtype in float32 uint8; do echo '{\"dtype\": \"'$dtype'\", \"shape\": "
                     "[2], \"strides\": [0], \"stable\": true}' >case.json; " REPLAY
                     "case.json --target planted.zero-stride --out $dtype; done");
    assert_status(0, "test $(ls */crashes/*/ -d | xargs ls | grep -E '^[0-9a-f]{10}$' | sort -u | "
                     "wc -l) = 2");
    assert_status(1, "sortfuzz report float32 uint8 uint8/ --out out");
    assert_int_equal(summary_length("findings"), 1);
    assert_int_equal(sightings(0), 2);
    assert_int_equal(json_int(summary_entry("targets", 0), "checked"), 2);
    assert_status(
        0, "sortfuzz report float32 uint8 --known out/crashes "
           "--out again; test $? = 1 && sortfuzz report float32 uint8 --known . --out again");
}

static void a_break_is_not_excused_by_being_known(void **state) {
    (void)state;
    assert_status(1,
                  "sortfuzz compare tensor.cpu planted.zero-stride --first --jobs 1 --timeout 20 "
                  "--corpus empty --out both");
    assert_status(1, "sortfuzz report both --known both/crashes --out out");
}

static void two_bugs_in_one_target_stay_two(void **state) {
    (void)state;
    assert_status(1, "for seed in 1 2; do " RUN "planted.two-faults --runs 3000 --seed $seed "
                     "--out runs/$seed; done; sortfuzz report runs --out out");
    assert_int_equal(summary_length("findings"), 2);
    assert_int_equal(sightings(0), 2);
    assert_int_equal(sightings(1), 2);
    /* They do even where no one run has seen both. */
    assert_status(1, "for found in out/crashes/*/*; do cp $found/input one; " REPLAY
                     "one --target planted.two-faults --out apart/${found##*/}; done; rm -r out; "
                     "sortfuzz report apart --out out");
    assert_int_equal(summary_length("findings"), 2);
}

static void a_broken_or_missing_run_is_never_green(void **state) {
    (void)state;
    assert_status(0, CLEAN " && sortfuzz report clean --out out");
    assert_status(0, "grep -F '<header class=\"good\">' out/report.html && ! grep '<error ' "
                     "out/junit.xml");
    static const struct {
        const char *command;
        int status;
        const char *words;
    } runs[] = {
        {"true", 2, "bad: No such file"},
        {"touch bad", 2, "bad: Not a directory"},
        {"mkdir bad", 3, "never started"},
        {"cp -r clean bad; rm bad/summary.json", 3, "was killed"},
        {"cp -r clean bad; truncate -s 99 bad/summary.json", 2, "bad/summary.json: line"},
        {"cp -r clean bad; echo {} >bad/summary.json", 2, "not a summary"},
        {"cp -r clean bad; sed -i '/\"version/s/1/2/' bad/summary.json", 2, "a newer sortfuzz"},
        {"cp -r clean bad; sed -i '/\"stopped/s/false/true/' bad/summary.json", 3, "a signal"},
        {"sortfuzz report clean --out bad", 2, "holds a report"},
        {RUN "$ODD/refuses.so --runs 9 --out bad", 3, "refuses declined every case"},
        {"CUDA_VISIBLE_DEVICES= " REPLAY "$SOURCE/corpus/no-keys.json --target tensor.cpu --target "
         "cub.radix --out bad",
         3, "cub.radix"},
        {REPLAY "empty --out bad", 3, "nothing was checked"},
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_status(runs[i].status,
                      "rm -rf bad; { %s; } &>/dev/null; sortfuzz report clean bad --out out",
                      runs[i].command);
        assert_contains(printed(), runs[i].words);
        assert_red();
    }
    assert_status(3, "sortfuzz report clean --out /dev/full");
}

static void a_killed_run_keeps_its_findings(void **state) {
    (void)state;
    assert_status(1, "mkdir -p run/crashes && cp -r $SOURCE/tests/golden/finding run/crashes && "
                     "sortfuzz report run --out out");
    assert_int_equal(summary_length("findings"), 1);
    assert_red();
    assert_status(1, REPLAY "out --out again");
}

static void a_flaky_finding_outlasts_a_restart_but_not_a_fresh_run(void **state) {
    (void)state;
    assert_status(1,
                  "cp $ODD/flaky.so my.so && " RUN "my.so --first --runs 3000 --seed 1 --out run");
    assert_status(0,
                  "cp -r run killed && mkdir killed/.work && cp $ODD/none.so my.so && for out in "
                  "run killed; do " RUN "my.so --runs 99 --out $out || exit; done");
    assert_status(0, "sortfuzz report run --out out");
    assert_status(1, "sortfuzz report killed --out out");
}

static void a_report_can_go_in_or_beside_its_runs(void **state) {
    (void)state;
    assert_status(0, CLEAN " && cp clean/summary.json before && mkdir out && mv clean out");
    assert_status(0, "for to in out/clean out/report out out; do sortfuzz report out --out $to || "
                     "exit; done; cmp before out/clean/summary.json && ls out/clean/junit.xml");
    assert_int_equal(summary_length("runs"), 1);
    assert_status(0, REPLAY "out/clean --target cpu.qsort --out again");
}

static void a_report_drops_its_old_copies_and_nothing_else(void **state) {
    (void)state;
    assert_status(1, CLEAN " && mkdir -p run/crashes && cp -r $SOURCE/tests/golden/finding "
                           "run/crashes && sortfuzz report run --out out");
    Path copy = finding_folder();
    assert_status(0, "cp -r out kept && sortfuzz report clean --out kept --known kept/crashes && "
                     "sortfuzz report clean --out kept && diff -r out/crashes kept/crashes");
    assert_true(path_exists(copy.text));
    assert_status(0, "sortfuzz report clean --out out && rmdir out/crashes");
}

static void a_merged_summary_keeps_a_long_seed_and_an_odd_key(void **state) {
    (void)state;
    write_summary("run", "'seed': 18446744073709551615, 'targets': [{'name': 'a', 'checked': 1}], "
                         "'findings': [{'target': 'a', 'id': 'b', 'kind': 'crash', 'c\\'': 'd'}]");
    assert_status(1, "sortfuzz report run --out out");
    assert_string_equal(json_text(summary_entry("findings", 0), "c\""), "d");
    assert_status(0, "test $(grep -c '\"seed\": 18446744073709551615' out/summary.json) = 2");
}

static void a_summary_of_the_first_release_reports(void **state) {
    (void)state;
    assert_status(1, "sortfuzz report $SOURCE/tests/summaries/released --out out");
    assert_status(0, "grep -F 'stable sort of float32' out/report.md && "
                     "grep -F 'was not recorded' out/report.html");
}

static void a_divergence_fails_only_under_strict(void **state) {
    (void)state;
    assert_status(0, "cp -r $SOURCE/tests/summaries/current run");
    assert_status(0, "sortfuzz report run --out out && grep -F 'failures=\"0\" errors=\"0\" "
                     "skipped=\"2\"' out/junit.xml && ! grep '\"error\"' out/report.sarif");
    assert_contains(printed(), "3 findings that do not fail the run");
    assert_status(1, "sortfuzz report run --out out --strict");
    assert_contains(printed(), "2 new findings");
    assert_status(1, "sed -i '/strict/s/false/true/' run/summary.json; sortfuzz report run");
    assert_status(1, "sed -i '/strict/s/true/false/; s/known/regressed/' run/summary.json; "
                     "sortfuzz report run");
    assert_contains(printed(), "1 fixed finding came back");
}

static void dry_cases_are_never_counted_as_checked(void **state) {
    (void)state;
    write_summary("dry", "'targets': [{'name': 'a', 'checked': 0, 'dry': 70, 'inconclusive': 3}],"
                         "'findings': []");
    write_summary("wet", "'targets': [{'name': 'a', 'checked': 5}], 'findings': []");
    assert_status(0, "sortfuzz report dry wet --out out");
    assert_contains(printed(), "5 cases checked on 1 target in 2 runs; 70 dry on 1 target");
    assert_int_equal(json_int(summary_entry("targets", 0), "checked"), 0);
    assert_status(0, "sortfuzz report $SOURCE/tests/summaries/current --out found && "
                     "grep -F 'no values compared] **known** `b`' found/report.md");
    assert_status(0, "for file in report.html report.md report.sarif junit.xml; do "
                     "grep -q 'no values compared' out/$file || exit; done");
}

static void sarif_points_at_the_source_and_has_no_result_for_a_known_finding(void **state) {
    (void)state;
    assert_status(
        1, "mkdir -p .git 'a b' && cd 'a b' && cp $SOURCE/tests/targets/dialled.c . && WRONG=3 "
           "SORTFUZZ_CACHE=$PWD sortfuzz run dialled.c --first --jobs 1 --out run; sortfuzz report "
           "run --out ../out");
    assert_status(0, "grep -F '\"uri\": \"a%%20b/dialled.c\"' out/report.sarif");
    assert_status(
        0, "sortfuzz report 'a b/run' --known 'a b/run/crashes' --out known && "
           "grep 'a known finding: ' known/report.sarif && ! grep ruleId known/report.sarif");
}

static void the_map_counts_each_case_once(void **state) {
    (void)state;
    assert_status(0, "for run in a b; do " RUN "cpu.qsort --runs 500 --out $run; done; "
                     "sortfuzz report a b --out out");
    int64_t cases = 0;
    json_object_iter dtype;
    json_object *tried = json_object_object_get(summary_entry("targets", 0), "tried");
    json_object_object_foreachC(tried, dtype) {
        assert_int_equal(json_object_object_length(dtype.val), 1);
        json_object *sizes = json_object_object_get(dtype.val, "row-major");
        for (size_t i = 0; i < json_length(sizes); i++)
            cases += json_object_get_int64(json_object_array_get_idx(sizes, i));
    }
    assert_int_equal(cases, 1000);
}

static void junit_and_sarif_keep_to_their_schemas(void **state) {
    (void)state;
    assert_status(0, "mkdir runs && cp -r $SOURCE/tests/summaries runs");
    assert_status(1, CLEAN " && sortfuzz report clean --out green; " MARKUP);
    assert_status(0,
                  "for folder in out green; do xmllint --noout --schema $TREE/tools/junit-10.xsd "
                  "$folder/junit.xml && /usr/bin/python3 -m jsonschema --instance "
                  "$folder/report.sarif $TREE/tools/sarif-2.1.0.json || exit; done");
    assert_status(0, "xmllint --xpath 'string(//failure/@message)' out/junit.xml");
    assert_contains(printed(), "<img src=x> &amp; ]]> \"`");
    assert_status(0, "grep -F '[link] (x) {{0}}' out/report.sarif && "
                     "! sed 's/`[^`]*`//g' out/report.md | grep -E '[<`]|link'");
}

static void a_browser_shows_markup_as_text(void **state) {
    (void)state;
    assert_status(1, RUN "cpu.qsort --runs 50 --out runs/clean; " MARKUP);
    assert_status(0, "mkdir alone && cp out/report.html $SOURCE/tests/browser.html alone && "
                     "chromium-headless-shell --no-sandbox --disable-gpu --user-data-dir=profile "
                     "--host-resolver-rules='MAP * ~NOTFOUND' --allow-file-access-from-files "
                     "--dump-dom file://$PWD/alone/browser.html 2>log | "
                     "sed -n 's/.*<pre id=\"seen\">\\(.*\\)<.pre>/\\1/p'");
    Error error;
    json_object *seen = json_parse((Bytes){(uint8_t *)printed(), strlen(printed())}, &error);
    assert_non_null(seen);
    assert_contains(json_text(seen, "title"), "1 new finding");
    assert_int_equal(json_int(seen, "active"), 0);
    assert_contains(json_text(seen, "failure"),
                    "</pre></dd><script>document.title='run'</script><img src=x> &amp; ]]>");
    assert_true(json_object_get_boolean(json_object_object_get(seen, "reproducer")));
    assert_int_equal(json_int(seen, "lines"), 2);
    assert_true(json_int(seen, "holes") > 13);
    assert_int_equal(json_int(seen, "colours"), 3);
    assert_int_equal(json_int(seen, "overflow"), 0);
    json_object_put(seen);
}

/* A test that needs an outside tool is a program run of its own, so that it can be skipped. */
int main(int argc, char **argv) {
    const struct CMUnitTest schemas[] = {FOLDER_TEST(junit_and_sarif_keep_to_their_schemas)};
    const struct CMUnitTest browser[] = {FOLDER_TEST(a_browser_shows_markup_as_text)};
    if (argc > 1 && !strcmp(argv[1], "schemas"))
        return tools_are_here("ls $TREE/tools/{junit-10.xsd,sarif-2.1.0.json} && type xmllint && "
                              "/usr/bin/python3 -c 'import jsonschema'")
                   ? run_group(schemas)
                   : SKIPPED;
    if (argc > 1)
        return tools_are_here("type chromium-headless-shell") ? run_group(browser) : SKIPPED;
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(one_bug_from_several_seeds_is_one_finding),
        FOLDER_TEST(sarif_points_at_the_source_and_has_no_result_for_a_known_finding),
        FOLDER_TEST(a_break_is_not_excused_by_being_known),
        FOLDER_TEST(two_bugs_in_one_target_stay_two),
        FOLDER_TEST(a_broken_or_missing_run_is_never_green),
        FOLDER_TEST(a_killed_run_keeps_its_findings),
        FOLDER_TEST(a_flaky_finding_outlasts_a_restart_but_not_a_fresh_run),
        FOLDER_TEST(a_report_can_go_in_or_beside_its_runs),
        FOLDER_TEST(a_report_drops_its_old_copies_and_nothing_else),
        FOLDER_TEST(a_merged_summary_keeps_a_long_seed_and_an_odd_key),
        FOLDER_TEST(a_summary_of_the_first_release_reports),
        FOLDER_TEST(a_divergence_fails_only_under_strict),
        FOLDER_TEST(dry_cases_are_never_counted_as_checked),
        FOLDER_TEST(the_map_counts_each_case_once),
    };
    return run_group(tests);
}
