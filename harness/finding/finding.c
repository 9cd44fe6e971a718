#include "harness/finding/finding.h"

#include "harness/case/input.h"

bool finding_has_shown(const Finding *finding, const Verdict *verdict) {
    for (int i = 0; i < finding->signatures.count; i++)
        if (signature_matches(&finding->signatures.items[i], verdict))
            return true;
    return false;
}

int finding_attempts(const Finding *finding) {
    if (!finding_is_flaky(finding))
        return 1;
    return (int)min_of(finding->tries * INT64_C(6) / max_of(finding->repeats, 1), 1000);
}

Status finding_status(const Finding *finding) {
    if (finding->fixed_in[0] && !finding->predates_fix)
        return STATUS_REGRESSED;
    return finding->kept ? STATUS_KNOWN : STATUS_NEW;
}

bool finding_fails(const Finding *finding, bool strict) {
    return finding->seen && finding_status(finding) != STATUS_KNOWN &&
           (strict || finding_fails_run(finding));
}

const char *status_name(Status status) {
    return status == STATUS_NEW ? "new" : status == STATUS_KNOWN ? "known" : "regressed";
}

static uint32_t wild_symptoms(const Finding *finding) {
    bool wild = finding->group && finding_signature(finding)->kind == KIND_CUDA_ERROR;
    wild |= finding_tool(finding) == TOOL_MARKS; /* a quotient of zero is any number at all */
    wild |= finding_is_race(finding);            /* and so is a word that was read too early */
    for (int i = 0; i < finding->signatures.count; i++)
        wild |= signature_is_wild(&finding->signatures.items[i]);
    uint32_t symptoms = 0;
    for (Rule rule = RULE_ORDER; wild && rule_is_about_contents(rule); rule++)
        symptoms |= symptom_of(KIND_MISMATCH, rule);
    return symptoms;
}

uint32_t finding_shown_symptoms(const Finding *finding) {
    uint32_t symptoms = 0;
    for (int i = 0; i < finding->signatures.count; i++)
        symptoms |=
            symptom_of(finding->signatures.items[i].kind, finding->signatures.items[i].rule);
    return symptoms;
}

uint32_t finding_symptoms(const Finding *finding) {
    return finding_shown_symptoms(finding) | wild_symptoms(finding);
}

bool finding_covers(const Finding *finding, const Case *c) {
    for (int i = 0; i < finding->trigger_count; i++)
        if (trigger_matches(&finding->triggers[i], c))
            return true;
    return false;
}

bool finding_resembles(const Finding *finding, const Verdict *verdict) {
    uint32_t wild = wild_symptoms(finding);
    return finding_has_shown(finding, verdict) || wild & symptom_of(verdict->kind, verdict->rule) ||
           (wild && verdict_is_stray(verdict) && finding_signature(finding)->kind != verdict->kind);
}

bool finding_matches(const Finding *finding, const Case *c, const Verdict *verdict) {
    return finding_resembles(finding, verdict) && (finding->group || finding_covers(finding, c));
}

void finding_quote(Finding *finding, const Verdict *verdict, const Evidence *evidence) {
    Case c = input_case(finding->inputs.items[0]);
    SET_TEXT(finding->detail, "%s", verdict->detail);
    finding->excerpt = verdict->rule ? excerpt_of(&c, verdict->rule, evidence) : (Excerpt){0};
}

void finding_add_trigger(Finding *finding, const Trigger *trigger, const Case *c) {
    if (finding->trigger_count == MAX_TRIGGERS)
        return;
    finding->triggers[finding->trigger_count++] = *trigger;
    trigger_widen(&finding->triggers[finding->trigger_count - 1], c);
}

void finding_add_duplicate(Finding *finding, const Finding *alike) {
    bool told = !strcmp(finding->words, alike->words);
    for (int i = 0; i < finding->duplicate_count; i++)
        told |= !strcmp(finding->duplicates[i].words, alike->words);
    if (told || !alike->explained || finding->duplicate_count == (int)COUNT_OF(finding->duplicates))
        return;
    Duplicate *duplicate = &finding->duplicates[finding->duplicate_count++];
    memcpy(duplicate->words, alike->words, sizeof duplicate->words);
    duplicate->input = bytes_copy(alike->inputs.items[0].data, alike->inputs.items[0].size);
}

void finding_free(Finding *finding) {
    if (!finding)
        return;
    bytes_list_free(&finding->inputs);
    for (int i = 0; i < finding->duplicate_count; i++)
        bytes_free(&finding->duplicates[i].input);
    free(finding);
}
