/* What differs between two versions with neither at fault. */
#include "harness/case/input.h"
#include "harness/compare/comparison.h"
#include "harness/compare/undeclared.h"
#include "harness/engine/mutator.h"
#include "harness/reduce/reducer.h"
#include "harness/reduce/words.h"

static const double SHRINK_SECONDS = 2;
enum { MAX_FALSE_LEADS = 100, SELF_TRIES = 10, DRAWS = 20000 };

static Difference difference_of(Digest older, Digest newer) {
    if (!digest_passed(older) || !newer.ran || digest_failed(newer) || newer.declined)
        return SAME;
    return newer.kind == KIND_UNSUPPORTED   ? DROPPED
           : older.halves != newer.halves   ? OTHER_HALF
           : older.sources != newer.sources ? OTHER_SOURCES
           : older.keys != newer.keys       ? OTHER_KEYS
                                            : SAME;
}

typedef struct Wanted {
    Comparison *comparison;
    Difference difference;
} Wanted;

/* To the shrinker, a case fails for as long as it shows the difference. */
static const Verdict DIFFERS = {.kind = KIND_MISMATCH, .rule = RULE_ORDER};

static void fail_if_different(void *owner, const Case *c, Trial *trial) {
    const Wanted *wanted = owner;
    Digest older = digest_of(runner_client(wanted->comparison->runners[OLD]), c, &trial->verdict);
    Trial unused;
    if (!digest_passed(older))
        trial->verdict = (Verdict){.kind = KIND_UNSUPPORTED};
    else if (difference_of(older, comparison_run(wanted->comparison, NEW, c, &unused)) ==
             wanted->difference)
        trial->verdict = DIFFERS;
}

static void shrink_alteration(Comparison *comparison, Alteration *alteration, Bytes input) {
    Runner *runner = comparison->runners[OLD];
    Wanted wanted = {comparison, alteration->difference};
    TargetOracle oracle = {.runner = runner, .filter = {fail_if_different, &wanted}};
    Reducer *reducer = target_reducer(&oracle, NULL, input, &DIFFERS);
    target_reduce(reducer, SHRINK_SECONDS * patience_with(&runner->profile), &alteration->trigger,
                  &(Signatures){0});
    alteration->input = bytes_copy(reducer->input.data, reducer->input.size);
    trigger_widen(&alteration->trigger, &reducer->c);
    trigger_words(&alteration->trigger, &runner->profile, alteration->words,
                  sizeof alteration->words);
    const Profile *newer = &comparison->runners[NEW]->profile;
    alteration->undeclared =
        alteration->difference == DROPPED ? undeclared_of(newer, &reducer->c) : 0;
    if (alteration->undeclared)
        undeclared_words(alteration->undeclared, &runner->profile, newer, alteration->words,
                         sizeof alteration->words);
    reducer_close(reducer);
}

/* Runs both again, and takes their samples. */
static bool differs(Comparison *comparison, Alteration *alteration, Bytes input) {
    Case c = input_case(input);
    Digest digests[SIDE_COUNT];
    Trial trial;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        digests[side] = comparison_run(comparison, side, &c, &trial);
        if (digest_passed(digests[side]))
            alteration->samples[side] = sample_of(runner_client(comparison->runners[side]), &c);
    }
    return difference_of(digests[OLD], digests[NEW]) == alteration->difference;
}

static bool old_varies(Comparison *comparison, Bytes input, Digest first) {
    Case c = input_case(input);
    Trial trial;
    double limit = now() + SHRINK_SECONDS / 4;
    for (int i = 0; i < SELF_TRIES && now() < limit; i++)
        if (difference_of(first, comparison_run(comparison, OLD, &c, &trial)) > DROPPED)
            return true;
    return false;
}

/* There is one of each difference, but for what is dropped, which goes by its reason. */
static Alteration *find(Comparison *comparison, Difference difference, Bytes input) {
    for (int i = 0; i < comparison->alteration_count; i++) {
        Alteration *known = &comparison->alterations[i];
        if (known->difference != difference)
            continue;
        if (difference != DROPPED)
            return known;
        Case c = input_case(input);
        if (known->undeclared
                ? known->undeclared & undeclared_of(&comparison->runners[NEW]->profile, &c)
                : trigger_matches(&known->trigger, &c))
            return known;
    }
    return NULL;
}

/* A case can lie outside a trigger that was drawn too narrowly, and still shrink into it. */
static void keep(Comparison *comparison, Alteration *fresh, Bytes input) {
    Alteration *known = find(comparison, fresh->difference, fresh->input);
    if (known) {
        Case c = input_case(input);
        trigger_widen(&known->trigger, &c);
        known->hits++;
        bytes_free(&fresh->input);
    } else {
        comparison->alterations[comparison->alteration_count++] = *fresh;
    }
}

void alteration_note(Comparison *comparison, Bytes input, Digest older, Digest newer) {
    Alteration fresh = {.difference = difference_of(older, newer), .hits = 1};
    if (fresh.difference == SAME)
        return;
    Alteration *known = find(comparison, fresh.difference, input);
    if (known) {
        known->hits++;
        return;
    }
    int room = MAX_ALTERATIONS - (fresh.difference == DROPPED ? DIFFERENCE_COUNT : 0);
    if (comparison->alteration_count >= room ||
        comparison->false_leads[fresh.difference] >= MAX_FALSE_LEADS ||
        comparison_must_stop(comparison))
        return;
    if (!differs(comparison, &fresh, input)) {
        comparison->false_leads[fresh.difference]++;
        return;
    }
    fresh.varies = fresh.difference != DROPPED && old_varies(comparison, input, older);
    double began = now();
    shrink_alteration(comparison, &fresh, input);
    comparison_refund(comparison, began);
    Alteration small = fresh;
    if (differs(comparison, &small, small.input)) {
        fresh = small;
    } else {
        bytes_free(&fresh.input);
        fresh.input = bytes_copy(input.data, input.size);
    }
    keep(comparison, &fresh, input);
}

static void try_undeclared(Comparison *comparison, Bytes input) {
    Case c = input_case(input);
    if (!undeclared_of(&comparison->runners[NEW]->profile, &c) ||
        undeclared_of(&comparison->runners[OLD]->profile, &c) || find(comparison, DROPPED, input))
        return;
    Trial trial;
    Digest newer = comparison_run(comparison, NEW, &c, &trial);
    if (newer.kind != KIND_UNSUPPORTED)
        return;
    Digest older = comparison_run(comparison, OLD, &c, &trial);
    comparison->false_leads[DROPPED] += !digest_passed(older);
    alteration_note(comparison, input, older, newer);
}

/* The engines never draw these, since they go by what the new version declares. */
void alterations_seek_dropped(Comparison *comparison, const BytesList *seeds, uint64_t seed) {
    FuzzShared *fuzz = allocate(1, sizeof *fuzz);
    fuzz->profile = comparison->runners[OLD]->profile;
    Mutator *mutator = mutator_create(fuzz, 0, seed);
    double limit = now() + SHRINK_SECONDS * 4 * patience_with(&fuzz->profile);
    for (size_t i = 0;
         i < DRAWS + seeds->count && now() < limit && !comparison_must_stop(comparison) &&
         comparison->false_leads[DROPPED] < MAX_FALSE_LEADS;
         i++) {
        Bytes input = i < DRAWS ? mutator_next(mutator, (Bytes){0}, (Bytes){0}, MAX_ENGINE_INPUT)
                                : seeds->items[i - DRAWS];
        if (input.size)
            try_undeclared(comparison, input);
    }
    comparison->false_leads[DROPPED] = 0;
    free(mutator);
    free(fuzz);
}
