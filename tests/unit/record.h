/* A finding from a few words of its record, in which ' stands for ". */
#ifndef SORTFUZZ_TEST_RECORD_H
#define SORTFUZZ_TEST_RECORD_H

#include "tests/support.h"

#include "harness/finding/finding.h"

/* `members` are those of its trigger. */
static inline Finding finding_of(const char *kind, const char *where, const char *members) {
    Path text = path_of("{'version': 1, 'id': 'a', 'target': 't', 'explained': true, 'signatures':"
                        " [{'kind': '%s', 'where': '%s'}], 'triggers': [{%s}]}",
                        kind, where, members);
    Error error;
    Finding finding = {0};
    json_object *record = json_parse((Bytes){(uint8_t *)text.text, strlen(text.text)}, &error);
    if (!record || !finding_read_record(record, &finding, &error))
        fail_msg("%s", error.text);
    json_object_put(record);
    return finding;
}

#endif
