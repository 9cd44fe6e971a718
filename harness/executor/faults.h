/* Writes a fatal signal and its stack into ExecutorShared before the executor dies of it. */
#ifndef SORTFUZZ_FAULTS_H
#define SORTFUZZ_FAULTS_H

#include "harness/executor/slot.h"

#include <setjmp.h>

void faults_record_in(Fault *fault);

/* Gives this thread a stack on which to report that its own has overflowed. With a `landing`, the
 * thread comes back there from SIGFPE. */
void faults_prepare_thread(sigjmp_buf *landing);

#endif
