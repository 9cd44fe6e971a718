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

/* NAME.marks.so for NAME.so. */
Path marked_path(const char *library);

/* A lane's memory on the GPU, and its copy on the host: the words, and then the DelayRows. */
typedef struct MarkMemory {
    uint8_t *on_device;
    uint8_t *on_host;
    size_t rows_at;
    size_t size;
    bool delaying;
} MarkMemory;

typedef struct MarkStore {
    bool (*open)(MarkMemory *memory, Error *error); /* it has its sizes */
    /* Sends the rows, for the next call. */
    void (*put)(MarkMemory *memory, void *stream);
    /* Fetches the words, and clears all on the device. False after a fault there. */
    bool (*take)(MarkMemory *memory, void *stream);
} MarkStore;

/* In the CUDA module. */
SORTFUZZ_EXPORT extern const MarkStore CUDA_MARK_STORE;

typedef struct Marked Marked;

/* Adds to a target's profile what its marked build offers. */
bool marked_describe(const char *library, Profile *profile, Error *error);

/* `folder` holds the CUDA module. Returns NULL on error. */
Marked *marked_open(const char *library, const Target *plain, const char *folder, Error *error);

/* Turns the server over to the marked build, if that has the request's dtype, or else back. */
void marked_begin(Marked *marked, SlotServer *server, const Request *request);

/* Adds the marks of the call that has just ended to its reply, and any division by zero. */
void marked_collect(Marked *marked, SlotServer *server);

#endif
