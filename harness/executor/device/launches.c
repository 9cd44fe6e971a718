#include "harness/executor/device/launches.h"

#include <cupti.h>

typedef struct Subscription {
    LaunchWatcher *watcher;
} Subscription;

static _Thread_local bool invalid_value;

bool launches_take_invalid_value(void) {
    bool seen = invalid_value;
    invalid_value = false;
    return seen;
}

static void CUPTIAPI on_launch(void *user, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                               const void *info) {
    const Subscription *subscription = user;
    const CUpti_CallbackData *data = info;
    if (data->callbackSite != CUPTI_API_EXIT)
        return;
    if (domain == CUPTI_CB_DOMAIN_RUNTIME_API) {
        invalid_value |= *(const cudaError_t *)data->functionReturnValue == cudaErrorInvalidValue;
        return;
    }
    invalid_value |= *(const CUresult *)data->functionReturnValue == CUDA_ERROR_INVALID_VALUE;
    CUlaunchConfig config;
    if (id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx ||
        id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz) {
        config = *((const cuLaunchKernelEx_params *)data->functionParams)->config;
    } else {
        /* The per-thread and cooperative launches begin with the same parameters. */
        const cuLaunchKernel_params *plain = data->functionParams;
        config = (CUlaunchConfig){.gridDimX = plain->gridDimX,
                                  .gridDimY = plain->gridDimY,
                                  .gridDimZ = plain->gridDimZ,
                                  .blockDimX = plain->blockDimX,
                                  .blockDimY = plain->blockDimY,
                                  .blockDimZ = plain->blockDimZ};
    }
    const uint32_t grid[3] = {config.gridDimX, config.gridDimY, config.gridDimZ};
    subscription->watcher(data->symbolName ? data->symbolName : "", grid,
                          config.blockDimX * config.blockDimY * config.blockDimZ,
                          *(const CUresult *)data->functionReturnValue != CUDA_SUCCESS);
}

bool launches_watch(LaunchWatcher *watcher) {
    static const CUpti_CallbackId LAUNCHES[] = {
        CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz};
    static Subscription subscription;
    subscription.watcher = watcher;
    CUpti_SubscriberHandle handle;
    bool watching = cuptiSubscribe(&handle, on_launch, &subscription) == CUPTI_SUCCESS;
    for (size_t i = 0; watching && i < COUNT_OF(LAUNCHES); i++)
        watching = cuptiEnableCallback(1, handle, CUPTI_CB_DOMAIN_DRIVER_API, LAUNCHES[i]) ==
                   CUPTI_SUCCESS;
    return watching &&
           cuptiEnableCallback(1, handle, CUPTI_CB_DOMAIN_RUNTIME_API,
                               CUPTI_RUNTIME_TRACE_CBID_cudaGetLastError_v3020) == CUPTI_SUCCESS;
}
