/* An engine binary is one engine (libfuzzer.c or afl.c), entry.c, and one way of running a case
 * (lane.c, through an executor, or plain.c, in the same process). */
#ifndef SORTFUZZ_ENTRY_H
#define SORTFUZZ_ENTRY_H

#include "harness/engine/fuzz_shared.h"

/* What an engine provides: the map of MAP_SIZE bytes that it reads after each input. */
uint8_t *engine_map(void);
void engine_initialize(void);

/* Under our options it does nothing with coverage that it has seen before, but look it up. */
extern const bool ENGINE_WANTS_ONLY_NEWS;

/* What a way of running provides. The first gives FuzzShared and which lane this is. The second
 * returns what the case covered, or NULL if it did not run to its end. */
FuzzShared *entry_attach(int *lane);
const Edges *entry_run(Bytes input, const Case *c);

/* Ends the process with EXIT_BROKEN. */
_Noreturn void engine_give_up(const Error *error);

SORTFUZZ_EXPORT int LLVMFuzzerInitialize(int *argc, char ***argv);
SORTFUZZ_EXPORT int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
