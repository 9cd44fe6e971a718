#include "harness/report/comparison.h"

#include "harness/case/casefile.h"
#include "harness/case/input.h"
#include "harness/report/describe.h"
#include "harness/report/summary.h"

#include <inttypes.h>

static const char *const SIDE_NAMES[SIDE_COUNT] = {"old", "new"};

static const struct {
    const char *name;
    const char *words;
} DIFFERENCES[DIFFERENCE_COUNT] = {
    [DROPPED] = {"dropped", "NEW does not support this call"},
    [OTHER_HALF] = {"double-buffer", "the result is left in the other half of a double buffer"},
    [OTHER_SOURCES] = {"indices",
                       "indices or values come out in another order, which the contract allows"},
    [OTHER_KEYS] = {"keys",
                    "keys come out in another order or with other bits, which the contract allows"},
};

const char *standing_name(Standing standing) {
    return standing == BROKE ? "broke" : standing == FIXED ? "fixed" : "both";
}

/* for (size_t at = 0; (finding = next_finding(comparison, standing, &at));) */
static const Finding *next_finding(const Comparison *comparison, Standing wanted, size_t *at) {
    for (;;) {
        size_t index = (*at)++;
        Standing standing = 0;
        while (standing < STANDING_COUNT && index >= comparison->findings[standing].count)
            index -= comparison->findings[standing++].count;
        if (standing == STANDING_COUNT)
            return NULL;
        const Finding *finding = comparison->findings[standing].findings[index];
        if (finding->seen && final_standing(standing, finding) == wanted)
            return finding;
    }
}

static void print_findings(FILE *out, const Comparison *comparison, Standing standing,
                           const char *heading) {
    size_t count = 0;
    const Finding *finding;
    for (size_t at = 0; next_finding(comparison, standing, &at);)
        count++;
    fprintf(out, "%s: %zu\n", heading, count);
    for (size_t at = 0; (finding = next_finding(comparison, standing, &at));) {
        fputs(!finding->repeats           ? "  unrepeated "
              : finding_is_flaky(finding) ? "  flaky "
                                          : "  ",
              out);
        describe_signature(out, finding_signature(finding));
        if (standing == BROKE && !finding_fails_run(finding))
            fputs(", which fails only with --strict", out);
        fputs(standing == FIXED ? ", in OLD\n" : "\n", out);
        describe_finding(out, finding, "", 4);
        fprintf(out, "    trigger   %s\n", finding->words);
        if (finding->race[0])
            fprintf(out, "    race      %s\n", finding->race);
        fprintf(out, "    report    %s/report.md\n", finding->folder.text);
    }
}

static void print_keys(FILE *out, const Case *c, const uint64_t *keys, int count) {
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%s", i ? ", " : "[", key_words(case_type(c), keys[i]).text);
    fputs(count ? "]" : "[]", out);
}

static void print_example(FILE *out, const Alteration *alteration) {
    Case c = input_case(alteration->input);
    fputs("\n    called    ", out);
    describe_case(out, &c);
    if (alteration->difference <= OTHER_HALF ||
        max_of(case_storage_count(&c), case_count(&c)) > SAMPLE_SIZE)
        return;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Sample *sample = &alteration->samples[side];
        fprintf(out, "\n    %s       ", side == OLD ? "OLD" : "NEW");
        if (sample->has_keys)
            print_keys(out, &c, sample->keys, sample->count);
        if (!sample->has_sources)
            continue;
        fputs(sources_words(c.op, sample->has_keys), out);
        describe_numbers(out, sample->sources, sample->count, "[]");
    }
}

static void print_alterations(FILE *out, const Comparison *comparison, bool dropped,
                              const char *heading) {
    const Alteration *end = comparison->alterations + comparison->alteration_count;
    int count = 0;
    for (const Alteration *alteration = comparison->alterations; alteration < end; alteration++)
        count += (alteration->difference == DROPPED) == dropped;
    fprintf(out, "%s: %d\n", heading, count);
    for (const Alteration *alteration = comparison->alterations; alteration < end; alteration++) {
        if ((alteration->difference == DROPPED) != dropped)
            continue;
        fprintf(out, "  %s",
                alteration->undeclared ? alteration->words
                                       : DIFFERENCES[alteration->difference].words);
        if (!dropped)
            fprintf(out, ", in %" PRIu64 " case%s%s", alteration->hits, plural(alteration->hits),
                    alteration->varies ? "; OLD itself varies from run to run" : "");
        print_example(out, alteration);
        if (!alteration->undeclared)
            fprintf(out, "\n    trigger   %s", alteration->words);
        fputc('\n', out);
    }
}

static bool contracts_differ(const Comparison *comparison) {
    const Contract *old = &comparison->runners[OLD]->profile.contract;
    const Contract *new = &comparison->runners[NEW]->profile.contract;
    return old->nan_order != new->nan_order || old->terms != new->terms ||
           old->unpromised != new->unpromised;
}

void comparison_print(FILE *out, const Comparison *comparison,
                      const char *const names[SIDE_COUNT]) {
    const Profile *old = &comparison->runners[OLD]->profile,
                  *new = &comparison->runners[NEW]->profile;
    fprintf(out, "\n%s: %" PRIu64 " case%s ran on both\n", comparison->runners[NEW]->file->name,
            comparison->compared, plural(comparison->compared));
    for (Side side = 0; side < SIDE_COUNT; side++) {
        fputs(side == OLD ? "OLD is " : "NEW is ", out);
        shell_word_write(out, names[side]);
        fprintf(out, " (%s)\n", comparison->runners[side]->profile.library);
    }
    if (contracts_differ(comparison))
        fputs("They declare different contracts, and each is held to its own.\n", out);
    if (new->max_count < old->max_count)
        fprintf(out, "NEW takes at most %" PRId64 " elements, which is fewer than OLD.\n",
                new->max_count);
    print_findings(out, comparison, BROKE, "broke");
    print_findings(out, comparison, FIXED, "fixed");
    print_findings(out, comparison, BOTH, "fails in both");
    print_alterations(out, comparison, false, "changed legally");
    print_alterations(out, comparison, true, "no longer accepted");
}

static void put_sample(json_object *entry, const Case *c, const Sample *sample) {
    json_object *keys = json_put_array(entry, "keys"), *sources = json_put_array(entry, "sources");
    for (int i = 0; i < sample->count && sample->has_keys; i++)
        json_object_array_add(keys,
                              json_object_new_string(key_text(case_type(c), sample->keys[i]).text));
    for (int i = 0; i < sample->count && sample->has_sources; i++)
        json_object_array_add(sources, json_object_new_int64(sample->sources[i]));
}

static void put_alteration(json_object *entry, const Alteration *alteration) {
    Case c = input_case(alteration->input);
    json_put_text(entry, "trigger", alteration->words);
    json_object_object_add(entry, "case", casefile_of(&c));
    if (alteration->difference == DROPPED)
        return;
    json_put_text(entry, "what", DIFFERENCES[alteration->difference].name);
    json_put_int(entry, "hits", (int64_t)alteration->hits);
    json_put_flag(entry, "varies", alteration->varies);
    for (Side side = 0; side < SIDE_COUNT; side++)
        put_sample(json_put_object(entry, SIDE_NAMES[side]), &c, &alteration->samples[side]);
}

/* In the form of the summary's own findings, but that the list takes the place of the status. */
static void put_findings(json_object *entry, const Comparison *comparison, Standing standing,
                         const OutFolder *out) {
    json_object *summary = summary_create(0), *list = json_object_object_get(summary, "findings");
    const Finding *finding;
    for (size_t at = 0; (finding = next_finding(comparison, standing, &at));) {
        json_object *item = summary_add_finding(summary, finding, out->path.text);
        json_object_object_del(item, "status");
        if (finding->folder.text[0])
            json_put_text(item, "path", finding->folder.text + strlen(out->path.text) + 1);
    }
    json_object_object_add(entry, standing_name(standing), json_object_get(list));
    json_object_put(summary);
}

void comparison_put(json_object *entry, const Comparison *comparison,
                    const char *const names[SIDE_COUNT], const OutFolder *out) {
    json_put_text(entry, "target", comparison->runners[NEW]->file->name);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        json_object *version = json_put_object(entry, SIDE_NAMES[side]);
        json_put_text(version, "name", names[side]);
        json_put_text(version, "library", comparison->runners[side]->profile.library);
        json_put_int(version, "max_count", comparison->runners[side]->profile.max_count);
    }
    json_put_int(entry, "compared", (int64_t)comparison->compared);
    json_put_flag(entry, "contract_changed", contracts_differ(comparison));
    for (Standing standing = 0; standing < STANDING_COUNT; standing++)
        put_findings(entry, comparison, standing, out);
    json_object *changed = json_put_array(entry, "changed");
    json_object *dropped = json_put_array(entry, "dropped");
    for (int i = 0; i < comparison->alteration_count; i++) {
        const Alteration *alteration = &comparison->alterations[i];
        put_alteration(json_append_object(alteration->difference == DROPPED ? dropped : changed),
                       alteration);
    }
}
