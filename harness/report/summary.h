/* summary.json. docs/formats.md defines it. */
#ifndef SORTFUZZ_SUMMARY_H
#define SORTFUZZ_SUMMARY_H

#include "harness/finding/campaign.h"
#include "harness/report/folder.h"

enum { SUMMARY_VERSION = 1 };

json_object *summary_create(uint64_t seed);

/* Adds a target, and those of its findings that this run saw or found to be gone. */
void summary_add_target(json_object *summary, const Triage *triage, const Tally *tally,
                        const OutFolder *out);
void summary_add_finding(json_object *summary, const Finding *finding, const char *library,
                         const char *out);
void summary_add_skipped(json_object *summary, const char *target, const char *reason);
void summary_add_result(json_object *summary, const char *path, const char *target,
                        const char *result, const Finding *finding);

/* `status` is the one that the command exits with. */
void summary_set_outcome(json_object *summary, int status, bool strict);
bool summary_save(json_object *summary, double seconds, const OutFolder *out, Error *error);

#endif
