/* libFuzzer on `sortfuzz report`: any summary that is accepted merges with itself, and gives
 * well-formed files. */
#include "harness/report/forms.h"

#include <assert.h>
#include <mxml.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Bytes written(void (*write)(FILE *, const Merged *), const Merged *merged) {
    Bytes text;
    FILE *out = open_text((char **)&text.data, &text.size);
    write(out, merged);
    fclose(out);
    return text;
}

static void use(const Merged *merged) {
    Bytes texts[] = {written(junit_write, merged), written(sarif_write, merged),
                     written(page_write, merged), written(overview_write, merged)};
    Error error;
    mxml_node_t *junit = mxmlLoadString(NULL, (char *)texts[0].data, MXML_OPAQUE_CALLBACK);
    json_object *sarif = json_parse(texts[1], &error);
    assert(junit && sarif && !strstr((char *)texts[2].data, "<script"));
    mxmlDelete(junit);
    json_object_put(sarif);
    json_object_put(merged_summary(merged));
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        bytes_free(&texts[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bytes contents = {allocate(size + 1, 1), size};
    memcpy(contents.data, data, size);
    PastRuns runs = {allocate(2, sizeof(PastRun)), 2};
    for (PastRun *run = runs.items; run < runs.items + runs.count; run++)
        run_read_summary(run, json_parse(contents, &run->problem));
    if (!runs.items[0].bad_file) {
        Merged merged = merge_runs(&runs, &(FindingSet){0}, false);
        use(&merged);
        merged_free(&merged);
    }
    runs_free(&runs);
    bytes_free(&contents);
    return 0;
}
