/* What becomes of a target's words on their way to a terminal or a CI runner. */
#include "tests/support.h"

static const char *const COMMANDS[][2] = {
    {"::warning::x", ": :warning::x"},
    {" \t::error file=a::x", "  : :error file=a::x"},
    {":::stop-commands::x", ": : :stop-commands::x"},
    {"a ##[error]x", "a ## [error]x"},
    {"###vso[task.complete]", "###vso [task.complete]"},
    {"##teamcity[buildProblem]", "##teamcity [buildProblem]"},
    {"std::sort<int>::at #1 [2]", "std::sort<int>::at #1 [2]"},
};

static void assert_tamed(const char *given, size_t size, const char *expected) {
    char *text = allocate(size, 1);
    strncpy(text, given, size - 1);
    for (int again = 0; again < 2; again++) {
        text_tame(text, size);
        assert_string_equal(text, expected);
    }
    free(text);
}

static void tame_words_have_no_commands_or_colours(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        assert_tamed(COMMANDS[i][0], 64, COMMANDS[i][1]);
    assert_tamed("\033[1;31mred\033[0m\n\xff", 64, "red ?");
    assert_tamed("#\033[0m#[error]", 64, "## [error]");
    assert_tamed("##[", 4, "## ");
    assert_tamed("::::", 5, ": : ");
}

static void a_guarded_stream_sees_a_command_that_comes_in_pieces(void **state) {
    (void)state;
    FileDraft draft;
    FILE *guarded = text_guard(file_draft(&draft));
    for (const char *at = "a\r::error::b\n##vso[c]\n\xc2\xa0::debug::d x::y"; *at; at++) {
        fputc(*at, guarded);
        fflush(guarded);
    }
    fclose(guarded);
    fclose(draft.out);
    assert_string_equal(draft.text, "a\r: :error::b\n##vso [c]\n\xc2\xa0: :debug::d x::y");
    free(draft.text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tame_words_have_no_commands_or_colours),
        cmocka_unit_test(a_guarded_stream_sees_a_command_that_comes_in_pieces),
    };
    return run_group(tests);
}
