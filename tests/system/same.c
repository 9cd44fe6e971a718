/* A comparison of two versions that turn out to be the same code. */
#include "tests/support.h"

/* The starter, with an assertion, and with its comparison in AFTER. */
#define WRAPPER                                                                                    \
    "mkdir old new && sortfuzz new w.c && sed -i -e 's/sorted.at - 1. > keys.i./AFTER(sorted[at "  \
    "- "                                                                                           \
    "1], keys[i])/' -e '2a #include <assert.h>\\n#include <after.h>' -e 's/int64_t at = i;/& "     \
    "assert(keys);/' w.c"

static void assert_same(bool same, const char *operands) {
    assert_status(
        same ? 3 : 0,
        "rm -rf out; %s --corpus empty --seed 1 --jobs 1 --runs 1000 --timeout 20 --out out",
        operands);
    if (same)
        assert_contains(printed(), "OLD and NEW ran the same code");
    assert_true(json_int(summary_entry("comparisons", 0), "compared") > 0);
}

static void sources_that_compile_alike_are_the_same(void **state) {
    (void)state;
    assert_status(0, WRAPPER " && echo '#define AFTER(a, b) (a > b)' | tee old/after.h >new/after.h"
                             " && (echo '/* a */'; cat w.c) >old/first.c");
    assert_same(true, "sortfuzz compare old/first.c w.c --cflags -Inew");
    assert_contains(printed(), "Both read new/after.h. If the change is there");
    assert_status(0, "sed -i 's/\\bat\\b/place/g' old/first.c");
    assert_same(false, "sortfuzz compare old/first.c w.c --old-cflags -Iold --new-cflags -Inew");
    assert_contains(printed(), "compile to the same code");
    assert_same(true, "sortfuzz compare w.c w.c --cflags -Inew --new-cflags -DUNUSED");
    assert_status(0, "sed -i 's/>/>=/' new/after.h");
    assert_same(false, "sortfuzz compare w.c w.c --old-cflags -Iold --new-cflags -Inew");
    assert_same(true, "sortfuzz compare cpu.qsort cpu.qsort");
}

static void libraries_are_judged_by_what_was_loaded(void **state) {
    (void)state;
    assert_status(0, WRAPPER
                  " && echo 'int AFTER(int, int);' >after.h && for d in old new; do "
                  "echo \"int AFTER(int a, int b) { return a >$more b; }\" >a.c; more==; "
                  "gcc -shared a.c -o $d/libafter.so && gcc -g -shared -fPIC -I. -I$TREE/include "
                  "-fsanitize-coverage=trace-pc w.c -L$d -lafter "
                  "-Wl,--enable-new-dtags,-rpath=$PWD/$d -o $d/w.so || exit; done");
    assert_same(false, "sortfuzz compare old/w.so new/w.so");
    assert_same(true, "LD_LIBRARY_PATH=new sortfuzz compare old/w.so new/w.so");
    assert_contains(printed(), "Both read new/libafter.so. LD_LIBRARY_PATH holds for both");
}

#define PYTHON "$TREE/python/current"
#define FILES "sortfuzz compare old/s.py new/t.py --python " PYTHON

static void python_is_judged_by_all_that_it_read(void **state) {
    (void)state;
    if (!path_exists(path_in_tree("python/current/ready").text))
        skip_without("the Python that ci/python installs");
    assert_status(
        0, "mkdir old && sortfuzz new old/s.py && sed -i 's/^    keys = /    import late\\n&/' "
           "old/s.py && echo 'open(__file__[:-2] + \"txt\").close()' >old/late.py && "
           "touch old/late.txt && cp -r old new && mv new/s.py new/t.py && "
           "echo '# a' | tee -a new/t.py >>new/late.py");
    assert_same(true, FILES);
    assert_status(0, "echo 1 >new/late.txt");
    assert_same(false, FILES);
    assert_status(0, "cp old/late.txt new && echo 'TILE = 2' >>new/late.py");
    assert_same(false, FILES);
    static const char *const variables[] = {"", "TILE=2"};
    for (int i = 0; i < 2; i++) {
        assert_status(0,
                      "mkdir -p env/bin && echo -e '#!/bin/sh\\n%s exec '" PYTHON
                      "'/bin/python \"$@\"' "
                      ">env/bin/python && chmod +x env/bin/python",
                      variables[i]);
        assert_same(!i, "sortfuzz compare " PYTHON " env --target numpy");
    }
}

int main(void) {
    setenv("SORTFUZZ_CACHE", "cache", 1);
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(sources_that_compile_alike_are_the_same),
        FOLDER_TEST(libraries_are_judged_by_what_was_loaded),
        FOLDER_TEST(python_is_judged_by_all_that_it_read),
    };
    return run_group(tests);
}
