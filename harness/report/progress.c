#include "harness/report/progress.h"

#include "harness/executor/dry.h"
#include "harness/finding/known.h"
#include "harness/report/describe.h"

#include <inttypes.h>
#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double LIVE_SECONDS = 0.2, LOG_SECONDS = 10, SAMPLE_SECONDS = 1, PLACE_SECONDS = 2;

static bool is_live(void) {
    const char *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(terminal && !strcmp(terminal, "dumb"));
}

Progress progress_begin(const TargetFile *target, double deadline) {
    return (Progress){.dry = target->dry,
                      .target = target->name,
                      .deadline = deadline,
                      .shown_at = now(),
                      .sampled_at = now(),
                      .places = 1};
}

void progress_clear(void) {
    if (is_live())
        fputs("\r\033[K", stdout);
    fflush(stdout);
}

void progress_show(Progress *progress, const Stats *stats) {
    double time = now();
    bool live = is_live();
    if (time - progress->shown_at < (live ? LIVE_SECONDS : LOG_SECONDS) ||
        (live && (int64_t)(time / PLACE_SECONDS) % progress->places != progress->place))
        return;
    if (time - progress->sampled_at >= SAMPLE_SECONDS || !progress->rate) {
        progress->rate =
            (double)(stats->checked - progress->sampled_count) / (time - progress->sampled_at);
        progress->sampled_at = time;
        progress->sampled_count = stats->checked;
    }
    progress->shown_at = time;
    char left[32] = "", line[256];
    if (isfinite(progress->deadline)) {
        int seconds = (int)fmax(ceil(progress->deadline - time), 0);
        SET_TEXT(left, "%d:%02d left, ", seconds / 60, seconds % 60);
    }
    SET_TEXT(line, "%s%s: %s%.0f cases/s, coverage %u, findings %d, %" PRIu64 " %s",
             dry_mark(progress->dry), progress->target, left, progress->rate, stats->coverage,
             progress->findings, stats->checked, progress->dry ? "dry" : "checked");
    struct winsize window = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    if (live)
        printf("\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
    else
        puts(line);
    fflush(stdout);
}

void progress_huge(Progress *progress, int power, const Case *c, const Verdict *verdict,
                   double seconds) {
    printf("%s: 2^%d: ", progress->target, power);
    if (c) {
        bool skipped = verdict->kind == KIND_UNSUPPORTED;
        printf("%s in %.1f s: ", skipped ? "not checked" : kind_name(verdict->kind), seconds);
        describe_case(stdout, c);
        if (skipped)
            printf("\n  %.200s", verdict->detail[0] ? verdict->detail : "the target declined it");
    }
    puts(
        c ? ""
          : "skipped: no case of this size is supported, fits in --memory and avoids its findings");
    progress_clear();
}

void progress_end(Progress *progress, const Stats *stats) {
    char undelivered[64] = "";
    if (stats->undelivered)
        SET_TEXT(undelivered, "%" PRIu64 " not delivered, ", stats->undelivered);
    progress_clear();
    double rate = (double)stats->checked / fmax(stats->seconds, 1e-3);
    printf("%s%s: %" PRIu64 " %s in %.1f s (%.*f a second), ", dry_mark(progress->dry),
           progress->target, stats->checked, progress->dry ? "dry" : "checked", stats->seconds,
           rate > 0 && rate < 10 ? 1 - (int)floor(log10(rate)) : 0, rate);
    if (progress->dry)
        printf("%" PRIu64 " inconclusive, ", stats->inconclusive);
    printf("%" PRIu64 " unsupported, %scoverage %u, findings %d\n", stats->unsupported, undelivered,
           stats->coverage, progress->findings);
    progress_unstressed(progress, stats);
}

void progress_unstressed(const Progress *progress, const Stats *stats) {
    if (stats->unstressed)
        printf("%s: no stress in %" PRIu64 " of the cases, since starting inputs run as they are "
               "and a case can be too large for --stress\n",
               progress->target, stats->unstressed);
}

/* Of a saved finding whose case no longer does what it did. */
static void print_recheck(const Finding *finding, const Profile *profile) {
    Worsening worse = finding->worse;
    if (finding->fixed_in[0] && finding->recheck == RECHECK_PASSES)
        return;
    printf("%s%s: finding %s ", dry_mark(profile->dry), finding->target, finding->id);
    if (finding->recheck == RECHECK_WORSE)
        printf("has got worse, so it no longer counts as known: %d of %d tries fail, where %d of "
               "%d did\n",
               worse.later.failures, worse.later.tries, worse.earlier.failures,
               worse.earlier.tries);
    else
        puts(finding->recheck == RECHECK_DIFFERS ? "now fails in another way"
             : finding->recheck == RECHECK_UNSUPPORTED
                 ? "has a case that this target does not support"
             : release_is_before(profile->library, finding->library)
                 ? "does not reproduce in this earlier release"
             : finding_is_flaky(finding) ? "is flaky, and did not reproduce this time"
                                         : "no longer reproduces");
}

void progress_finding(Progress *progress, const Finding *finding, const Profile *profile) {
    progress_clear();
    const char *mark = dry_mark(profile->dry);
    if (!finding->seen) {
        print_recheck(finding, profile);
        return;
    }
    progress->findings++;
    Status status = finding_status(finding);
    printf("%s%s: %s%s finding at %.1f s: ", mark, finding->target, status_name(status),
           !finding->repeats           ? " unrepeated"
           : finding_is_flaky(finding) ? " flaky"
                                       : "",
           finding->first_seen);
    describe_signature(stdout, finding_signature(finding));
    putchar('\n');
    if (status != STATUS_KNOWN) {
        describe_finding(stdout, finding, mark, 2);
        printf("%s  trigger   %s\n", mark, finding->words);
        if (finding->race[0])
            printf("%s  race      %s\n", mark, finding->race);
    }
    printf("%s  report    %s%s\n", mark, finding->folder.text,
           finding->folder.text[0] ? "/report.md" : "could not be saved");
}
