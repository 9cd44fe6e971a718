/* What came of a case, in a few bytes, so that two versions' results can be told apart. */
#ifndef SORTFUZZ_DIGEST_H
#define SORTFUZZ_DIGEST_H

#include "harness/executor/slot_client.h"

/* All zeros is a case that did not run. */
typedef struct Digest {
    bool ran;
    bool declined; /* unsupported, though the version declares it */
    uint8_t kind;
    uint8_t rule;
    uint8_t halves;   /* which halves of a double buffer hold the results */
    uint32_t keys;    /* these two are hashes */
    uint32_t sources; /* the indices, or the values */
} Digest;

/* For the call that the client has just judged. */
Digest digest_of(const SlotClient *client, const Case *c, const Verdict *verdict);

static inline bool digest_failed(Digest digest) {
    return digest.kind >= KIND_MISMATCH;
}

static inline bool digest_passed(Digest digest) {
    return digest.ran && digest.kind == KIND_PASS;
}

enum { SAMPLE_SIZE = 16 };

/* The first few elements of a result, line after line. */
typedef struct Sample {
    int count;
    bool has_keys;
    bool has_sources;
    uint64_t keys[SAMPLE_SIZE];
    int64_t sources[SAMPLE_SIZE]; /* an index, or the place that a value was stored in */
} Sample;

/* For a call that has just passed. */
Sample sample_of(const SlotClient *client, const Case *c);

#endif
