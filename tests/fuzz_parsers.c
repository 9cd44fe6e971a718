/* libFuzzer on the readers of inputs, case files and findings. What they accept must survive being
 * written and read again, and must be safe to use. */
#include "harness/base/depfile.h"
#include "harness/case/casefile.h"
#include "harness/case/image.h"
#include "harness/case/input.h"
#include "harness/case/npy.h"
#include "harness/code/fingerprint.h"
#include "harness/finding/finding.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void use_case(Bytes input) {
    Case c = input_case(input);
    json_object *object = casefile_of(&c);
    const char *text = json_object_to_json_string(object);
    Bytes again = {0};
    Error error;
    bool read = casefile_parse((Bytes){(uint8_t *)text, strlen(text)}, &again, &error);
    assert(read && input_hash(again) == input_hash(input));
    bytes_free(&again);
    json_object_put(object);
    Plan plan = plan_of(&c, &(Profile){0});
    if (plan.size > 1 << 16 || case_cost(&c) > 1 << 14)
        return;
    uint8_t *image = allocate((size_t)plan.size, 1);
    image_fill(&c, &plan, image);
    for (Property property = 0; property < PROPERTY_COUNT; property++)
        property_of(&c, property);
    free(image);
}

static void read_as_build_output(Bytes contents) {
    const char *rules = (const char *)contents.data;
    for (Path word; depfile_next(&rules, &word);)
        assert(rules <= (const char *)contents.data + contents.size);
    bool starts;
    rules = (const char *)contents.data;
    for (Path file; depfile_next_marker(&rules, &file, &starts);)
        assert(rules <= (const char *)contents.data + contents.size);
    rules = (const char *)contents.data;
    for (Path file; depfile_next_linked(&rules, &file);)
        assert(rules <= (const char *)contents.data + contents.size);
    fingerprint_of_source(contents);
    fingerprint_of_library(contents, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bytes contents = {allocate(size + 1, 1), size}, input;
    memcpy(contents.data, data, size);
    Error error;
    if (casefile_parse(contents, &input, &error)) {
        use_case(input);
        bytes_free(&input);
    }
    if (npy_parse(contents, NULL, &input, &error)) {
        use_case(input);
        bytes_free(&input);
    }
    json_object *record = json_parse(contents, &error);
    json_has_distinct_keys((char *)contents.data, &error);
    Finding finding = {0};
    if (record && finding_read_record(record, &finding, &error))
        finding_covers(&finding, &CASE_DEFAULTS);
    json_object_put(record);
    /* Most inputs are cases, which would only slow these readers down. */
    if (contents.data[0] != '{' && !input_has_magic(data, size))
        read_as_build_output(contents);
    text_uncolour((char *)contents.data);
    assert(!strpbrk((char *)contents.data, "\033\016\017"));
    text_tame((char *)contents.data, size + 1);
    assert(!strstr((char *)contents.data, "##[") && strncmp((char *)contents.data, "::", 2) != 0);
    bytes_free(&contents);
    return 0;
}
