/* What a device offers the stresses. Whatever takes a stream is queued on it. */
#ifndef SORTFUZZ_DEVICE_OPS_H
#define SORTFUZZ_DEVICE_OPS_H

#include "harness/executor/slot.h"

/* Memory with an unmapped page on each side. */
typedef struct Pages {
    uint8_t *memory;
    size_t size;
} Pages;

typedef struct DeviceOps {
    bool (*map)(Pages *pages, size_t least); /* false if out of memory */
    void (*unmap)(const Pages *pages);
    void (*copy)(void *stream, void *to, const void *from, size_t size);
    void (*fill)(void *stream, void *to, int byte, size_t size);

    /* The rest are NULL where there are no streams. This one waits for the stream, and then keeps
     * it busy for HOLD_NANOSECONDS, or until the gate is no longer 0. */
    bool (*hold)(void *stream, _Atomic uint32_t *gate);

    /* `start_traffic` waits for the stream, and then has another clog the way to memory, for some
     * tens of milliseconds at most. `stop_traffic` ends that as soon as the stream's work is done,
     * and waits. */
    bool (*start_traffic)(void *stream);
    void (*stop_traffic)(void *stream);

    /* A capture that fails gives NULL, and leaves an error for the device's `finish` to report. */
    void (*begin_capture)(void *stream);
    void *(*end_capture)(void *stream);
    void (*launch_graph)(void *graph, void *stream);
    void (*free_graph)(void *graph);
} DeviceOps;

extern const DeviceOps HOST_OPS;
extern const DeviceOps CUDA_OPS;

/* A word that the GPU can read, and that no image or scratch reaches. */
static inline _Atomic uint32_t *slot_view_gate(const SlotView *view) {
    return (_Atomic uint32_t *)(view->window + WINDOW_SIZE + WINDOW_SPARE) - 1;
}

#endif
