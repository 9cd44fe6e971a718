/* What a kernel asks of a GPU, read from the device code that nvcc puts in a target. NVIDIA does
 * not document these formats, so whatever is not understood is taken to ask for nothing. */
#ifndef DRYRUN_CUBIN_H
#define DRYRUN_CUBIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The bytes of each block's shared memory that the system takes. */
enum { RESERVED_SHARED = 1024 };

/* Bytes that are read with care: outside them, every number is 0 and every part is empty. */
typedef struct View {
    const uint8_t *data;
    size_t size;
} View;

static inline View view_part(View view, uint64_t at, uint64_t size) {
    return at < view.size && size <= view.size - at ? (View){view.data + at, size} : (View){0};
}

static inline uint64_t view_number(View view, uint64_t at, size_t size) {
    uint64_t number = 0;
    View part = view_part(view, at, size);
    if (part.size)
        memcpy(&number, part.data, size);
    return number;
}

typedef struct Cubin {
    uint8_t *elf; /* from malloc; NULL if there is only PTX */
    size_t size;
    int arch; /* 90 for sm_90; 0 if nothing could be read */
} Cubin;

/* The code that an H100 would run, or else the newest. A fatbin gives its own size, up to `most`.
 */
Cubin fatbin_unpack(const uint8_t *fatbin, size_t most);

/* Each is 0 where it is not known. */
typedef struct Needs {
    int real_arch;
    int virtual_arch;
    int registers; /* of each thread */
    int static_shared;
    int most_threads; /* by __launch_bounds__ */
} Needs;

Needs cubin_needs(const Cubin *cubin, const char *kernel);

#endif
