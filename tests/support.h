/* What the tests share. They run from the root of the source, and from a build tree's tests/. */
#ifndef SORTFUZZ_TEST_SUPPORT_H
#define SORTFUZZ_TEST_SUPPORT_H

#include "harness/base/file.h"
#include "harness/base/json.h"
#include "harness/base/process.h"
#include "harness/case/profile.h"

#include <setjmp.h>
#include <stdarg.h>

#undef fail
#include <cmocka.h>

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("\"%s\" is not in:\n%s", part, text);                                         \
    } while (0)

/* The exit status with which CTest shows a test as skipped. */
enum { SKIPPED = 77 };

/* The only reasons to skip are a missing GPU and a missing optional package. `run_group` gives the
 * exit status, which is SKIPPED if any test was, and none failed. */
void skip_without(const char *missing);
int tests_status(int failures);
#define run_group(tests) tests_status(cmocka_run_group_tests(tests, NULL, NULL))

/* For `main`: whether this machine has one. That sortfuzz can use it is then up to the tests. */
bool gpu_is_here(void);

/* A case from JSON in which ' stands for ". It lasts as long as the program. */
Case case_from(const char *format, ...) PRINTF_LIKE(1);

/* A target that accepts every case, under the default contract. */
Profile any_profile(void);

/* Each test of a program runs in a new, empty folder, which holds only `empty/`. */
int enter_folder(void **state);
int leave_folder(void **state);
#define FOLDER_TEST(name) cmocka_unit_test_setup_teardown(name, enter_folder, leave_folder)

/* Runs a shell command and returns its status. sortfuzz is on PATH; $SOURCE is the source, $TREE
 * the build tree, $LIB its lib/sortfuzz, and $ODD the folder of the tests' own targets. */
int shell(const char *format, ...) PRINTF_LIKE(1);

/* For `main`, which returns SKIPPED if not: whether a command that looks for tools succeeds. */
bool tools_are_here(const char *command);

/* What the last command printed, on both streams. */
const char *printed(void);

#define assert_status(expected, ...)                                                               \
    do {                                                                                           \
        int actual = shell(__VA_ARGS__);                                                           \
        if (actual != (expected))                                                                  \
            fail_msg("status %d, not %d:\n%s", actual, expected, printed());                       \
    } while (0)

/* These read out/summary.json, and what they return lasts until the next call of any. */
size_t summary_length(const char *list);
json_object *summary_entry(const char *list, size_t index);

/* The elements in the case of the first finding, and its folder. */
int64_t finding_elements(void);
Path finding_folder(void);

#endif
