/* A reproducer builds with the command that it gives, and judges a result as the checker does. */
#include "tests/support.h"

#define REPRODUCE "sed -n 's,^// \\(g.. \\),\\1,p' repro.c >command && bash command"

static void write_case(const char *members) {
    assert_status(0, "tr \\' \\\" >case.json <<E\n{%s}\nE", members);
}

static void each_legal_sort_passes(void **state) {
    (void)state;
    static const char *const sorts[][2] = {
        {"nan-by-bits", "'op': 'pairs'"},
        {"nan-last", "'descending': true"},
        {"negative-zero", "'op': 'both'"},
        {"rewritten-nan", "'stable': true"},
        {"rewritten-zero", "'bit_range': [0, 30]"},
        {"zero-bits", "'bit_range': [0, 30], 'op': 'both', 'stable': true"},
        {"zero-bits", "'bit_range': [0, 30]"}};
    for (size_t i = 0; i < COUNT_OF(sorts); i++) {
        write_case(path_of("'dtype': 'float32', 'shape': [4, 2], 'axis': 0, "
                           "'storage': [1.5, '-nan', 0, 'nan', -0.0, -2, 3, 1], %s",
                           sorts[i][1])
                       .text);
        assert_status(0,
                      "so=$LIB/targets/legal/legal.%s.so && sortfuzz show case.json --as repro "
                      "--target $so >repro.c && gcc repro.c $so -o repro && ./repro",
                      sorts[i][0]);
    }
    assert_status(1, "sortfuzz show case.json --as repro --target legal.zero-bits >repro.c && gcc "
                     "repro.c $LIB/targets/legal/legal.nan-by-bits.so -o repro && ./repro");
}

static void a_value_from_the_next_line_fails(void **state) {
    (void)state;
    write_case("'dtype': 'int32', 'shape': [1, 2], 'axis': 0, 'op': 'pairs', 'storage': [7, 7]");
    assert_status(
        1, "sortfuzz show case.json --as repro --target tensor.cpu >repro.c && "
           "echo '#include <sortfuzz/target.h>\n"
           "static int32_t sort(sortfuzz_call *c) { int *to = c->sorted, *v = c->sorted_values;"
           "to[0] = to[1] = 7, v[0] = v[1] = ((int *)c->values)[1]; return 0; }\n"
           "SORTFUZZ_TARGET(t) { t->sort = sort; }' >s.c && "
           "gcc -I$TREE/include repro.c s.c -o repro && ./repro");
    assert_contains(printed(), "from outside the row");
}

static void the_users_strict_flags_and_odd_path_do_no_harm(void **state) {
    (void)state;
    write_case("'dtype': 'int32', 'shape': [3], 'stress': 'fence_after'");
    assert_status(0,
                  "in=$'a\\r#error b\\n#error \\'c' && mkdir \"$in\" && sortfuzz new \"$in/s.c\" "
                  "&& sortfuzz show case.json --as repro --target \"$in/s.c\" --cflags "
                  "'-std=c11 -Wall -Wextra -Werror' >repro.c && " REPRODUCE);
    assert_contains(printed(), "\nok\n");
}

static void a_spelling_gives_way_where_it_would_hide_the_failure(void **state) {
    (void)state;
    write_case("'dtype': 'int32', 'shape': [3]");
    assert_status(
        1,
        "sortfuzz new s.c && sed -i -e 's/return SORTFUZZ_OK/call->result->rank++; &/' "
        "-e '/^SORTFUZZ_TARGET/i static void spell(const sortfuzz_call *c, sortfuzz_spelling *s) "
        "{ s->body[0] = 59; }' -e 's/target->sort = sort;/& target->spell = spell;/' s.c && "
        "sortfuzz show case.json --as repro --target s.c >repro.c && " REPRODUCE);
    assert_contains(printed(), "FAIL: the result has another shape");
}

static void a_spelled_call_is_checked_as_cxx(void **state) {
    (void)state;
    write_case("'dtype': 'int32', 'shape': [3], 'storage': [3, 1, 2]");
    assert_status(
        0,
        "sortfuzz new s.c && sed -i -e '/^SORTFUZZ_TARGET/i static void spell(const "
        "sortfuzz_call *c, sortfuzz_spelling *s) { sprintf(s->prelude, \"#include <algorithm>\"); "
        "sprintf(s->body, \"std::partial_sort_copy(keys, keys + count, sorted, sorted + 3);\"); }' "
        "-e 's/target->sort = sort;/& target->spell = spell;/' s.c && sortfuzz show case.json "
        "--as repro --target s.c >repro.cpp && g++ -Wall -Werror repro.cpp -o repro && ./repro");
    assert_status(
        1, "sed -i 's/sorted + 3/sorted + 2/' repro.cpp && g++ repro.cpp -o repro && ./repro");
    assert_contains(printed(), "FAIL: a key is wrong");
}

static void a_library_with_a_soname_is_found(void **state) {
    (void)state;
    write_case("'dtype': 'int32', 'shape': [2], 'storage': [2, 1]");
    assert_status(1, "sortfuzz new s.c && sed -i 's/at > 0/at > 1/' s.c && gcc -shared -fPIC s.c "
                     "-I$TREE/include -Wl,-soname,libs.so -o libs.so && "
                     "sortfuzz replay case.json --target libs.so --timeout 20 --out out");
    assert_status(1, "cd %s && eval \"$(grep 'o repro &&' report.md)\"", finding_folder().text);
    assert_contains(printed(), "FAIL: a key is wrong");
}

static void the_command_in_a_reproducer_moves_with_the_project(void **state) {
    (void)state;
    write_case("'dtype': 'int32', 'shape': [3]");
    assert_status(1, "mkdir -p a/work a/include && cd a/work && sortfuzz new s.c && "
                     "touch ../include/h.h && sed -i '1i #include <h.h>' s.c && sortfuzz show "
                     "../../case.json --as repro --target s.c --cflags '-I../include -L.' >repro.c "
                     "&& grep -e \"${PWD%%/work}\" -e \"${TREE%%/.}\" repro.c");
    assert_status(0, "mv a b && cd b/work && " REPRODUCE);
    assert_contains(printed(), "ok\n");
}

static void a_hang_ends_by_itself_though_signals_are_blocked(void **state) {
    (void)state;
    write_case("'dtype': 'int32', 'shape': [1]");
    assert_status(
        1, "sortfuzz new s.c && sed -i -e '1i #include <signal.h>' -e 's/return SORTFUZZ_OK/"
           "sigset_t all; sigfillset(\\&all); sigprocmask(SIG_BLOCK, \\&all, 0); for (;;)/' s.c && "
           "sortfuzz replay case.json --target s.c --timeout 0.1 --time 1 --out out");
    assert_status(1, "sed 's/sleep(5)/sleep(1)/' %s/repro.c >repro.c && " REPRODUCE,
                  finding_folder().text);
    assert_contains(printed(), "FAIL: no answer");
}

int main(void) {
    setenv("SORTFUZZ_CACHE", "cache", 1);
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(each_legal_sort_passes),
        FOLDER_TEST(a_value_from_the_next_line_fails),
        FOLDER_TEST(the_users_strict_flags_and_odd_path_do_no_harm),
        FOLDER_TEST(a_spelling_gives_way_where_it_would_hide_the_failure),
        FOLDER_TEST(the_command_in_a_reproducer_moves_with_the_project),
        FOLDER_TEST(a_hang_ends_by_itself_though_signals_are_blocked),
        FOLDER_TEST(a_spelled_call_is_checked_as_cxx),
        FOLDER_TEST(a_library_with_a_soname_is_found),
    };
    return run_group(tests);
}
