/* What the commands that call targets share: those, the findings, the output and the status. */
#ifndef SORTFUZZ_JOB_H
#define SORTFUZZ_JOB_H

#include "harness/cli/options.h"
#include "harness/marks/diff.h"
#include "harness/report/progress.h"
#include "harness/report/run_verdict.h"
#include "harness/report/summary.h"

typedef struct Job {
    const Options *options;
    double started;
    Catalog catalog;
    FindingSet findings;
    Diff diff;
    bool follows_diff; /* that of --diff, or of --base */
    OutFolder out;
    json_object *summary;
    RunFacts facts;
    size_t told; /* how many of the things that it lacks have been printed */
    Cases cases;
    bool dry; /* every target is */
    Error error;
} Job;

/* One target in a job. Between its opening and its closing it changes nothing of the job's, so two
 * with findings of their own can run on two threads. */
typedef struct JobTarget {
    const Job *job;
    const Entry *entry;
    Triage triage;
    Progress progress;
} JobTarget;

/* Each returns EXIT_CLEAN, or the status for job->error. The first reads, and the second takes the
 * output folder, once nothing is left that could be bad usage. */
int job_open(Job *job, const Options *options, const Words *targets);
int job_start(Job *job);

/* Writes the summary if the job has started, and returns the status to exit with. */
int job_close(Job *job, int status);

/* Says that the job cannot pass, and why. */
#define job_lack(job, ...) (facts_lack(&(job)->facts, __VA_ARGS__), job_tell(job))
void job_tell(Job *job);

/* Before a finding is written in `out`: if that would make it known, notes that it is not. */
bool hold_back_finding(const Options *options, const char *out, const Finding *finding,
                       Error *error);

/* Says which chosen targets cannot run, and unchooses them. Returns how many are left, with
 * those that are awaited. The second does so for one, and the third only says so. */
size_t job_drop_unrunnable(Job *job);
bool job_takes(Job *job, Entry *entry, bool check_gpu);
void job_skip(Job *job, const Entry *entry);

/* The seed, the engine, the lanes and the output folder. */
void job_print_opening(const Job *job);

void job_open_target(const Job *job, JobTarget *target, const Entry *entry, FindingSet *findings);
void job_close_target(Job *job, JobTarget *target, const Stats *stats);

/* The part of that which puts it in the summary and the status. */
void job_add_target(Job *job, const Entry *entry, Triage *triage, const Stats *stats);

#endif
