/* Turns the text of a case file, which may be a dict pasted from Python, into JSON. */
#ifndef SORTFUZZ_CASEFILE_TEXT_H
#define SORTFUZZ_CASEFILE_TEXT_H

#include "harness/base/base.h"

enum { PART_ITEMS = 4096 };

/* json-c takes some 100 bytes for each item, so the two lists that can be long are read in parts.
 * Each part is {"": [...]} with at most PART_ITEMS items, and the list's last items stay in `json`,
 * which has the lines of the text. */
typedef struct CaseText {
    Bytes json;
    BytesList storage, segments;
} CaseText;

/* Refuses only the Python that has no sure meaning. Free the result in any case. */
bool case_text_read(const char *text, CaseText *result, Error *error);
void case_text_free(CaseText *text);

#endif
