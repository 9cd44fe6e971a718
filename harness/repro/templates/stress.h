/// The call under a stress that moves its arrays, or refuses its scratch.
#if FENCED
static char *place(size_t bytes, size_t alignment) {
    size_t size = (bytes / PAGE + 1) * PAGE;
#if FENCED_AFTER
    return between_unmapped_pages(size) + (size - bytes) / alignment * alignment;
#else
    return (void)alignment, between_unmapped_pages(size);
#endif
}
#endif
#if MOVES
static void *placed_scratch(sortfuzz_call *call, uint64_t bytes) {
    char *block = place(bytes, SCRATCH_ALIGNMENT);
    FILL(block, 0xc7, bytes);
    return (void)call, block;
}
#elif STARVED
static int blocks_left;
static void *failing_scratch(sortfuzz_call *call, uint64_t bytes) {
    return blocks_left-- > 0 ? scratch(call, bytes) : NULL;
}
#endif

#if MOVES || STARVED
// The call, with STRESS_WORDS.
static int32_t invoke(sortfuzz_target *target, sortfuzz_call *call) {
    // clang-format off
    struct { void **pointer; size_t before, bytes, alignment; char *home, *moved; } arrays[] = {
        ARRAY_ROWS
    };
    // clang-format on
#define EACH for (int i = 0; i < ARRAY_COUNT; i++)
    EACH arrays[i].home = (char *)*arrays[i].pointer - arrays[i].before;
#if STARVED
    EACH arrays[i].moved = (char *)memcpy(malloc(arrays[i].bytes + 1), arrays[i].home, arrays[i].bytes);
    call->scratch = failing_scratch;
    const sortfuzz_result blank = *call->result;
    for (int granted = 0;; granted++) { // an error is right, and a success must be true
        blocks_left = granted, *call->result = blank;
        int32_t status = sortfuzz_invoke(target, call);
        if (status == 0 || blocks_left >= 0) return status;
#if ON_GPU
        CHECK(cudaDeviceSynchronize());
        cudaGetLastError();
#endif
        EACH memcpy(arrays[i].home, arrays[i].moved, arrays[i].bytes);
    }
#else
#if ON_GPU
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    call->stream = stream;
#endif
    EACH arrays[i].moved = place(arrays[i].bytes, arrays[i].alignment);
    EACH *arrays[i].pointer = arrays[i].moved + arrays[i].before;
    call->scratch = placed_scratch;
#if PACKED
    call->ends = (int64_t *)((INDEX_TYPE *)call->begins + 1);
#endif
#if IN_PLACE
    call->sorted = call->keys, call->sorted_values = call->values;
#endif
#if ON_GPU && ON_BUSY_STREAM || IN_GRAPH
    EACH COPY(arrays[i].moved, arrays[i].home, arrays[i].bytes);
    sortfuzz_invoke(target, call); // loads the kernels
    EACH FILL(arrays[i].moved, 0, arrays[i].bytes);
    CHECK(cudaDeviceSynchronize());
#endif
#if IN_GRAPH
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    int32_t status = sortfuzz_invoke(target, call);
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&runnable, graph, 0));
    for (int launch = 0; launch < 2; launch++) {
        EACH COPY(arrays[i].moved, arrays[i].home, arrays[i].bytes);
        CHECK(cudaGraphLaunch(runnable, stream));
    }
#else
#if ON_GPU && ON_BUSY_STREAM
    keep_busy<<<1, 1, 0, stream>>>();
#endif
    EACH COPY(arrays[i].moved, arrays[i].home, arrays[i].bytes);
#if IN_TRAFFIC
    start_traffic();
#endif
    int32_t status = sortfuzz_invoke(target, call);
#endif
    EACH COPY(arrays[i].home, arrays[i].moved, arrays[i].bytes);
    return status;
#endif
}
#endif
