/* A project's settings, in sortfuzz.toml or pyproject.toml. */
#include "tests/support.h"

#define PROJECT                                                                                    \
    "git init -q . && mkdir -p 'my include' src/deep && cd src && sortfuzz new mine.c && cd .. "   \
    "&& "                                                                                          \
    "sed -i '1i #include <tile.h>' src/mine.c && touch 'my include/tile.h' && "
#define KEYS "targets = [\"src/mine.c\"]\\ncflags = [\"-I\\\\\"my include\\\\\"\"]\\ntime = 1\\n"

static void a_bare_run_takes_them_from_any_folder(void **state) {
    (void)state;
    assert_status(0, PROJECT "printf '" KEYS "' >sortfuzz.toml");
    assert_status(0, "cd src/deep && sortfuzz run --out ../../out");
    assert_int_equal(summary_length("targets"), 1);
    assert_string_equal(json_text(summary_entry("targets", 0), "name"), "mine");
    assert_status(0, "sortfuzz run cpu.qsort --runs 200 --time 60 --out out");
    assert_string_equal(json_text(summary_entry("targets", 0), "name"), "cpu.qsort");
}

static void compare_needs_only_the_base(void **state) {
    (void)state;
    assert_status(0, PROJECT
                  "printf '[tool.sortfuzz]\\n" KEYS "' >pyproject.toml && git add . && "
                  "git -c user.name=test -c user.email=test@example.com commit -qm first && "
                  "echo '__attribute__((used)) static int tile = 4;' >'my include/tile.h'");
    assert_status(0, "sortfuzz compare --base HEAD --runs 300 --time 60");
    assert_contains(printed(), "broke: 0");
}

static void a_file_from_another_editor_is_the_same(void **state) {
    (void)state;
    assert_status(
        0, "printf '\\xef\\xbb\\xbf# ours\\r\\ntargets = \"cpu.qsort\"\\r\\ntime = \"2m\"' "
           ">sortfuzz.toml && test \"$(sortfuzz settings targets) $(sortfuzz settings time)\" "
           "= 'cpu.qsort 2m'");
}

static void a_mistake_is_named(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {"tagets = []", "unknown key \"tagets\""},
        {"time = \"soon\"", "time: "},
        {"time = [1]", "time: expected a string or a number"},
        {"targets = [1]", "targets: expected a string"},
        {"time = 1\\ntime = 2", "line 2"},
        {"targets = [", "line 1"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_status(2, "printf '%s' >sortfuzz.toml && sortfuzz run cpu.qsort", files[i][0]);
        assert_contains(printed(), "sortfuzz.toml: ");
        assert_contains(printed(), files[i][1]);
    }
    assert_status(2, "echo 'time = 1' >sortfuzz.toml && printf '[tool.sortfuzz]\\ntime = 2' "
                     ">pyproject.toml && sortfuzz run");
    assert_contains(printed(), "keep them in one");
    assert_status(0, "sortfuzz run --help && rm sortfuzz.toml && echo '[broken' >pyproject.toml && "
                     "sortfuzz run cpu.qsort --runs 200");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_bare_run_takes_them_from_any_folder),
        FOLDER_TEST(compare_needs_only_the_base),
        FOLDER_TEST(a_file_from_another_editor_is_the_same),
        FOLDER_TEST(a_mistake_is_named),
    };
    return run_group(tests);
}
