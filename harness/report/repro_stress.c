/* The part of a reproducer that puts its call under the case's stress. */
#include "harness/report/repro.h"

#include <inttypes.h>

static const char HOST_FENCE[] =
    "#include <sys/mman.h>\n"
    "#define COPY(to, from, bytes) memcpy(to, from, bytes)\n"
    "#define FILL(to, byte, bytes) memset(to, byte, bytes)\n"
    "enum { PAGE = 64 << 10 };\n"
    "static char *between_unmapped_pages(size_t size) {\n"
    "    char *start = (char *)mmap(NULL, size + 2 * PAGE, PROT_NONE, MAP_PRIVATE | "
    "MAP_ANONYMOUS, -1, 0);\n"
    "    REQUIRE(!mprotect(start + PAGE, size, PROT_READ | PROT_WRITE), \"no memory\")\n"
    "    return start + PAGE;\n}\n";

static const char CUDA_COPIES[] =
    "static cudaStream_t stream;\n"
    "#define COPY(to, from, bytes) CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, "
    "stream))\n"
    "#define FILL(to, byte, bytes) CHECK(cudaMemsetAsync(to, byte, bytes, stream))\n";

static const char CUDA_FENCE[] =
    "#include <cuda.h>\n#include <dlfcn.h>\n"
    "#define DRIVER(name, ...) REQUIRE(!((decltype(&name))dlsym(dlopen(\"libcuda.so.1\", "
    "RTLD_NOW), #name))(__VA_ARGS__), #name)\n"
    "enum { PAGE = 2 << 20 };\n"
    "static char *between_unmapped_pages(size_t size) {\n"
    "    CUmemAllocationProp memory = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, "
    "{CU_MEM_LOCATION_TYPE_DEVICE, 0}};\n"
    "    CUmemAccessDesc access = {memory.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};\n"
    "    CUmemGenericAllocationHandle handle;\n"
    "    CUdeviceptr start;\n"
    "    DRIVER(cuMemAddressReserve, &start, size + 2 * PAGE, 0, 0, 0)\n"
    "    DRIVER(cuMemCreate, &handle, size, &memory, 0)\n"
    "    DRIVER(cuMemMap, start + PAGE, size, 0, handle, 0)\n"
    "    DRIVER(cuMemSetAccess, start + PAGE, size, &access, 1)\n"
    "    return (char *)start + PAGE;\n}\n";

static const char DEVICE_BLOCK[] =
    "static char *place(size_t bytes, size_t alignment) {\n"
    "    char *block;\n"
    "    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed; // only we may allocate\n"
    "    cudaThreadExchangeStreamCaptureMode(&mode);\n"
    "    CHECK(cudaMalloc((void **)&block, bytes + alignment));\n"
    "    cudaThreadExchangeStreamCaptureMode(&mode);\n"
    "    return block;\n}\n";

static const char BUSY_KERNEL[] = "__global__ void keep_busy() {\n"
                                  "    for (int i = 0; i < 100; i++) __nanosleep(100000);\n}\n";

static void write_flood(FILE *out) {
    fprintf(
        out,
        "__global__ void burst(volatile unsigned *words) { // holds up other kernels' stores\n"
        "    unsigned x = (blockIdx.x * 32 + threadIdx.x) * 2654435761u;\n"
        "    for (int i = 0; i < %d; i++) x = x * 1664525 + 1013904223, words[(x >> 4) %% %d] = "
        "x;\n}\n"
        "static void flood() {\n"
        "    static unsigned *words = (unsigned *)allocate(4 * %d, 0);\n"
        "    int blocks;\n    cudaStream_t side;\n"
        "    CHECK(cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0));\n"
        "    CHECK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));\n"
        "    CHECK(cudaDeviceSynchronize());\n"
        "    for (int i = 0; i < 8; i++) burst<<<blocks, 32, 0, side>>>(words);\n}\n",
        BURST_STORES, BURST_WORDS, BURST_WORDS);
}

static bool is_fenced(const Repro *repro) {
    return repro->c->stress == STRESS_FENCE_AFTER || repro->c->stress == STRESS_FENCE_BEFORE;
}

bool repro_moves_arrays(const Repro *repro) {
    return is_fenced(repro) || repro->c->stress == STRESS_BUSY_STREAM ||
           repro->c->stress == STRESS_GRAPH || repro->c->stress == STRESS_TRAFFIC;
}

bool repro_has_own_invoke(const Repro *repro) {
    return repro_moves_arrays(repro) || repro->c->stress == STRESS_FAILING_SCRATCH ||
           (repro->c->stress == STRESS_CONCURRENT && repro_on_gpu(repro->dossier));
}

static void write_place(const Repro *repro) {
    FILE *out = repro->out;
    bool gpu = repro_on_gpu(repro->dossier);
    fputs(gpu ? CUDA_COPIES : "", out);
    fputs(!is_fenced(repro) ? DEVICE_BLOCK : gpu ? CUDA_FENCE : HOST_FENCE, out);
    if (is_fenced(repro))
        fprintf(out,
                "static char *place(size_t bytes, size_t alignment) {\n"
                "    size_t size = (bytes / PAGE + 1) * PAGE;\n%s}\n",
                repro->c->stress == STRESS_FENCE_AFTER
                    ? "    return between_unmapped_pages(size) + (size - bytes) / alignment * "
                      "alignment;\n"
                    : "    return (void)alignment, between_unmapped_pages(size);\n");
    fprintf(out,
            "static void *placed_scratch(Call *call, uint64_t bytes) {\n"
            "    char *block = place(bytes, %u);\n"
            "    FILL(block, 0xc7, bytes);\n"
            "    return (void)call, block;\n}\n",
            repro->dossier->profile->scratch_alignment);
}

/* One row for each array. In place, the results follow the arrays that they are. */
static void write_table(const Repro *repro) {
    int count = 0;
    fputs("    struct { void **pointer; size_t before, bytes, alignment; char *home, *moved; } "
          "arrays[] = {",
          repro->out);
    for (Array array = 0; array < ARRAY_COUNT; array++) {
        const Span *span = &repro->plan.spans[array];
        if (span->element_size &&
            (array < ARRAY_SORTED || array == ARRAY_INDICES || !repro->c->in_place))
            fprintf(repro->out, "%s\n        {&call->%s, %" PRId64 ", %" PRId64 ", %" PRId64 "}",
                    count++ ? "," : "", ARRAY_NAMES[array], span->origin - span->at, span->size,
                    span->element_size);
    }
    fprintf(repro->out, "};\n#define EACH for (int i = 0; i < %d; i++)\n", count);
}

#define LOAD "EACH COPY(arrays[i].moved, arrays[i].home, arrays[i].bytes);\n"
#define CALL "    int32_t status = sortfuzz_invoke(target, call);\n"
#define REHEARSE                                                                                   \
    "    " LOAD "    sortfuzz_invoke(target, call); // loads the kernels\n"                        \
    "    EACH FILL(arrays[i].moved, 0, arrays[i].bytes);\n"                                        \
    "    CHECK(cudaDeviceSynchronize());\n"

static const char *moved_call(const Repro *repro) {
    if (repro->c->stress == STRESS_BUSY_STREAM)
        return REHEARSE "    keep_busy<<<1, 1, 0, stream>>>();\n    " LOAD CALL;
    if (repro->c->stress == STRESS_GRAPH)
        return REHEARSE
            "    cudaGraph_t graph;\n    cudaGraphExec_t runnable;\n"
            "    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));\n" CALL
            "    CHECK(cudaStreamEndCapture(stream, &graph));\n"
            "    CHECK(cudaGraphInstantiate(&runnable, graph, 0));\n"
            "    for (int launch = 0; launch < 2; launch++) {\n        " LOAD
            "        CHECK(cudaGraphLaunch(runnable, stream));\n    }\n";
    if (repro->c->stress == STRESS_TRAFFIC)
        return "    " LOAD "    flood();\n" CALL;
    return "    " LOAD CALL;
}

static void write_moving_body(const Repro *repro) {
    FILE *out = repro->out;
    if (repro_on_gpu(repro->dossier))
        fputs("    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));\n"
              "    call->stream = stream;\n",
              out);
    fputs("    call->scratch = placed_scratch;\n", out);
    write_table(repro);
    fprintf(out,
            "    EACH {\n"
            "        arrays[i].home = (char *)*arrays[i].pointer - arrays[i].before;\n"
            "        arrays[i].moved = place(arrays[i].bytes, arrays[i].alignment);\n"
            "        *arrays[i].pointer = arrays[i].moved + arrays[i].before;\n    }\n%s%s"
            "    EACH COPY(arrays[i].home, arrays[i].moved, arrays[i].bytes);\n"
            "    return status;\n",
            repro->c->in_place
                ? "    call->sorted = call->keys, call->sorted_values = call->values;\n"
                : "",
            moved_call(repro));
}

static void write_starving_body(const Repro *repro) {
    FILE *out = repro->out;
    bool gpu = repro_on_gpu(repro->dossier);
    fputs("    call->scratch = failing_scratch;\n", out);
    write_table(repro);
    fprintf(out,
            "    EACH arrays[i].home = (char *)*arrays[i].pointer - arrays[i].before;\n"
            "    EACH arrays[i].moved = (char *)memcpy(malloc(arrays[i].bytes + 1), "
            "arrays[i].home, arrays[i].bytes);\n"
            "    for (int granted = 0;; granted++) { // an error is right, and a success must be "
            "true\n"
            "        blocks_left = granted;\n    " CALL
            "        if (status == 0 || blocks_left >= 0) return status;\n%s"
            "        EACH memcpy(arrays[i].home, arrays[i].moved, arrays[i].bytes);\n    }\n",
            gpu ? "        CHECK(cudaDeviceSynchronize());\n        cudaGetLastError();\n" : "");
}

/* The threads' streams all wait for one kernel, and so start together. */
static void write_concurrent_body(const Repro *repro) {
    fputs("    cudaStream_t stream;\n"
          "    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));\n"
          "    call->stream = stream;\n"
          "    if (pthread_barrier_wait(&together)) {\n"
          "        keep_busy<<<1, 1, 0, stream>>>();\n"
          "        CHECK(cudaEventCreate(&start));\n"
          "        CHECK(cudaEventRecord(start, stream));\n    }\n"
          "    pthread_barrier_wait(&together);\n"
          "    CHECK(cudaStreamWaitEvent(stream, start));\n"
          "    return sortfuzz_invoke(target, call);\n",
          repro->out);
}

void repro_declare_invoke(const Repro *repro) {
    FILE *out = repro->out;
    Stress stress = repro->c->stress;
    if (!repro_has_own_invoke(repro))
        return;
    fprintf(out, "\n// The call, with %s.\n", stress_words(stress));
    if (stress == STRESS_BUSY_STREAM || stress == STRESS_CONCURRENT)
        fputs(BUSY_KERNEL, out);
    if (stress == STRESS_TRAFFIC)
        write_flood(out);
    if (repro_moves_arrays(repro))
        write_place(repro);
    else if (stress == STRESS_FAILING_SCRATCH)
        fputs("static int blocks_left;\n"
              "static void *failing_scratch(Call *call, uint64_t bytes) { return blocks_left-- > 0 "
              "? scratch(call, bytes) : NULL; }\n",
              out);
    else
        fprintf(out,
                "static cudaEvent_t start;\nstatic pthread_barrier_t together;\n"
                "static int unready = pthread_barrier_init(&together, NULL, %d);\n",
                repro->threads);
    fputs("static int32_t invoke(void *target, Call *call) {\n", out);
    (repro_moves_arrays(repro)          ? write_moving_body
     : stress == STRESS_FAILING_SCRATCH ? write_starving_body
                                        : write_concurrent_body)(repro);
    fputs("}\n", out);
}
