#include "harness/report/run_verdict.h"

#include "harness/case/fields.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>

/* So many kills of a target's process, with no case that repeats one, are no accident. */
enum { MOST_KILLS = 10 };

void facts_lack(RunFacts *facts, const char *format, ...) {
    Error sentence;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it is, on the line above */
    vsnprintf(sentence.text, sizeof sentence.text, format, arguments);
    va_end(arguments);
    text_tame(sentence.text, sizeof sentence.text);
    bytes_list_add(&facts->missing, bytes_copy(sentence.text, strlen(sentence.text) + 1));
}

void facts_free(RunFacts *facts) {
    bytes_list_free(&facts->missing);
}

RunVerdict run_verdict(const RunFacts *facts) {
    RunVerdict verdict = facts->bad_file ? (RunVerdict){EXIT_USAGE, "bad input", ""}
                         : facts->fresh + facts->regressed
                             ? (RunVerdict){EXIT_FINDING, "failed", ""}
                         : facts->missing.count ? (RunVerdict){EXIT_BROKEN, "untested", ""}
                         : !facts->checked      ? (RunVerdict){EXIT_BROKEN, "idle", ""}
                                                : (RunVerdict){EXIT_CLEAN, "passed", ""};
    size_t lacks = facts->missing.count, excused = facts->excused;
    FILE *out = fmemopen(verdict.text, sizeof verdict.text - 1, "w");
    fputs(verdict.label, out);
    if (facts->fresh)
        fprintf(out, "; %zu new finding%s", facts->fresh, plural(facts->fresh));
    if (facts->regressed)
        fprintf(out, "; %zu fixed finding%s came back", facts->regressed, plural(facts->regressed));
    if (lacks)
        fprintf(out, "; %zu condition%s for a pass not met", lacks, plural(lacks));
    else if (!facts->checked && !facts->fresh && !facts->regressed)
        fputs("; nothing was checked", out);
    if (excused)
        fprintf(out, "; %zu finding%s that %s not fail the run", excused, plural(excused),
                excused == 1 ? "does" : "do");
    else if (verdict.status == EXIT_CLEAN)
        fputs("; no findings", out);
    if (facts->unbuilt)
        fprintf(out, "; %zu target%s not fully compiled in time", facts->unbuilt,
                plural(facts->unbuilt));
    fclose(out);
    return verdict;
}

void run_verdict_put(json_object *summary, const RunFacts *facts) {
    RunVerdict verdict = run_verdict(facts);
    json_put_int(summary, "status", verdict.status);
    json_object *entry = json_put_object(summary, "verdict");
    json_put_text(entry, "label", verdict.label);
    json_put_text(entry, "text", verdict.text);
    json_object *missing = json_put_array(entry, "missing");
    for (size_t i = 0; i < facts->missing.count; i++)
        json_object_array_add(missing,
                              json_object_new_string((char *)facts->missing.items[i].data));
}

typedef const char *Namer(int number);
typedef enum Spelling { AS_WORDS, AS_PYTHON, AS_C_BITS, AS_C_FLAGS } Spelling;

static Error names_of(uint32_t bits, Namer *name, Spelling spelling) {
    static const char *const forms[][3] = {[AS_WORDS] = {"", "", ", "},
                                           [AS_PYTHON] = {"\"", "\"", ", "},
                                           [AS_C_BITS] = {"SORTFUZZ_BIT(SORTFUZZ_", ")", " | "},
                                           [AS_C_FLAGS] = {"SORTFUZZ_", "", " | "}};
    Error names = {""};
    FILE *out = fmemopen(names.text, sizeof names.text - 1, "w");
    for (; bits; bits &= bits - 1) {
        fputs(forms[spelling][0], out);
        for (const char *at = name(__builtin_ctz(bits)); *at; at++)
            fputc(spelling >= AS_C_BITS ? toupper(*at) : *at, out);
        fprintf(out, "%s%s", forms[spelling][1], bits & (bits - 1) ? forms[spelling][2] : "");
    }
    fclose(out);
    return names;
}

static void lack_declaration(RunFacts *facts, const TargetFacts *target, const char *declined,
                             const char *line) {
    const char *excuse = target->scope->excuse;
    if (!excuse[0] && !target->profile->python)
        excuse = "it returned 1, which is SORTFUZZ_UNSUPPORTED";
    facts_lack(facts, "%s declined %s%s%s%s. %s%s", target->name, declined, excuse[0] ? " (" : "",
               excuse, excuse[0] ? ")" : "",
               line[0] ? "If that is intended, declare: " : "It must support what it declares.",
               line);
}

/* A Python topk has its own words for a direction. */
static const char *topk_flag_name(int flag) {
    return BIT(flag) == SORTFUZZ_DESCENDING ? "largest" : flag_name(flag);
}

static Error flags_line(const Profile *profile, uint32_t flags) {
    Error line = {""};
    Namer *name = profile->ops & ~ops_where(op_selects) ? flag_name : topk_flag_name;
    if (flags && profile->python)
        error_set(&line, "LACKS = [%s]",
                  names_of(PYTHON_FLAGS & (flags | ~profile->accepts), name, AS_PYTHON).text);
    else if (flags)
        error_set(&line, "target->accepts &= ~(%s);", names_of(flags, flag_name, AS_C_FLAGS).text);
    return line;
}

static Error count_line(const Profile *profile, int64_t count) {
    Error line;
    error_set(&line, profile->python ? "MAX_COUNT = %" PRId64 : "target->max_count = %" PRId64 ";",
              count);
    return line;
}

static void write_sizes(FILE *out, const char *name, const Sizes *sizes, bool python) {
    const struct {
        const char *name;
        int64_t value;
    } rules[] = {{"min", sizes->min},
                 {"max", sizes->max},
                 {"multiple_of", sizes->multiple_of},
                 {"power_of_two", sizes->power_of_two}};
    const char *joint = "";
    if (python)
        fprintf(out, "\"%s\": %c", name, sizes->value_count ? '[' : '{');
    for (int64_t i = 0; i < sizes->value_count; i++, joint = python ? ", " : " ")
        if (python)
            fprintf(out, "%s%" PRId64, joint, sizes->values[i]);
        else
            fprintf(out, "%ssortfuzz_allow(&target->%s, %" PRId64 ");", joint, name,
                    sizes->values[i]);
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (!rules[i].value)
            continue;
        if (!python)
            fprintf(out, "%starget->%s.%s = %" PRId64 ";", joint, name, rules[i].name,
                    rules[i].value);
        else if (i == COUNT_OF(rules) - 1)
            fprintf(out, "%s\"%s\": True", joint, rules[i].name);
        else
            fprintf(out, "%s\"%s\": %" PRId64, joint, rules[i].name, rules[i].value);
        joint = python ? ", " : " ";
    }
    fputs(!python ? "" : sizes->value_count ? "]" : "}", out);
}

/* Empty if max_count says as much. */
static Error sizes_line(const Profile *profile, const Sizes *taken) {
    Error line = {""};
    Sizes rest = taken[SIZES_OF_LENGTH];
    rest.max *= !!(profile->accepts & SORTFUZZ_BATCHED);
    if (!sizes_are_limited(&rest) && !sizes_are_limited(&taken[SIZES_OF_LINES]) &&
        !sizes_are_limited(&taken[SIZES_OF_K]))
        return line;
    FILE *out = fmemopen(line.text, sizeof line.text - 1, "w");
    const char *joint = profile->python ? "SIZES = {" : "";
    for (Dimension dimension = 0; dimension < SIZES_COUNT; dimension++)
        if (sizes_are_limited(&taken[dimension])) {
            fputs(joint, out);
            write_sizes(out, dimension_name(dimension), &taken[dimension], profile->python);
            joint = profile->python ? ", " : " ";
        }
    fputs(profile->python ? "}" : "", out);
    fclose(out);
    return line;
}

static void add_declined(RunFacts *facts, const TargetFacts *target, const Shortfall *shortfall) {
    const Profile *profile = target->profile;
    const Scope *scope = target->scope;
    const Parts declined = shortfall->declined, checked = scope_parts(scope, DISPOSITION_CHECKED);
    size_t before = facts->missing.count;
    Error what, line = target->sizes_taken ? sizes_line(profile, target->sizes_taken) : (Error){""};
    if (line.text[0]) {
        lack_declaration(facts, target, "some sizes", line.text);
        return;
    }
    if (!checked.dtypes) {
        lack_declaration(facts, target, "every case with keys to sort",
                         scope->checked ? count_line(profile, 1).text : "");
        return;
    }
    if (declined.dtypes) {
        error_set(&what, "every case of %s", names_of(declined.dtypes, dtype_name, AS_WORDS).text);
        error_set(&line, profile->python ? "DTYPES = [%s]" : "target->dtypes = %s;",
                  names_of(checked.dtypes | shortfall->untried.dtypes, dtype_name,
                           profile->python ? AS_PYTHON : AS_C_BITS)
                      .text);
        lack_declaration(facts, target, what.text, line.text);
    }
    if (declined.ops) {
        error_set(&what, "every case of the op %s", names_of(declined.ops, op_name, AS_WORDS).text);
        error_set(&line, "target->ops = %s;",
                  names_of(profile->ops & ~declined.ops, op_name, AS_C_BITS).text);
        const char *lacks = declined.ops == BIT(SORTFUZZ_TOPK)            ? "\"sorted\" in LACKS"
                            : declined.ops == BIT(SORTFUZZ_TOPK_UNSORTED) ? "\"unsorted\" in LACKS"
                                                                          : "";
        lack_declaration(facts, target, what.text, profile->python ? lacks : line.text);
    }
    if (declined.flags) {
        error_set(&what, "every case with %s", names_of(declined.flags, flag_name, AS_WORDS).text);
        lack_declaration(facts, target, what.text, flags_line(profile, declined.flags).text);
    }
    if (shortfall->declines_long) {
        error_set(&what, "every row of over %" PRId64 " keys", scope->longest_line);
        lack_declaration(facts, target, what.text, count_line(profile, scope->longest_line).text);
    }
    if (facts->missing.count == before)
        lack_declaration(
            facts, target, "most of its cases",
            flags_line(profile, scope_parts(scope, DISPOSITION_DECLINED).flags & ~checked.flags)
                .text);
}

/* False if it had time enough. */
static bool needs_time(const TargetFacts *target, const Shortfall *shortfall, Error *reason) {
    const Parts untried = shortfall->untried;
    uint64_t checked = target->scope->checked;
    if (shortfall->few_cases)
        error_set(reason, "only %" PRIu64 " case%s checked, and a pass needs %d", checked,
                  checked == 1 ? " was" : "s were", LEAST_CASES);
    else if (untried.dtypes || untried.ops)
        error_set(reason, "no case of %s%s%s was checked",
                  names_of(untried.dtypes, dtype_name, AS_WORDS).text,
                  untried.dtypes && untried.ops ? ", " : "",
                  names_of(untried.ops, op_name, AS_WORDS).text);
    else if (shortfall->few_lengths && !target->fixed_sizes)
        error_set(reason, "its cases had too few different sizes");
    else if (target->seeds_left)
        error_set(reason, "%" PRIu64 " input%s of its corpus never ran", target->seeds_left,
                  plural(target->seeds_left));
    else
        return false;
    return true;
}

bool facts_add_target(RunFacts *facts, const TargetFacts *target, Error *reason) {
    const Scope *scope = target->scope;
    Shortfall shortfall = shortfall_of(scope, target->profile);
    if (target->unjudged)
        facts_lack(facts,
                   "%s: %" PRIu64
                   " case%s had not finished when the run ended, and may hang or fail",
                   target->name, target->unjudged, plural(target->unjudged));
    if (target->kills >= MOST_KILLS)
        facts_lack(facts, "%s: its process was killed %u times, perhaps for using too much memory",
                   target->name, target->kills);
    bool fuzzed = target->cases == CASES_FUZZED;
    if (target->cases == CASES_HUGE && !scope->checked &&
        scope_parts(scope, DISPOSITION_DECLINED).dtypes) {
        lack_declaration(facts, target, "every huge case",
                         count_line(target->profile, HUGE_SIZE).text);
    } else if (fuzzed && target->profile->dry && !scope->checked &&
               scope_parts(scope, DISPOSITION_WAIVED).dtypes) {
        facts_lack(facts, "%s: every dry case was inconclusive", target->name);
    } else if (fuzzed && shortfall_wants_declaration(&shortfall)) {
        add_declined(facts, target, &shortfall);
    } else if (fuzzed && needs_time(target, &shortfall, reason)) {
        if (!target->named)
            return false;
        facts_lack(facts, "%s: %s; give it more --time or --runs", target->name, reason->text);
    }
    facts->checked += scope->checked;
    return true;
}
