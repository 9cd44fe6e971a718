/* Reads compute-sanitizer's log, as it is written with --demangle=simple. */
#ifndef SORTFUZZ_SANITIZER_REPORT_H
#define SORTFUZZ_SANITIZER_REPORT_H

#include "harness/base/base.h"

typedef struct SanitizerReport {
    /* The kernel, or for a race the function of its first access. Empty for a message that is about
     * no device code, such as the tool's own failure. */
    char function[200];
    char detail[480]; /* one line, with the source lines and no addresses */
} SanitizerReport;

/* Reads the first report or message, and returns the bytes that it took: 0 if none is whole yet. */
size_t sanitizer_report_read(const char *log, SanitizerReport *report);

#endif
