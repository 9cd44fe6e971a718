/// A reproducer for a sort on the CPU. It is valid as C and as C++.
#include "parameters.h"
// HEADING
#if !SPELLED
#define _DEFAULT_SOURCE 1
#endif
#include "common.h"

#if HAS_MARGINS
// Memory full of one byte, with more of it on both sides.
static void *allocate(size_t bytes, int poison) {
    void *block;
    REQUIRE(!posix_memalign(&block, 256, bytes + 1024), "no memory");
    return (char *)memset(block, poison, bytes + 1024) + 512;
}
#else
// Memory full of one byte. The sanitizer watches its ends.
static void *allocate(size_t bytes, int poison) {
    void *block;
    REQUIRE(!posix_memalign(&block, 256, bytes), "no memory");
    return memset(block, poison, bytes);
}
#endif

#include "interface.h"

#if MOVES
#include <sys/mman.h>
#define COPY(to, from, bytes) memcpy(to, from, bytes)
#define FILL(to, byte, bytes) memset(to, byte, bytes)
enum { PAGE = 64 << 10 };
static char *between_unmapped_pages(size_t size) {
    char *start = (char *)mmap(NULL, size + PAGE + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(!mprotect(start + PAGE, size, PROT_READ | PROT_WRITE), "no memory");
    return start + PAGE;
}
#endif

#include "stress.h"

#include "run.h"
