/// A reproducer for a sort on the CPU. It is valid as C and as C++.
#include "parameters.h"
// HEADING
#if MOVES || HANGS || !HAS_MARGINS
#define _DEFAULT_SOURCE 1
#endif
#include "common.h"
#if HAS_MARGINS
static void *allocate(size_t bytes, int junk) { // with more junk on both sides
    return (char *)memset(aligned_alloc(256, bytes / 256 * 256 + 1280), junk, bytes + 1024) + 512;
}
#else
static void *allocate(size_t bytes, int junk) { // the sanitizer watches its ends
    void *block;
    REQUIRE(!posix_memalign(&block, 256, bytes), "no memory");
    return memset(block, junk, bytes);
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
