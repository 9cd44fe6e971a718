/* Which code runs: the cache's key, the binding of symbols, and what counts as the same code. */
#include "tests/support.h"

#include "harness/code/fingerprint.h"
#include "harness/code/same.h"
#include "harness/code/symbols.h"

#include <dlfcn.h>

static Inputs inputs_of(const char *compiler, const char *source, const char *flags) {
    Argv before = {0}, after = {0};
    Error error;
    assert_true(argv_add_split(&before, compiler, &error) && argv_add_split(&after, flags, &error));
    argv_add(&before, "-shared");
    Inputs inputs = inputs_ask(&(Toolchain){&before, source, &after, !strcmp(compiler, "nvcc")});
    argv_free(&before);
    argv_free(&after);
    argv_free(&inputs.files);
    return inputs;
}

static void assert_key_follows(const char *compiler, const char *source, const char *flags,
                               const char *change) {
    Inputs before = inputs_of(compiler, source, flags);
    if (!before.known || !stamp_equals(before.exact, inputs_of(compiler, source, flags).exact))
        fail_msg("%s %s has no steady key", compiler, flags);
    assert_status(0, "%s", change);
    if (stamp_equals(before.exact, inputs_of(compiler, source, flags).exact))
        fail_msg("the key of %s %s misses: %s", compiler, flags, change);
}

#define FILES                                                                                      \
    "mkdir first 'my h' lib && echo '#include <h.h>' >s.c && echo '#include \"more.h\"' >more.c "  \
    "&& "                                                                                          \
    "touch 'my h/h.h' more.h forced.h && echo 'int a;' >a.c && gcc -c a.c && "                     \
    "ar rc lib/liba.a a.o && ar rcT thin.a a.o && echo 'int b;' >b.c && gcc -c b.c"

static void the_key_follows_all_that_is_read(void **state) {
    (void)state;
    static const char *const changes[][2] = {
        {"-MMD -MP -MF s.d", "echo >>'my h/h.h'"},
        {"-Wp,-MMD,s.d", "echo >>'my h/h.h'"},
        {"more.c", "echo >>more.h"},
        {"-include forced.h", "echo '#if __has_include(<maybe.h>)\nint m;\n#endif' >forced.h"},
        {"-include forced.h -Ifirst", "touch first/maybe.h"},
        {"-Wl,--whole-archive,lib/liba.a,--no-whole-archive", "ar r lib/liba.a b.o"},
        {"-Wl,-Lfirst,-Llib,-la", "cp lib/liba.a first"},
        {"-Llib -la", "gcc -shared b.o -o lib/liba.so"},
        {"thin.a", "echo 'int c;' >a.c && gcc -c a.c"},
        {"-Ifirst", "touch first/h.h"},
    };
    assert_status(0, FILES);
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        assert_key_follows("gcc", "s.c", path_of("%s -isystem 'my h'", changes[i][0]).text,
                           changes[i][1]);
    assert_status(0, "echo 'exec gcc $(cat flags) \"$@\"' >cc && touch flags");
    assert_key_follows("sh cc", "s.c", "-Ifirst", "echo -fwrapv >flags");
    setenv("CPATH", "my h", 1);
    setenv("LIBRARY_PATH", "lib", 1);
    assert_key_follows("gcc", "s.c", "", "echo >>'my h/h.h'");
    assert_key_follows("gcc", "s.c", "-la", "rm lib/liba.so");
    unsetenv("CPATH");
    unsetenv("LIBRARY_PATH");
}

static void the_key_follows_clang(void **state) {
    (void)state;
    if (shell("type clang") != 0)
        skip_without("clang");
    assert_status(0, FILES);
    assert_key_follows("clang", "s.c", "-Werror -I'my h' more.c lib/liba.a", "echo >>more.h");
}

static void the_key_follows_both_passes_of_nvcc(void **state) {
    (void)state;
    if (shell("type nvcc") != 0)
        skip_without("nvcc");
    assert_status(0, FILES " && printf '#ifndef __CUDA_ARCH__\\n#include <h.h>\\n#endif' >s.cu");
    assert_key_follows("nvcc", "s.cu", "-isystem 'my h' -MMD -MF s.d", "echo >>'my h/h.h'");
    Inputs before = inputs_of("nvcc", "s.cu", "-I'my h' more.c");
    setenv("NVCC_PREPEND_FLAGS", "--use_fast_math", 1);
    Inputs after = inputs_of("nvcc", "s.cu", "-I'my h' more.c");
    unsetenv("NVCC_PREPEND_FLAGS");
    assert_true(before.known && !stamp_equals(before.exact, after.exact));
}

static void what_no_tool_lists_leaves_the_inputs_unknown(void **state) {
    (void)state;
    assert_status(0, "touch s.c a.s && echo 'asm(\".incbin \\\"a.s\\\"\");' >blob.c");
    assert_true(inputs_of("gcc", "s.c", "").known);
    static const char *const flags[] = {"a.s", "blob.c", "-P", "-lmissing"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        assert_false(inputs_of("gcc", "s.c", flags[i]).known);
}

static void a_file_that_is_put_back_has_still_been_written(void **state) {
    (void)state;
    assert_status(0, "echo 'int a;' >s.c");
    Inputs before = inputs_of("gcc", "s.c", "");
    Inputs whole = inputs_ask(
        &(Toolchain){&(Argv){(char *[]){"gcc", "-shared"}, 2}, "s.c", &(Argv){0}, false});
    assert_true(inputs_held_still(&whole));
    assert_status(0, "cp -p s.c copy && echo >s.c && cp -p copy s.c");
    assert_false(inputs_held_still(&whole));
    inputs_free(&whole);
    Inputs after = inputs_of("gcc", "s.c", "");
    assert_true(stamp_equals(before.exact, after.exact));
    assert_false(stamp_equals(before.times, after.times));
}

static bool sources_are_same(const char *a, const char *b) {
    return stamp_equals(fingerprint_of_source((Bytes){(uint8_t *)a, strlen(a)}),
                        fingerprint_of_source((Bytes){(uint8_t *)b, strlen(b)}));
}

static void only_comments_and_spacing_are_left_out_of_a_source(void **state) {
    (void)state;
    assert_true(
        sources_are_same("int a;\nint b;", "// it's\n\n  int /* \" */ a; // \\\n x\r\nint b;\n"));
    static const char *const differing[][2] = {
        {"\"a // b\"", "\"a // c\""},
        {"\"a  b\"", "\"a b\""},
        {"'\"', \"/* a */\"", "'\"', \"/* b */\""},
        {"\"\\\" // a\"", "\"\\\" // b\""},
        {"R\"x(\")\n// a)x\"", "R\"x(\")\n// b)x\""},
        {"1'0, \"' // a\"", "1'0, \"' // b\""},
        {"#define A\nb", "#define A b"},
        {"#define A (b)", "#define A(b)"},
        {"// a\nb", "// a \\\nb"},
    };
    for (size_t i = 0; i < COUNT_OF(differing); i++)
        if (sources_are_same(differing[i][0], differing[i][1]))
            fail_msg("%s is taken for %s", differing[i][0], differing[i][1]);
}

static void a_library_is_its_code_and_its_data(void **state) {
    (void)state;
    static const char build[] = "gcc -O2 -shared -fPIC -Wl,-rpath=/a -DF=puts -DT=1 -DN=1 -DZ=9";
    assert_status(
        0,
        "echo 'int F(), t[] = {T}, z[Z]; int f() { return F() + N; }' >a.c && (echo; cat "
        "a.c) >moved.c && %s -w a.c -o a.so && %s -w -g -Wl,-rpath=/further/off,-soname=b,"
        "--build-id=uuid moved.c -o b.so",
        build, build);
    assert_true(libraries_are_same("a.so", "b.so", NULL));
    static const char *const changes[] = {"-DF=putw", "-DT=2", "-DN=2", "-DZ=99",
                                          "-Wl,--no-as-needed -lm"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        assert_status(0, "%s -w %s a.c -o b.so", build, changes[i]);
        assert_false(libraries_are_same("a.so", "b.so", NULL));
    }
}

static void kernels_are_the_same_wherever_they_were_compiled(void **state) {
    (void)state;
    if (shell("type nvcc") != 0)
        skip_without("nvcc");
    assert_status(0,
                  "mkdir a b c && echo 'namespace { __global__ void k(int *p) { *p = 1; } } void "
                  "f() { k<<<1, 1>>>(0); }' >a/k.cu && (echo; cat a/k.cu) >b/k.cu && "
                  "sed 's/= 1/= 2/' a/k.cu >c/k.cu && for d in a b c; do nvcc -arch=sm_80 -shared "
                  "-lineinfo -cudart shared -Xcompiler -fPIC $d/k.cu -o $d.so || exit; done");
    assert_true(libraries_are_same("a.so", "b.so", NULL));
    assert_false(libraries_are_same("a.so", "c.so", NULL));
}

static bool loads_are_same(const char *old, const char *new) {
    Loaded a = {0}, b = {0};
    Error error;
    assert_true(argv_add_split(&a.files, old, &error) && argv_add_split(&b.files, new, &error));
    bool same =
        loaded_code_is_same(&(Code){"old.so", .loaded = &a}, &(Code){"new.so", .loaded = &b});
    argv_free(&a.files);
    argv_free(&b.files);
    return same;
}

static void all_that_was_loaded_must_match(void **state) {
    (void)state;
    assert_status(0, "mkdir a b c && echo 1 | tee a/x b/x c/y && echo 2 | tee a/y b/y c/x");
    assert_true(loads_are_same("old.so a/x a/y c/x", "c/x b/y b/x new.so"));
    assert_false(loads_are_same("a/x a/y", "c/x c/y"));
    assert_false(loads_are_same("a/x", "a/x a/y"));
    assert_false(loads_are_same("", ""));
}

/* `deep` lies two libraries below the target, and so after libc in any order of the loader's. */
static void a_targets_own_symbols_win_but_for_the_heap(void **state) {
    (void)state;
    assert_status(
        0,
        "echo 'int toupper(int c) { return 100; } void *malloc(long n) { return 0; }' >deep.c && "
        "echo 'int toupper(int); int middle() { return toupper(0); }' >middle.c && "
        "echo 'int y1 = 1, middle(); int rand() { return 10; } int (*kept)() = rand; void "
        "*malloc(long);"
        " int f() { return y1 + rand() + middle() + (kept == rand) * 1000 + !malloc(1); }' >top.c "
        "&& "
        "c='gcc -w -fno-builtin -shared -fPIC -L. -Wl,-z,now,-rpath=$ORIGIN' && $c deep.c -o "
        "libdeep.so"
        " && $c middle.c -ldeep -o libmiddle.so && $c top.c -lmiddle -o top.so");
    Error error;
    const char *overrider;
    void *module = symbols_open("./top.so", &overrider, &error),
         *address = module ? dlsym(module, "f") : NULL;
    assert_non_null(address);
    int (*f)(void);
    memcpy(&f, &address, sizeof f);
    assert_int_equal(f(), 1111);
    assert_contains(overrider, "/libdeep.so");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(the_key_follows_all_that_is_read),
        FOLDER_TEST(the_key_follows_clang),
        FOLDER_TEST(the_key_follows_both_passes_of_nvcc),
        FOLDER_TEST(what_no_tool_lists_leaves_the_inputs_unknown),
        FOLDER_TEST(a_file_that_is_put_back_has_still_been_written),
        cmocka_unit_test(only_comments_and_spacing_are_left_out_of_a_source),
        FOLDER_TEST(a_library_is_its_code_and_its_data),
        FOLDER_TEST(kernels_are_the_same_wherever_they_were_compiled),
        FOLDER_TEST(all_that_was_loaded_must_match),
        FOLDER_TEST(a_targets_own_symbols_win_but_for_the_heap),
    };
    return run_group(tests);
}
