#include "harness/executor/launches.h"

#include <cupti.h>

typedef struct Subscription {
    LaunchWatcher *watcher;
} Subscription;

static void CUPTIAPI on_launch(void *user, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                               const void *info) {
    (void)domain;
    const Subscription *subscription = user;
    const CUpti_CallbackData *data = info;
    if (data->callbackSite != CUPTI_API_EXIT)
        return;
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
    return watching;
}
