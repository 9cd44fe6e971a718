// Host code for dry runs, which sorts nothing. The variable SLIP names what it does, as a rule only
// with at least 5 keys in descending order.
#include "sortfuzz/target.h"

#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr int OWN_SHARED = 4000;

__global__ void __launch_bounds__(96) touch(int *keys) {
    __shared__ int own[OWN_SHARED / sizeof(int)];
    own[threadIdx.x] = keys[0];
    __syncthreads();
    keys[0] = own[keys[1]];
}

void launch(const sortfuzz_call *call, unsigned blocks, unsigned threads, size_t shared) {
    touch<<<blocks, threads, shared>>>(static_cast<int *>(call->sorted));
}

int read_back(sortfuzz_call *call) {
    int first = 1;
    cudaMemcpy(&first, call->scratch(call, sizeof first), sizeof first, cudaMemcpyDeviceToHost);
    return first;
}

void use_shared(const sortfuzz_call *call, int most) {
    launch(call, 1, 32, most - OWN_SHARED - 100 + (call->count < 1000 ? call->count : 0));
}

// Each of these is a bug that a dry run must find.
void slip(const std::string &name, sortfuzz_call *call) {
    const size_t bytes = call->count * sizeof(int);
    if (name == "long-copy")
        cudaMemcpyAsync(call->sorted, call->keys, bytes + 1, cudaMemcpyDeviceToDevice);
    if (name == "long-memset")
        cudaMemsetAsync(call->scratch(call, bytes), 0, bytes + 4);
    if (name == "freed") {
        void *block = nullptr;
        cudaMalloc(&block, bytes);
        cudaFree(block);
        cudaMemset(block, 0, bytes);
    }
    if (name == "long-copy")
        cudaGetLastError(); // which must not hide it
    if (name == "host-read")
        call->result->in_keys = *static_cast<volatile int *>(call->keys) == 7;
    if (name == "bounds" || name == "returns-error")
        launch(call, 1, 97, 0);
}

// These go wrong, but only because a dry run has no values, time or memory to give them.
void be_misled(const std::string &name, sortfuzz_call *call) {
    static int divisor = 1;
    if (name == "reads-back")
        read_back(call);
    if (name == "checks" && read_back(call) == 0)
        abort();
    if (name == "remembers" && call->count % 2)
        divisor = read_back(call);
    else if (name == "remembers")
        call->result->in_keys = 7 / divisor == 0;
    if (name == "on-a-thread")
        std::thread(read_back, call).join();
    if (name == "pinned") {
        int *flag = nullptr;
        cudaMallocHost(&flag, sizeof *flag);
        touch<<<1, 1>>>(flag);
        cudaFreeHost(flag);
        launch(call, 0, 1, 0);
    }
    if (name == "allocates" && call->count > INT32_MAX)
        cudaMemcpy(call->sorted, std::vector<int>(call->count).data(), 4, cudaMemcpyHostToDevice);
    for (int64_t i = 0; name == "crawls" && call->count > INT32_MAX && i < call->count; i++)
        std::this_thread::yield();
}

int32_t sort(sortfuzz_call *call) {
    static const char *const given = getenv("SLIP");
    static const std::string name = given ? given : "";
    if (name == "shared")
        use_shared(call, 48 << 10);
    if (name == "opt-in") {
        cudaFuncSetAttribute(touch, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             (227 << 10) - OWN_SHARED);
        use_shared(call, 227 << 10);
    }
    if (name == "int-count" && call->count > 0)
        launch(call, (static_cast<int>(call->count) - 1LL) / 32 + 1, 32, 0);
    if (name == "wraps")
        launch(call, 1, 32, (size_t{1} << 32) + 16);
    if (name == "always-reads")
        read_back(call);
    if (call->features & SORTFUZZ_DESCENDING && call->count >= 5) {
        slip(name, call);
        be_misled(name, call);
    }
    return name == "returns-error" ? cudaGetLastError() : cudaSuccess;
}

} // namespace

SORTFUZZ_TARGET(target) {
    target->device = SORTFUZZ_CUDA;
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->accepts = SORTFUZZ_DESCENDING;
    target->sort = sort;
}
