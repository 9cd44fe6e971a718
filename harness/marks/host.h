/* Marks for host code. Each call that -fsanitize-coverage=trace-pc has put in a library is one. */
#ifndef SORTFUZZ_HOST_H
#define SORTFUZZ_HOST_H

#include "harness/marks/table.h"

/* By where the call returns to, within the library. No two calls are less than 4 bytes apart. */
static inline size_t host_mark(uintptr_t address) {
    return address / 4;
}

/* The table, from what `objdump -dl --inlines` has printed. It cuts that text up. */
void host_table_read(char *listing, MarkTable *table);

/* Free the table in any case. */
bool host_table_load(const char *library, MarkTable *table, Error *error);

#endif
