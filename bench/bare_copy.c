/* The limit for huge cases: the nanoseconds for each 4-byte key of a copy to the GPU and back, from
 * ordinary memory and from pinned. Usage: bare-copy KEYS */
#include "harness/base/base.h"

#include <cuda_runtime_api.h>

enum { ROUNDS = 3 };

/* The first round only touches the pages. */
static bool measure(void *host, void *device, size_t keys) {
    double start = 0;
    for (int round = 0; round <= ROUNDS; round++) {
        if (cudaMemcpy(device, host, keys * 4, cudaMemcpyHostToDevice) ||
            cudaMemcpy(host, device, keys * 4, cudaMemcpyDeviceToHost))
            return false;
        start = round ? start : now();
    }
    printf("%.3f\n", (now() - start) * 1e9 / ROUNDS / (double)keys);
    return true;
}

int main(int argc, char **argv) {
    size_t keys = argc == 2 ? strtoull(argv[1], NULL, 10) : 0;
    if (!keys) {
        fputs("usage: bare-copy KEYS\n", stderr);
        return EXIT_USAGE;
    }
    void *device, *pinned, *ordinary = allocate(keys, 4);
    bool done = !cudaMalloc(&device, keys * 4) && !cudaMallocHost(&pinned, keys * 4) &&
                measure(ordinary, device, keys) && measure(pinned, device, keys);
    if (!done)
        fprintf(stderr, "bare-copy: %s\n", cudaGetErrorString(cudaGetLastError()));
    free(ordinary);
    return done ? EXIT_CLEAN : EXIT_BROKEN;
}
