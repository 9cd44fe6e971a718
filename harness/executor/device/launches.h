/* Watches kernel launches through CUPTI, which sees those of closed binaries too. */
#ifndef SORTFUZZ_LAUNCHES_H
#define SORTFUZZ_LAUNCHES_H

#include "harness/executor/device/device.h"

/* False where another tool, such as compute-sanitizer, is CUPTI's one subscriber. */
SORTFUZZ_EXPORT bool launches_watch(LaunchWatcher *watcher);
/* Whether a launch or cudaGetLastError() has given this thread cudaErrorInvalidValue, since it last
 * asked. That error's number is also SORTFUZZ_UNSUPPORTED. */
bool launches_take_invalid_value(void);

#endif
