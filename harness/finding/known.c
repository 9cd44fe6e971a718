#include "harness/finding/known.h"

#include <regex.h>

bool known_describes(const Finding *known, const Case *c, const Verdict *verdict) {
    /* The load of the other lanes exposes races too, and no case records it. */
    bool covered = c ? finding_covers(known, c) : known->group || finding_is_race(known);
    return known->kept && covered && finding_has_shown(known, verdict);
}

bool known_excuses(const Finding *known, const Case *c, const Verdict *verdict) {
    return known->recheck == RECHECK_FAILS && known_describes(known, c, verdict);
}

/* "PyTorch 2.11.0+cu130" is a name, a number and a suffix. In "sort.py on NumPy 2.1" the number is
 * not the sort's, so a name has no dot. */
enum { NAME = 1, NUMBER = 3, SUFFIX = 5, PARTS };
static bool split_version(const char *library, Path parts[PARTS]) {
    regex_t pattern;
    regmatch_t at[PARTS];
    regcomp(&pattern, "^(([^.]*[^.0-9])?)([0-9]+(\\.[0-9]+)+)(.*)$", REG_EXTENDED);
    bool numbered = regexec(&pattern, library, PARTS, at, 0) == 0;
    regfree(&pattern);
    for (int i = NAME; numbered && i < PARTS; i += 2)
        parts[i] = path_of("%.*s", at[i].rm_eo - at[i].rm_so, library + at[i].rm_so);
    return numbered;
}

/* These name how a release was packaged. Any other may be of a commit that has the fix. */
static bool is_release_suffix(const char *suffix) {
    regex_t pattern;
    regcomp(&pattern, "^(\\.post[0-9]+)?(\\+(cpu|xpu|cu[0-9]+|rocm[0-9.]+))?$", REG_EXTENDED);
    bool release = regexec(&pattern, suffix, 0, NULL, 0) == 0;
    regfree(&pattern);
    return release;
}

/* A part that is left out counts as 0. */
static bool number_is_lower(char *first, char *second) {
    while (*first || *second) {
        uint64_t a = strtoull(first + (*first == '.'), &first, 10);
        uint64_t b = strtoull(second + (*second == '.'), &second, 10);
        if (a != b)
            return a < b;
    }
    return false;
}

bool release_is_before(const char *library, const char *other) {
    Path first[PARTS], second[PARTS];
    return split_version(library, first) && split_version(other, second) &&
           !strcmp(first[NAME].text, second[NAME].text) && is_release_suffix(first[SUFFIX].text) &&
           number_is_lower(first[NUMBER].text, second[NUMBER].text);
}

bool finding_may_be_fixed(const Finding *finding, const char *library) {
    return finding->recheck == RECHECK_PASSES && !finding->fixed_in[0] &&
           !release_is_before(library, finding->library);
}

bool known_predates_fix(const Finding *known, const char *library, bool is_source) {
    return release_is_before(library, known->fixed_in) &&
           !(is_source && !strcmp(library, known->library));
}
