/// Version 3 of the structs in target.h, which later versions only add to.
#if !SPELLED
#if !HAS_HEADER
// How the library is called, from sortfuzz/target.h.
// clang-format off
typedef struct { uint32_t dtype; int32_t rank; int64_t shape[8]; uint32_t in_keys, in_values; char message[256]; } sortfuzz_result;
typedef struct sortfuzz_call {
    uint32_t op, dtype, features, key_size; int32_t rank, axis; int64_t count, shape[8], strides[8], out_strides[8];
    void *keys, *sorted, *indices, *values, *sorted_values; uint32_t value_size, threads; int32_t begin_bit, end_bit;
    int64_t segments; void *begins, *ends, *stream, *(*scratch)(struct sortfuzz_call *, uint64_t); sortfuzz_result *result;
    int64_t k, length, lines; void *lengths;
} sortfuzz_call;
typedef struct { uint64_t words[1024]; } sortfuzz_target;
// clang-format on
#if ON_GPU
extern "C" void sortfuzz_declare(sortfuzz_target *);
extern "C" int32_t sortfuzz_invoke(sortfuzz_target *, sortfuzz_call *);
extern "C" void __sanitizer_cov_trace_pc(void) {}
#else
void sortfuzz_declare(sortfuzz_target *);
int32_t sortfuzz_invoke(sortfuzz_target *, sortfuzz_call *);
void __sanitizer_cov_trace_pc(void) {}
#endif
#endif
#if UNDER_SANITIZER
static void *scratch(sortfuzz_call *call, uint64_t bytes) { return (void)call, exact(NULL, bytes); }
#elif MISALIGNED || WATCHES && HAS_MARGINS || GAVE_ERROR
static void *scratch(sortfuzz_call *call, uint64_t bytes) {
#if GAVE_ERROR
    REQUIRE((int64_t)bytes >= 0, "it asked for scratch of a negative size");
#endif
#if MISALIGNED
    char *block = (char *)allocate(bytes + SCRATCH_ALIGNMENT, 0xc7) + SCRATCH_ALIGNMENT;
#else
    char *block = (char *)allocate(bytes, 0xc7);
#endif
#if WATCHES && HAS_MARGINS
    watch(block - 512, 512), watch(block + bytes, 512);
#endif
    return (void)call, block;
}
#else
static void *scratch(sortfuzz_call *call, uint64_t bytes) { return (void)call, allocate(bytes, 0xc7); }
#endif
#endif
