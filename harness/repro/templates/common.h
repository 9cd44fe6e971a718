/// The headers, the types, and the watch for stray writes.
#if HAS_HEADER
#include <sortfuzz/target.h>
#else
#include <stdint.h>
#include <stdio.h>
#endif
#include <stdlib.h>
#include <string.h>
#if HANGS
#include <unistd.h>
#endif
#if HANGS || THREADED
#include <pthread.h>
#endif
PRELUDE
#define REQUIRE(holds, what) ((holds) ? (void)0 : (printf("FAIL: %s\n", what), fflush(stdout), _Exit(1)))
typedef BITS_TYPE Bits; // the bits of one DTYPE_NAME key
#if SPELLED
typedef KEY_TYPE Key;
#endif
#if SPELLED || HAS_VALUES
typedef VALUE_TYPE Value;
#endif
#if WATCHES
// Memory that must stay as it is, but for the elements that are allowed to change.
// clang-format off
static __thread struct Watch { char *start, *copy; size_t bytes; struct Watch *next; } *watches;
// clang-format on
static void watch(char *start, size_t bytes) {
    struct Watch added = {start, (char *)memcpy(malloc(bytes + 1), start, bytes), bytes, watches};
    *(watches = (struct Watch *)malloc(sizeof added)) = added;
}
#if ALLOWS
static void allow(void *element, size_t bytes) {
    for (struct Watch *w = watches; w; w = w->next)
        if ((size_t)((char *)element - w->start) < w->bytes)
            memcpy(w->copy + ((char *)element - w->start), element, bytes);
}
#endif
#endif
