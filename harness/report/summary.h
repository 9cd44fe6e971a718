/* summary.json. docs/formats.md defines it. */
#ifndef SORTFUZZ_SUMMARY_H
#define SORTFUZZ_SUMMARY_H

#include "harness/fuzz/campaign.h"
#include "harness/report/folder.h"

enum { SUMMARY_VERSION = 1 };

json_object *summary_create(uint64_t seed);

/* An entry that names its target, in a list that only some summaries have. */
json_object *summary_add_entry(json_object *summary, const char *list, const char *target);

/* Both return the new entry. A finding that was not seen goes under "gone". */
json_object *summary_add_target(json_object *summary, const Triage *triage, const Stats *stats);
json_object *summary_add_finding(json_object *summary, const Finding *finding, const char *out);
/* What to tell a user of an entry under "gone", with the command that records it if it has one. */
Path gone_words(json_object *gone);
void summary_add_skipped(json_object *summary, const char *target, const char *reason);
void summary_add_result(json_object *summary, const char *path, const char *target,
                        const char *result, const Finding *finding);

void summary_set_outcome(json_object *summary, bool strict);
bool summary_save(json_object *summary, double seconds, const OutFolder *out, Error *error);

#endif
