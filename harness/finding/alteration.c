/* What differs between two versions with neither at fault. */
#include "harness/case/input.h"
#include "harness/engine/mutator.h"
#include "harness/finding/duel.h"
#include "harness/finding/inquiry.h"
#include "harness/finding/lacks.h"
#include "harness/finding/words.h"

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

typedef struct Quarry {
    Duel *duel;
    Difference difference;
} Quarry;

/* To the shrinker, a case fails for as long as it shows the difference. */
static const Verdict DIFFERS = {.kind = KIND_MISMATCH, .rule = RULE_ORDER};

static void sift(void *owner, const Case *c, Probe *probe) {
    const Quarry *quarry = owner;
    Digest older = digest_of(prober_caller(quarry->duel->probers[OLD]), c, &probe->verdict);
    Probe unused;
    if (!digest_passed(older))
        probe->verdict = (Verdict){.kind = KIND_UNSUPPORTED};
    else if (difference_of(older, duel_run(quarry->duel, NEW, c, &unused)) == quarry->difference)
        probe->verdict = DIFFERS;
}

static void shrink_alteration(Duel *duel, Alteration *alteration, Bytes input) {
    Prober *prober = duel->probers[OLD];
    Quarry quarry = {duel, alteration->difference};
    Sieve sieve = prober->sieve;
    prober->sieve = (Sieve){sift, &quarry};
    Inquiry *inquiry = inquiry_open(prober, NULL, input, &DIFFERS);
    inquiry_conduct(inquiry, SHRINK_SECONDS * patience_with(&prober->profile), &alteration->trigger,
                    &(Signatures){0});
    prober->sieve = sieve;
    alteration->input = bytes_copy(inquiry->input.data, inquiry->input.size);
    trigger_widen(&alteration->trigger, &inquiry->c);
    trigger_words(&alteration->trigger, &prober->profile, alteration->words,
                  sizeof alteration->words);
    const Profile *newer = &duel->probers[NEW]->profile;
    alteration->lacks = alteration->difference == DROPPED ? lacks_of(newer, &inquiry->c) : 0;
    if (alteration->lacks)
        lacks_words(alteration->lacks, &prober->profile, newer, alteration->words,
                    sizeof alteration->words);
    inquiry_close(inquiry);
}

/* Runs both again, and takes their samples. */
static bool differs(Duel *duel, Alteration *alteration, Bytes input) {
    Case c = input_case(input);
    Digest digests[SIDE_COUNT];
    Probe probe;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        digests[side] = duel_run(duel, side, &c, &probe);
        if (digest_passed(digests[side]))
            alteration->samples[side] = sample_of(prober_caller(duel->probers[side]), &c);
    }
    return difference_of(digests[OLD], digests[NEW]) == alteration->difference;
}

static bool old_varies(Duel *duel, Bytes input, Digest first) {
    Case c = input_case(input);
    Probe probe;
    double limit = now() + SHRINK_SECONDS / 4;
    for (int i = 0; i < SELF_TRIES && now() < limit; i++)
        if (difference_of(first, duel_run(duel, OLD, &c, &probe)) > DROPPED)
            return true;
    return false;
}

/* There is one of each difference, but for what is dropped, which goes by its reason. */
static Alteration *find(Duel *duel, Difference difference, Bytes input) {
    for (int i = 0; i < duel->alteration_count; i++) {
        Alteration *known = &duel->alterations[i];
        if (known->difference != difference)
            continue;
        if (difference != DROPPED)
            return known;
        Case c = input_case(input);
        if (known->lacks ? known->lacks & lacks_of(&duel->probers[NEW]->profile, &c)
                         : trigger_matches(&known->trigger, &c))
            return known;
    }
    return NULL;
}

/* A case can lie outside a trigger that was drawn too narrowly, and still shrink into it. */
static void keep(Duel *duel, Alteration *fresh, Bytes input) {
    Alteration *known = find(duel, fresh->difference, fresh->input);
    if (known) {
        Case c = input_case(input);
        trigger_widen(&known->trigger, &c);
        known->hits++;
        bytes_free(&fresh->input);
    } else {
        duel->alterations[duel->alteration_count++] = *fresh;
    }
}

void alteration_note(Duel *duel, Bytes input, Digest older, Digest newer) {
    Alteration fresh = {.difference = difference_of(older, newer), .hits = 1};
    if (fresh.difference == SAME)
        return;
    Alteration *known = find(duel, fresh.difference, input);
    if (known) {
        known->hits++;
        return;
    }
    int room = MAX_ALTERATIONS - (fresh.difference == DROPPED ? DIFFERENCE_COUNT : 0);
    if (duel->alteration_count >= room || duel->false_leads[fresh.difference] >= MAX_FALSE_LEADS ||
        duel_must_stop(duel))
        return;
    if (!differs(duel, &fresh, input)) {
        duel->false_leads[fresh.difference]++;
        return;
    }
    fresh.varies = fresh.difference != DROPPED && old_varies(duel, input, older);
    double began = now();
    shrink_alteration(duel, &fresh, input);
    duel_refund(duel, began);
    Alteration small = fresh;
    if (differs(duel, &small, small.input)) {
        fresh = small;
    } else {
        bytes_free(&fresh.input);
        fresh.input = bytes_copy(input.data, input.size);
    }
    keep(duel, &fresh, input);
}

static void try_undeclared(Duel *duel, Bytes input) {
    Case c = input_case(input);
    if (!lacks_of(&duel->probers[NEW]->profile, &c) || lacks_of(&duel->probers[OLD]->profile, &c) ||
        find(duel, DROPPED, input))
        return;
    Probe probe;
    Digest newer = duel_run(duel, NEW, &c, &probe);
    if (newer.kind != KIND_UNSUPPORTED)
        return;
    Digest older = duel_run(duel, OLD, &c, &probe);
    duel->false_leads[DROPPED] += !digest_passed(older);
    alteration_note(duel, input, older, newer);
}

/* The engines never draw these, since they go by what the new version declares. */
void alterations_seek_dropped(Duel *duel, const BytesList *seeds, uint64_t seed) {
    Board *board = allocate(1, sizeof *board);
    board->profile = duel->probers[OLD]->profile;
    Mutator *mutator = mutator_create(board, 0, seed);
    double limit = now() + SHRINK_SECONDS * 4 * patience_with(&board->profile);
    for (size_t i = 0; i < DRAWS + seeds->count && now() < limit && !duel_must_stop(duel) &&
                       duel->false_leads[DROPPED] < MAX_FALSE_LEADS;
         i++) {
        Bytes input = i < DRAWS ? mutator_next(mutator, (Bytes){0}, (Bytes){0}, MAX_ENGINE_INPUT)
                                : seeds->items[i - DRAWS];
        if (input.size)
            try_undeclared(duel, input);
    }
    duel->false_leads[DROPPED] = 0;
    free(mutator);
    free(board);
}
