#include "harness/finding/race_lines.h"

#include "harness/base/text.h"
#include "harness/case/input.h"
#include "harness/executor/marked.h"
#include "harness/runner/tools.h"

enum { MOST_TRIES = 300, VARIED_TRIES = 30 };

/* For narrowing the sites, and for racecheck, however late it is. */
static const double NARROW_SECONDS = 4, RACECHECK_SECONDS = 15;

SiteChoice narrow_sites(SiteTest *test, void *owner, uint32_t count) {
    SiteChoice choice = {.first = count};
    Rate undelayed = test(owner, choice, INT_MAX);
    int enough = 2 + undelayed.failures * 3;
    /* Each round finds the site without which those after it are no longer enough. */
    for (uint32_t least = 0;
         choice.kept_count < MAX_KEPT_SITES && least < count && enough < undelayed.tries;) {
        for (uint32_t below = count; below - least > 1;) {
            choice.first = least + (below - least) / 2;
            *(test(owner, choice, enough).failures >= enough ? &least : &below) = choice.first;
        }
        choice.kept[choice.kept_count++] = least++;
        choice.first = count;
        if (test(owner, choice, enough).failures >= enough)
            return choice;
    }
    return NO_SITES;
}

typedef struct Narrowing {
    Runner *runner;
    const Case *c;
    double limit;
} Narrowing;

static Rate test_sites(void *owner, SiteChoice sites, int enough) {
    const Narrowing *narrowing = owner;
    Rate rate = {0};
    narrowing->runner->sites = sites;
    for (; rate.tries < MOST_TRIES && rate.failures < enough && now() < narrowing->limit &&
           !stop_requested();
         rate.tries++) {
        Trial trial;
        runner_run(narrowing->runner, narrowing->c, &trial);
        rate.failures += verdict_failed(&trial.verdict);
    }
    narrowing->runner->sites = (SiteChoice){0};
    return rate;
}

static void write_sites(FILE *out, Runner *runner, const Case *delayed, bool fatal) {
    MarkTable table;
    Error ignored;
    if (mark_table_load(marked_path(runner->file->path.text).text, false, &table, &ignored)) {
        Narrowing narrowing = {runner, delayed, now() + NARROW_SECONDS * (fatal ? 4 : 1)};
        SiteChoice sites =
            narrow_sites(test_sites, &narrowing, (uint32_t)mark_table_site_count(&table));
        for (uint32_t i = 0; i < sites.kept_count; i++)
            fprintf(out, "%s the %s", i ? ", and" : "; it shows with a delay before",
                    mark_table_site(&table, sites.kept[i]));
    }
    mark_table_free(&table);
}

/* It sees only shared memory, and need not be installed. */
static void write_racecheck(FILE *out, const Runner *runner, const Case *c) {
    Runner *watched = runner_with_tool(runner, TOOL_RACECHECK);
    watched->deadline = now() + RACECHECK_SECONDS;
    Trial trial;
    runner_run(watched, c, &trial);
    runner_destroy(watched);
    const char *pair = strstr(trial.verdict.detail, "between ");
    if (verdict_failed(&trial.verdict) && pair)
        fprintf(out, "; racecheck sees it %s", pair);
}

/* A race may fail each time, but delays change how. */
static bool varies(Runner *runner, const Case *delayed, const Verdict *verdict) {
    for (int i = 0; i < VARIED_TRIES && !verdict->fatal && !stop_requested(); i++) {
        Trial first, second;
        runner_run(runner, delayed, &first);
        runner_run(runner, delayed, &second);
        if (strcmp(first.verdict.detail, second.verdict.detail) != 0)
            return true;
    }
    return false;
}

void find_race_lines(Triage *triage, Finding *finding, const Verdict *verdict) {
    Runner *runner = triage->runner;
    const Profile *profile = &runner->profile;
    Case c = input_case(finding->inputs.items[0]), delayed = c;
    delayed.stress = STRESS_DELAYS;
    if (profile->device != SORTFUZZ_CUDA || profile->python || profile->dry || runner->tool ||
        finding->group || !finding->repeats || case_is_huge(&c) ||
        !(verdict->kind == KIND_MISMATCH || verdict_is_stray(verdict)))
        return;
    bool can_delay = profile_accepts(profile, &delayed, case_features(&delayed));
    if (!finding_is_flaky(finding) &&
        !(can_delay && case_cost(&c) <= MOST_SANITIZED_COST && varies(runner, &delayed, verdict)))
        return;
    FileDraft words;
    write_racecheck(file_draft(&words), runner, &c);
    if (can_delay)
        write_sites(words.out, runner, &delayed, verdict->fatal);
    fclose(words.out);
    if (words.size)
        SET_TEXT(finding->race, "%s", words.text + strlen("; "));
    text_tame(finding->race, sizeof finding->race);
    free(words.text);
}
