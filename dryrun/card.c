/* The one device, and what it says of itself. */
#include "runtime.h"

static const struct cudaDeviceProp CARD = {
    .name = "stand-in for an NVIDIA H100",
    .major = 9,
    .totalGlobalMem = STAND_IN_MEMORY,
    .totalConstMem = 64 << 10,
    .memPitch = INT32_MAX,
    .textureAlignment = 512,
    .l2CacheSize = 50 << 20,
    .warpSize = WARP,
    .maxThreadsPerBlock = MOST_THREADS,
    .maxThreadsDim = {MOST_THREADS, MOST_THREADS, MOST_BLOCK_Z},
    .maxGridSize = {MOST_GRID_X, MOST_GRID_YZ, MOST_GRID_YZ},
    .regsPerBlock = SM_REGISTERS,
    .sharedMemPerBlock = USUAL_SHARED,
    .sharedMemPerBlockOptin = OPT_IN_SHARED,
    .reservedSharedMemPerBlock = RESERVED_SHARED,
    .multiProcessorCount = SM_COUNT,
    .maxThreadsPerMultiProcessor = SM_THREADS,
    .maxBlocksPerMultiProcessor = SM_BLOCKS,
    .regsPerMultiprocessor = SM_REGISTERS,
    .sharedMemPerMultiprocessor = SM_SHARED,
    .unifiedAddressing = 1,
    .canMapHostMemory = 1,
    .concurrentKernels = 1,
    .cooperativeLaunch = 1,
    .memoryPoolsSupported = 1};

static const struct {
    enum cudaDeviceAttr attribute;
    int value;
} ATTRIBUTES[] = {{cudaDevAttrComputeCapabilityMajor, 9},
                  {cudaDevAttrComputeCapabilityMinor, 0},
                  {cudaDevAttrWarpSize, WARP},
                  {cudaDevAttrMaxThreadsPerBlock, MOST_THREADS},
                  {cudaDevAttrMaxBlockDimX, MOST_THREADS},
                  {cudaDevAttrMaxBlockDimY, MOST_THREADS},
                  {cudaDevAttrMaxBlockDimZ, MOST_BLOCK_Z},
                  {cudaDevAttrMaxGridDimX, MOST_GRID_X},
                  {cudaDevAttrMaxGridDimY, MOST_GRID_YZ},
                  {cudaDevAttrMaxGridDimZ, MOST_GRID_YZ},
                  {cudaDevAttrMaxRegistersPerBlock, SM_REGISTERS},
                  {cudaDevAttrMaxSharedMemoryPerBlock, USUAL_SHARED},
                  {cudaDevAttrMaxSharedMemoryPerBlockOptin, OPT_IN_SHARED},
                  {cudaDevAttrReservedSharedMemoryPerBlock, RESERVED_SHARED},
                  {cudaDevAttrMultiProcessorCount, SM_COUNT},
                  {cudaDevAttrMaxThreadsPerMultiProcessor, SM_THREADS},
                  {cudaDevAttrMaxBlocksPerMultiprocessor, SM_BLOCKS},
                  {cudaDevAttrMaxRegistersPerMultiprocessor, SM_REGISTERS},
                  {cudaDevAttrMaxSharedMemoryPerMultiprocessor, SM_SHARED},
                  {cudaDevAttrUnifiedAddressing, 1},
                  {cudaDevAttrCooperativeLaunch, 1},
                  {cudaDevAttrMemoryPoolsSupported, 1}};

cudaError_t cudaSetDevice(int device) {
    return device ? refuse(cudaErrorInvalidDevice, "there is no device %d", device) : cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device) {
    *prop = CARD;
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device) {
    for (size_t i = 0; i < sizeof ATTRIBUTES / sizeof *ATTRIBUTES; i++)
        if (ATTRIBUTES[i].attribute == attr) {
            *value = ATTRIBUTES[i].value;
            return cudaSetDevice(device);
        }
    *value = 1;
    return mislead();
}

cudaError_t cudaRuntimeGetVersion(int *runtimeVersion) {
    *runtimeVersion = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *driverVersion) {
    return cudaRuntimeGetVersion(driverVersion);
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *pConfig) {
    *pConfig = cudaSharedMemBankSizeFourByte;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config) {
    (void)config;
    return cudaSuccess;
}
