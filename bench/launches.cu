// Makes seeded launches on either side of each limit, and prints what the runtime says to each.
// A line is the limit, the launch, and the error's number. Usage: launches COUNT
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <random>

namespace {

constexpr int USUAL_SHARED = 48 << 10, OPT_IN_SHARED = 227 << 10;

// With a null pointer a kernel does nothing, but it still needs its shared memory and registers.
template <int SHARED, int VALUES>
__device__ void work(int *data) {
    if (data == nullptr)
        return;
    int values[VALUES];
    for (int i = 0; i < VALUES; i++)
        values[i] = static_cast<volatile int *>(data)[i];
    if constexpr (SHARED > 0) {
        __shared__ volatile unsigned char own[SHARED];
        own[values[0]] = 1;
        values[0] = own[threadIdx.x];
    }
    for (int i = 0; i < VALUES; i++)
        static_cast<volatile int *>(data)[i] = values[i];
}

template <int SHARED, int VALUES>
__global__ void unbounded(int *data) {
    work<SHARED, VALUES>(data);
}

template <int SHARED, int THREADS>
__global__ void __launch_bounds__(THREADS) bounded(int *data) {
    work<SHARED, 1>(data);
}

using Kernel = void (*)(int *);
const Kernel KERNELS[] = {unbounded<0, 1>,  unbounded<1001, 1>,    unbounded<USUAL_SHARED, 1>,
                          unbounded<0, 70>, unbounded<20000, 120>, unbounded<0, 200>,
                          bounded<0, 96>,   bounded<4000, 500>};

struct Launch {
    int kernel;
    dim3 grid, block;
    size_t shared;
    int opt_in; // the dynamic shared memory to ask for first
};

std::mt19937_64 dice(1);

int64_t between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(dice() % (most - least + 1));
}

// Half are within two of the limit, and the rest anywhere up to twice as much.
int64_t near(int64_t limit) {
    return between(0, 1) ? std::max<int64_t>(limit + between(-1, 2), 0) : between(1, limit * 2 + 1);
}

unsigned &dim_of(dim3 &dims, int64_t axis) {
    return axis == 0 ? dims.x : axis == 1 ? dims.y : dims.z;
}

// Moves one thing to its limit. A grid of 2^31 - 1 blocks takes over a second, so only a few run.
const char *strain(Launch &launch, const cudaFuncAttributes &facts) {
    static int longest_grids = 0;
    const int own = static_cast<int>(facts.sharedSizeBytes);
    switch (between(0, 10)) {
    case 0: dim_of(launch.grid, between(0, 2)) = between(0, 1); return "a grid dim of 0";
    case 1: dim_of(launch.grid, between(1, 2)) = near(65535); return "grid y and z";
    case 2:
        launch = {0, dim3(1), dim3(1), 0, USUAL_SHARED};
        launch.grid.x = longest_grids++ < 2 ? INT32_MAX
                        : between(0, 1)     ? between(65535, 1 << 18)
                        : between(0, 1)     ? 1U << 31
                                            : between(1U << 31, UINT32_MAX);
        return "grid x";
    case 3: dim_of(launch.block, between(0, 2)) = between(0, 1); return "a block dim of 0";
    case 4: launch.block = dim3(1, 1, near(64)); return "block z";
    case 5:
        launch = {0, launch.grid, dim3(1, between(1, 40), between(1, 2)), 0, USUAL_SHARED};
        launch.block.x = near(1024 / launch.block.y / launch.block.z);
        return "threads in a block";
    case 6: launch.block = dim3(near(facts.maxThreadsPerBlock)); return "registers and bounds";
    case 7: launch.shared = near(USUAL_SHARED - own); return "shared memory";
    case 8:
        launch.opt_in = between(0, 1) ? OPT_IN_SHARED - own : between(0, OPT_IN_SHARED - own);
        launch.shared = near(launch.opt_in);
        return "shared memory after an opt-in";
    case 9: launch.opt_in = near(OPT_IN_SHARED - own); return "the opt-in itself";
    default:
        launch.shared = between(0, 1) ? -between(1, 1 << 16) : near(INT64_C(1) << 32);
        return "shared memory past 32 bits";
    }
}

cudaError_t perform(const Launch &launch) {
    const Kernel kernel = KERNELS[launch.kernel];
    if (cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, launch.opt_in))
        return cudaGetLastError();
    const cudaLaunchConfig_t config = {launch.grid, launch.block, launch.shared, {}, nullptr, 0};
    if (between(0, 1))
        kernel<<<launch.grid, launch.block, launch.shared>>>(nullptr);
    else
        cudaLaunchKernelEx(&config, kernel, nullptr);
    return cudaGetLastError();
}

// What the runtime tells of a kernel, since libraries choose their launches by it.
void describe(int number, cudaFuncAttributes &facts) {
    if (cudaFuncGetAttributes(&facts, KERNELS[number]) != cudaSuccess)
        exit(3);
    printf("what it tells\t%d: %zu %d %d %d %d\t0\n", number, facts.sharedSizeBytes, facts.numRegs,
           facts.maxThreadsPerBlock, facts.maxDynamicSharedSizeBytes, facts.ptxVersion);
    for (int threads = 32; threads <= facts.maxThreadsPerBlock; threads += 40)
        for (int shared = 0; shared <= facts.maxDynamicSharedSizeBytes; shared += 7001) {
            int blocks = 0;
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, KERNELS[number], threads,
                                                          shared);
            printf("what it tells\t%d: %d %d: %d\t0\n", number, threads, shared, blocks);
        }
}

} // namespace

int main(int argc, char **argv) {
    constexpr int KERNEL_COUNT = std::size(KERNELS);
    cudaFuncAttributes facts[KERNEL_COUNT];
    for (int number = 0; number < KERNEL_COUNT; number++)
        describe(number, facts[number]);
    for (long left = argc > 1 ? strtol(argv[1], nullptr, 10) : 0; left > 0; left--) {
        const int number = between(0, KERNEL_COUNT - 1);
        Launch launch = {number, dim3(between(1, 2)), dim3(between(1, 96)), 0,
                         facts[number].maxDynamicSharedSizeBytes};
        const char *limit = strain(launch, facts[number]);
        printf("%s\t%d: %u %u %u, %u %u %u, %zu of %d\t%d\n", limit, launch.kernel, launch.grid.x,
               launch.grid.y, launch.grid.z, launch.block.x, launch.block.y, launch.block.z,
               launch.shared, launch.opt_in, perform(launch));
    }
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 3;
}
