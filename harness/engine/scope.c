#include "harness/engine/scope.h"

#include "harness/case/property.h"

#include <math.h>

bool scope_count(Scope *scope, const Case *c, uint32_t features, Disposition disposition) {
    scope->checked += disposition == DISPOSITION_CHECKED;
    for (uint32_t flags = features & (BIT(FLAG_COUNT) - 1); flags; flags &= flags - 1)
        scope->flags[__builtin_ctz(flags)].of[disposition]++;
    int64_t count = case_count(c);
    int64_t length = count && !case_bad_argument(c) ? measure_of(c, MEASURE_LENGTH) : 0;
    if (disposition == DISPOSITION_CHECKED) {
        scope->longest_line = max_of(scope->longest_line, length);
        scope->most_elements = max_of(scope->most_elements, count);
    }
    if (length < 2)
        return false;
    scope->calls[c->op][c->dtype].of[disposition]++;
    scope->lengths[bit_length((uint64_t)length)].of[disposition]++;
    return true;
}

void scope_note_excuse(Scope *scope, const Verdict *verdict) {
    if (!scope->excuse[0] && disposition_of(verdict) == DISPOSITION_DECLINED)
        SET_TEXT(scope->excuse, "%.*s", (int)sizeof scope->excuse - 1, verdict->detail);
}

static void add_dispositions(Dispositions *sum, const Dispositions *more, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (Disposition disposition = 0; disposition < DISPOSITION_COUNT; disposition++)
            sum[i].of[disposition] += more[i].of[disposition];
}

void scope_add(Scope *sum, const Scope *more) {
    for (int op = 0; op < OP_COUNT; op++)
        add_dispositions(sum->calls[op], more->calls[op], DTYPE_COUNT);
    add_dispositions(sum->lengths, more->lengths, LENGTH_CLASSES);
    add_dispositions(sum->flags, more->flags, FLAG_COUNT);
    sum->checked += more->checked;
    sum->longest_line = max_of(sum->longest_line, more->longest_line);
    sum->most_elements = max_of(sum->most_elements, more->most_elements);
    if (!sum->excuse[0])
        SET_TEXT(sum->excuse, "%.*s", (int)sizeof more->excuse - 1, more->excuse);
}

const char *flag_name(int flag) {
    static const char *const names[FLAG_COUNT] = {
        "descending", "stable",           "scalar",      "batched",  "inner_axis",    "bad_axis",
        "strided",    "negative_strides", "strided_out", "in_place", "double_buffer", "bit_range",
        "segments",   "comparator",       "threads",     "nan",      "odd_bools",     "row_lengths",
        "row_starts", "short_rows",       "compile",     "vmap",     "several_keys"};
    return names[flag];
}

typedef struct Totals {
    Dispositions all, dtypes[DTYPE_COUNT], ops[OP_COUNT];
} Totals;

static Totals totals_of(const Scope *scope) {
    Totals totals = {0};
    for (int op = 0; op < OP_COUNT; op++)
        for (int dtype = 0; dtype < DTYPE_COUNT; dtype++) {
            add_dispositions(&totals.all, &scope->calls[op][dtype], 1);
            add_dispositions(&totals.dtypes[dtype], &scope->calls[op][dtype], 1);
            add_dispositions(&totals.ops[op], &scope->calls[op][dtype], 1);
        }
    return totals;
}

static uint32_t those_with(const Dispositions *counts, int count, Disposition disposition) {
    uint32_t bits = 0;
    for (int i = 0; i < count; i++)
        bits |= counts[i].of[disposition] ? BIT(i) : 0;
    return bits;
}

Parts scope_parts(const Scope *scope, Disposition disposition) {
    Totals totals = totals_of(scope);
    return (Parts){those_with(totals.dtypes, DTYPE_COUNT, disposition),
                   those_with(totals.ops, OP_COUNT, disposition),
                   those_with(scope->flags, FLAG_COUNT, disposition)};
}

/* Whether a part is declined as such. Where a target declines a corner of everything, a few cases
 * of the part may all have fallen in it, so the rest gives the odds of that. */
static bool is_declined(Dispositions part, Dispositions all) {
    double declined = (double)part.of[DISPOSITION_DECLINED];
    double elsewhere = fmax((double)all.of[DISPOSITION_DECLINED] - declined, 0);
    double share = elsewhere / (elsewhere + (double)all.of[DISPOSITION_CHECKED] + 1);
    return !part.of[DISPOSITION_CHECKED] && declined >= LEAST_DECLINED &&
           part.of[DISPOSITION_DECLINED] > part.of[DISPOSITION_WAIVED] &&
           pow(fmin(share, 0.5), declined) < 1e-6;
}

static uint32_t those_declined(const Dispositions *counts, int count, Dispositions all) {
    uint32_t bits = 0;
    for (int i = 0; i < count; i++)
        bits |= is_declined(counts[i], all) ? BIT(i) : 0;
    return bits;
}

/* No declaration bounds the rows of a batch, so there max_count need only be near their limit. */
static bool declines_long_lines(const Scope *scope, const Profile *profile, Dispositions all) {
    enum { ROWS = 16 };
    Dispositions longer = {0};
    int first = bit_length((uint64_t)scope->longest_line) + 1;
    while (first < LENGTH_CLASSES - 1 && !scope->lengths[first].of[DISPOSITION_DECLINED])
        first++;
    for (int length = first; length < LENGTH_CLASSES; length++)
        longer.of[DISPOSITION_DECLINED] += scope->lengths[length].of[DISPOSITION_DECLINED];
    bool near =
        profile->accepts & SORTFUZZ_BATCHED && profile->max_count / ROWS >> (first - 1) == 0;
    return !near && is_declined(longer, all);
}

static bool declines_most(const Scope *scope, Dispositions all) {
    double declined = (double)all.of[DISPOSITION_DECLINED],
           checked = (double)all.of[DISPOSITION_CHECKED];
    /* The mutator learns to avoid an op and dtype that is declined, so those are counted too. */
    int lead = 0;
    for (int op = 0; op < OP_COUNT; op++)
        for (const Dispositions *call = scope->calls[op]; call < scope->calls[op] + DTYPE_COUNT;
             call++)
            lead += call->of[DISPOSITION_CHECKED]
                        ? -1
                        : call->of[DISPOSITION_DECLINED] >= LEAST_DECLINED;
    return lead > 0 || declined - checked > 4 * sqrt(declined + checked);
}

/* Of those that the target takes. Where even the least is large, the next ones are expensive. */
static int lengths_wanted(const Profile *profile) {
    enum { CHEAP = 1 << 20 };
    int64_t lines = profile_least_lines(profile);
    int64_t most = min_of(profile->max_count / 2, CHEAP) / lines;
    int count = 0;
    for (int64_t length = max_of(profile_least_count(profile) / lines, 2);
         (length = sizes_at_least(&profile->sizes[SIZES_OF_LENGTH], length)) > 0 && length <= most;
         length = INT64_C(1) << bit_length((uint64_t)length))
        count++;
    return (int)min_of(count, LEAST_LENGTHS);
}

Shortfall shortfall_of(const Scope *scope, const Profile *profile) {
    Totals totals = totals_of(scope);
    Parts checked = scope_parts(scope, DISPOSITION_CHECKED),
          waived = scope_parts(scope, DISPOSITION_WAIVED);
    Shortfall shortfall = {.few_cases = scope->checked < LEAST_CASES,
                           .declined = {those_declined(totals.dtypes, DTYPE_COUNT, totals.all),
                                        those_declined(totals.ops, OP_COUNT, totals.all), 0},
                           .declines_long = declines_long_lines(scope, profile, totals.all),
                           .declines_most = declines_most(scope, totals.all)};
    /* A Python file declares every flag that it does not name, and a scalar is only a size. */
    if (!profile->python)
        shortfall.declined.flags =
            those_declined(scope->flags, FLAG_COUNT, totals.all) & ~(uint32_t)SORTFUZZ_SCALAR;
    shortfall.untried =
        (Parts){profile->dtypes & ~(checked.dtypes | waived.dtypes | shortfall.declined.dtypes),
                profile->ops & ~(checked.ops | waived.ops | shortfall.declined.ops), 0};
    int lengths = 0;
    for (const Dispositions *length = scope->lengths; length < scope->lengths + LENGTH_CLASSES;
         length++)
        lengths += length->of[DISPOSITION_CHECKED] > 0;
    shortfall.few_lengths = lengths < lengths_wanted(profile);
    return shortfall;
}
