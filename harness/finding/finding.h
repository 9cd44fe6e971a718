/* A finding: one bug in one target. */
#ifndef SORTFUZZ_FINDING_H
#define SORTFUZZ_FINDING_H

#include "harness/base/file.h"
#include "harness/base/json.h"
#include "harness/case/trigger.h"
#include "harness/executor/tool.h"
#include "harness/finding/excerpt.h"
#include "harness/reduce/rate.h"
#include "harness/reduce/signature.h"

enum { FINDING_VERSION = 1, MAX_TRIGGERS = 32, MAX_DUPLICATES = 7 };

typedef enum Status { STATUS_NEW, STATUS_KNOWN, STATUS_REGRESSED } Status;

/* Another way into a bug: a shrunk failure that lay outside its triggers, and was joined to it. */
typedef struct Duplicate {
    char words[1024];
    Bytes input; /* empty if an earlier run has saved it */
} Duplicate;

/* Of its case, in the finding's folder. */
Path duplicate_file_name(int duplicate);

/* The failures to count for a rate that is saved, and for one that is compared with it. */
enum { RATE_FAILURES = 50, COMPARED_FAILURES = 1000 };

typedef struct Worsening {
    Rate earlier;
    Rate later;
} Worsening;

/* What a saved finding's own input has done on this build. */
typedef enum Recheck {
    RECHECK_NONE,
    RECHECK_FAILS,
    RECHECK_WORSE, /* it fails clearly more often, or the cases near it do */
    RECHECK_UNSUPPORTED,
    RECHECK_DIFFERS, /* it fails in another way */
    RECHECK_PASSES
} Recheck;

typedef struct Finding {
    char id[32];
    char target[128];
    char library[128];     /* where it was found */
    char fixed_in[128];    /* empty while it is open */
    Signatures signatures; /* the first is that of its input */
    char detail[sizeof((Verdict *)0)->detail];
    Excerpt excerpt;
    int trigger_count; /* it shows when any one matches */
    Trigger triggers[MAX_TRIGGERS];
    char words[1024]; /* the first trigger as a sentence */
    char
        race[768]; /* what is known of the accesses that race; empty if it is not known to be one */
    bool explained;     /* false if time ran out first */
    bool needs_pattern; /* other keys of its size pass, so that size is partly chance */
    bool fatal;
    bool without_values; /* found in a dry run, so only a dry run can tell that it is gone */
    int tries;
    int repeats; /* of those tries */
    Rate nearby; /* of a sample of other cases in its first trigger; zeros if none was taken */
    bool group;  /* no input fails alone */
    BytesList inputs;
    int duplicate_count;
    Duplicate duplicates[MAX_DUPLICATES];

    /* The rest is about this run, and is not saved. */
    Path folder;
    bool kept; /* it is under the folder of known findings */
    bool seen;
    Recheck recheck;
    Worsening worse;
    bool retried_fully; /* its input has had all the tries that it will get */
    bool predates_fix;  /* it is marked as fixed, in a later release than this */
    double first_seen;
    uint64_t first_seen_cases;
    uint64_t hits;
} Finding;

static inline const Signature *finding_signature(const Finding *finding) {
    return &finding->signatures.items[0];
}

/* The one without which it does not show. */
static inline Tool finding_tool(const Finding *finding) {
    return tool_of(finding_signature(finding)->where);
}

static inline bool finding_is_race(const Finding *finding) {
    return finding->race[0] || trigger_is_race(&finding->triggers[0]);
}

static inline bool finding_is_flaky(const Finding *finding) {
    return finding->group || finding->repeats < finding->tries || finding_is_race(finding);
}

/* It happened again, and is no mere divergence. */
static inline bool finding_fails_run(const Finding *finding) {
    return finding->repeats && finding_signature(finding)->kind != KIND_DIVERGENCE;
}

static inline bool finding_is_gone(const Finding *finding) {
    return finding->recheck >= RECHECK_DIFFERS;
}

/* A finding whose own input now passes accounts for nothing, unless it may have passed by luck. */
static inline bool finding_stands(const Finding *finding) {
    return finding->recheck < RECHECK_UNSUPPORTED ||
           (finding_is_gone(finding) && finding_is_flaky(finding));
}

/* The runs of a variant that make it unlikely to pass by luck. */
int finding_attempts(const Finding *finding);

Status finding_status(const Finding *finding);
/* Whether it fails a run. One that is not grave does only if `strict`. */
bool finding_fails(const Finding *finding, bool strict);
const char *status_name(Status status);

/* The symptom_of() each of its signatures, and of each failure that resembles it. */
uint32_t finding_shown_symptoms(const Finding *finding);
uint32_t finding_symptoms(const Finding *finding);
bool finding_has_shown(const Finding *finding, const Verdict *verdict);
bool finding_covers(const Finding *finding, const Case *c);

/* Whether the same slip could show so, and whether a trigger matches too. A group has none. */
bool finding_resembles(const Finding *finding, const Verdict *verdict);
bool finding_matches(const Finding *finding, const Case *c, const Verdict *verdict);

/* Takes the detail and the excerpt from a failure of its own input. */
void finding_quote(Finding *finding, const Verdict *verdict, const Evidence *evidence);

void finding_add_trigger(Finding *finding, const Trigger *trigger, const Case *c);

/* Keeps the case and words of `alike`, if there is room, and they add something. */
void finding_add_duplicate(Finding *finding, const Finding *alike);

/* The members that finding.json shares with an entry of summary.json. */
void finding_put_failure(json_object *object, const Finding *finding);
void finding_read_failure(json_object *object, Finding *finding);
bool finding_read_signature(json_object *object, Signature *signature, Error *error);

/* Its folder's finding.json, with the inputs beside it. */
bool finding_is_folder(const char *path);
bool finding_read_record(json_object *record, Finding *finding, Error *error);
Finding *finding_load(const char *folder, Error *error);
bool finding_save_record(const Finding *finding, const char *folder, Error *error);
bool finding_save_inputs(const Finding *finding, const char *folder, Error *error);
void finding_free(Finding *finding);

#endif
