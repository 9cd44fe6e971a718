#include "harness/finding/excerpt.h"

#include <inttypes.h>

/* Of a row that is too long to quote whole, so many elements on each side of the wrong one. */
enum { CONTEXT = 2 };

KeyText key_words(const Dtype *type, uint64_t key) {
    KeyText plain = key_text(type, key), words = plain;
    if (type->family == FAMILY_FLOAT && strchr(plain.text, 'x'))
        SET_TEXT(words.text, "%snan(%s)", key & type->sign ? "-" : "", plain.text);
    return words;
}

KeyText evidence_words(const Case *c, const Evidence *evidence, int i, bool actual, bool source) {
    const char *junk = !actual ? NULL : source ? evidence->junk_sources[i] : evidence->junk_keys[i];
    int64_t from = (actual ? evidence->actual_sources : evidence->expected_sources)[i];
    KeyText words;
    if (junk)
        SET_TEXT(words.text, "%s", junk);
    else if (!source && evidence->first + i >= evidence->padding_from)
        SET_TEXT(words.text, "any");
    else if (!source)
        words = key_words(case_type(c), (actual ? evidence->actual : evidence->expected)[i]);
    else if (from < 0 && op_moves_values(c->op))
        SET_TEXT(words.text, "outside the row");
    else
        SET_TEXT(words.text, "%" PRId64, from);
    return words;
}

const char *sources_words(int op, bool after_keys) {
    return op_moves_values(op) ? " with the values of elements "
           : after_keys        ? " with indices "
                               : "indices ";
}

typedef struct Window {
    const Case *c;
    const Evidence *evidence;
    int begin, end; /* within the evidence */
    bool goes_on;
} Window;

static Window window_of(const Case *c, Rule rule, const Evidence *evidence) {
    Window window = {c, evidence, .end = evidence->count};
    int64_t kept = op_kept(c->op, c->k, evidence->line.length);
    if (rule && kept > evidence->count) {
        window.begin = (int)max_of(evidence->wrong - evidence->first - CONTEXT, 0);
        window.end = (int)min_of(window.begin + CONTEXT + 1 + CONTEXT, evidence->count);
    }
    window.goes_on = evidence->first + window.end < kept;
    return window;
}

static void write_list(FILE *out, const Window *window, bool actual, bool sources) {
    for (int i = window->begin; i < window->end; i++)
        fprintf(out, "%s%s", i > window->begin ? ", " : "[",
                evidence_words(window->c, window->evidence, i, actual, sources).text);
    fputs(window->goes_on ? ", ...]" : "]", out);
}

static void quote(char *text, size_t size, const Window *window, bool actual) {
    FILE *out = or_exit(fmemopen(text, size - 1, "w"));
    int op = window->c->op;
    int64_t first = window->evidence->first + window->begin;
    if (first)
        fprintf(out, "from index %" PRId64 ": ", first);
    if (window->evidence->has_keys)
        write_list(out, window, actual, false);
    if (window->evidence->has_sources) {
        fputs(sources_words(op, window->evidence->has_keys), out);
        write_list(out, window, actual, true);
    } else if (!window->evidence->has_keys) {
        fputs("the indices of ", out);
        write_list(out, window, actual, false);
    }
    if (!actual && window->evidence->one_of_several)
        fputs(" (one of several right results)", out);
    fclose(out);
}

Excerpt excerpt_of(const Case *c, Rule rule, const Evidence *evidence) {
    Excerpt excerpt = {0};
    if (!evidence->count)
        return excerpt;
    Window window = window_of(c, rule, evidence);
    quote(excerpt.actual, sizeof excerpt.actual, &window, true);
    quote(excerpt.expected, sizeof excerpt.expected, &window, false);
    return excerpt;
}
