#include "tests/support.h"

#include "harness/case/casefile.h"
#include "harness/case/input.h"

#include <sys/wait.h>
#include <unistd.h>

#define FORMAT_INTO(array, format)                                                                 \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it is, on the line above */        \
        vsnprintf(array, sizeof(array), format, arguments);                                        \
        va_end(arguments);                                                                         \
    } while (0)

Case case_from(const char *format, ...) {
    static BytesList inputs;
    char text[4096];
    FORMAT_INTO(text, format);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    Bytes input;
    Error error;
    if (!casefile_parse((Bytes){(uint8_t *)text, strlen(text)}, &input, &error))
        fail_msg("%s: %s", text, error.text);
    bytes_list_add(&inputs, input);
    return input_case(input);
}

static bool skipped;

void skip_without(const char *missing) {
    printf("skipped: this needs %s\n", missing);
    skipped = true;
    skip();
}

int tests_status(int failures) {
    return failures ? EXIT_FAILURE : skipped ? SKIPPED : EXIT_SUCCESS;
}

bool gpu_is_here(void) {
    bool here = path_exists("/dev/nvidiactl") || path_exists("/dev/dxg");
    if (!here)
        puts("skipped: this needs a GPU");
    return here;
}

Profile any_profile(void) {
    return (Profile){.dtypes = SORTFUZZ_ALL_DTYPES,
                     .ops = BIT(OP_COUNT) - 1,
                     .accepts = SORTFUZZ_ALL_FEATURES | FEATURE_ALTERNATE | SORTFUZZ_BAD_K,
                     .value_sizes = 4 | 8,
                     .max_rank = MAX_RANK,
                     .max_count = MAX_EXTENT};
}

static Path source, folder;
static Bytes output;

int enter_folder(void **state) {
    (void)state;
    if (!source.text[0]) {
        assert_non_null(getcwd(source.text, sizeof source.text));
        setenv("SOURCE", source.text, 1);
        setenv("TREE", path_in_tree(".").text, 1);
        setenv("LIB", path_in_tree("lib/sortfuzz").text, 1);
        setenv("ODD", path_in_tree("tests/targets").text, 1);
        setenv("PATH", path_of("%s:%s", path_in_tree("bin").text, getenv("PATH")).text, 1);
    }
    folder = path_of("/tmp/sortfuzz-test-XXXXXX");
    return !mkdtemp(folder.text) || chdir(folder.text) != 0 || shell("mkdir empty");
}

int leave_folder(void **state) {
    (void)state;
    folder_remove(folder.text);
    return chdir(source.text);
}

int shell(const char *format, ...) {
    char command[8192];
    FORMAT_INTO(command, format);
    Path log = path_of("%s/.printed", folder.text);
    setenv("COMMAND", command, 1);
    setenv("LOG", log.text, 1);
    /* NOLINTNEXTLINE(cert-env33-c): the tests are written as a user would type them */
    int status = system("bash -c \"$COMMAND\" >\"$LOG\" 2>&1 </dev/null");
    Error error;
    bytes_free(&output);
    assert_true(file_read(log.text, MAX_FILE_SIZE, &output, &error));
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool tools_are_here(const char *command) {
    bool here = enter_folder(NULL) == 0 && shell("%s", command) == 0;
    if (!here)
        printf("%sskipped: a package that this test needs is missing; see `ci/setup test`\n",
               printed());
    return leave_folder(NULL) == 0 && here;
}

const char *printed(void) {
    return (const char *)output.data;
}

static json_object *summary_list(const char *list) {
    static json_object *summary;
    Error error;
    json_object_put(summary);
    summary = json_load("out/summary.json", MAX_FILE_SIZE, &error);
    if (!summary)
        fail_msg("%s\n%s", error.text, printed());
    return json_object_object_get(summary, list);
}

size_t summary_length(const char *list) {
    return json_length(summary_list(list));
}

json_object *summary_entry(const char *list, size_t index) {
    if (summary_length(list) <= index)
        fail_msg("the summary has no entry %zu under \"%s\":\n%s", index, list, printed());
    return json_object_array_get_idx(summary_list(list), index);
}

int64_t finding_elements(void) {
    json_object *object = json_object_object_get(summary_entry("findings", 0), "case");
    Case c = case_from("{'dtype': 'bool', 'shape': %s}",
                       json_object_to_json_string(json_object_object_get(object, "shape")));
    return case_count(&c);
}

Path finding_folder(void) {
    return path_of("out/%s", json_text(summary_entry("findings", 0), "path"));
}
