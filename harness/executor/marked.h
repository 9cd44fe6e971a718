/* A lane on a target's marked build. Each such lane loads a copy of the library, and so has kernels
 * and marks of its own, whatever the other streams are doing. */
#ifndef SORTFUZZ_MARKED_H
#define SORTFUZZ_MARKED_H

#include "harness/base/file.h"
#include "harness/executor/slot_server.h"
#include "harness/marks/table.h"

/* All the executors of a target share a byte for each mark, which counts the cases that reached it,
 * up to 255. They find it under this descriptor. */
#define REACHED_FD (FIRST_SHARED_FD + 1)

enum { MAX_LIBRARY_SIZE = 2000 << 20 };

/* NAME.marks.so for NAME.so. */
Path marked_path(const char *library);

/* A lane's words on the GPU. */
typedef struct MarkStore {
    void *(*open)(size_t words, uint32_t **on_device, Error *error);
    /* Clears them, and returns what they held. NULL after a fault on the device. */
    const uint32_t *(*take)(void *state, void *stream);
} MarkStore;

/* In the CUDA module. */
SORTFUZZ_EXPORT extern const MarkStore CUDA_MARK_STORE;

typedef struct Marked Marked;

/* Turns a slot server over to the marked build of `library`. `folder` holds the CUDA module.
 * Returns NULL on error. */
Marked *marked_open(SlotServer *server, const char *library, const char *folder, Error *error);

/* Adds the marks of the call that has just ended to its reply, and any division by zero. */
void marked_collect(Marked *marked, SlotServer *server);

#endif
