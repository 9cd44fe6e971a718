#include "harness/executor/dry.h"

#include "harness/base/file.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/resource.h>

typedef struct DryLane {
    void *blocks[ARRAY_COUNT + MAX_SCRATCH_BLOCKS];
    int block_count;
} DryLane;

/* A process has one CUDA runtime. */
static const StandIn *stand_in;

/* ASan would take a memmem over the red zones between a module's constants for an overflow. */
static bool holds_text(const char *bytes, size_t size, const char *text) {
    size_t length = strlen(text);
    for (size_t at = 0; at + length <= size; at++) {
        size_t same = 0;
        while (same < length && bytes[at + same] == text[same])
            same++;
        if (same == length)
            return true;
    }
    return false;
}

/* Any other runtime, and any library that calls the driver itself, holds the driver's name. */
static int find_driver_user(struct dl_phdr_info *module, size_t size, void *found) {
    (void)size;
    for (int i = 0; module->dlpi_name[0] && i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &module->dlpi_phdr[i];
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        const void *start = (const void *)(module->dlpi_addr + part->p_vaddr);
        if (part->p_type == PT_LOAD && (part->p_flags & (PF_R | PF_W)) == PF_R &&
            holds_text(start, part->p_filesz, "libcuda.so")) {
            *(const char **)found = module->dlpi_name;
            return true;
        }
    }
    return false;
}

static bool explain_missing_symbol(Error *error) {
    static const char lead[] = "undefined symbol: ";
    const Error cause = *error;
    const char *symbol = strstr(cause.text, lead);
    if (!symbol)
        return false;
    symbol += sizeof lead - 1;
    return fail(error, "it calls %.*s, which the stand-in runtime of a dry run does not have",
                (int)strcspn(symbol, ","), symbol);
}

bool dry_load(const char *folder, const char *path, _Atomic uint32_t *misled, Target *target,
              Error *error) {
    /* It has the real runtime's soname, so the target's need for that is then already met. */
    Path file = path_of("%s/stand-in.so", folder);
    void *module = dlopen(file.text, RTLD_NOW);
    if (!module || !(stand_in = dlsym(module, "STAND_IN")))
        return fail(error, "%s",
                    path_exists(file.text) ? dlerror() : "sortfuzz was built without CUDA");
    stand_in->report_to(misled);
    if (!target_load(path, target, error))
        return explain_missing_symbol(error);
    target->profile.dry = target->profile.without_values = target->profile.fails_only_alone = true;
    target->profile.stresses = 0;
    const char *user;
    return !dl_iterate_phdr(find_driver_user, &user) ||
           fail(error,
                "%s brings its own CUDA runtime or calls the driver; a dry run needs a target "
                "built with `nvcc -cudart shared`, for the same CUDA release as sortfuzz",
                path_last_part(user));
}

static bool dry_open(const Setup *setup, LaunchWatcher *watcher, char *name, size_t size,
                     Error *error) {
    (void)error;
    /* Host code that allocates for each of 2^32 keys must fail, and not exhaust the machine. */
    struct rlimit limit;
    rlim_t most = ((rlim_t)1 << 30) + (rlim_t)setup->lanes * (128 << 20);
    if (!dlsym(RTLD_DEFAULT, "__asan_init") && getrlimit(RLIMIT_DATA, &limit) == 0 &&
        limit.rlim_cur > most)
        setrlimit(RLIMIT_DATA, &(struct rlimit){most, limit.rlim_max});
    stand_in->watch(watcher);
    snprintf(name, size, "a stand-in for an H100 (" DRY_WORDS ")");
    return true;
}

static void *dry_open_lane(const Setup *setup, const SlotView *view, Error *error) {
    (void)setup, (void)view, (void)error;
    return allocate(1, sizeof(DryLane));
}

static void *take_block(DryLane *lane, uint64_t bytes, const char *name) {
    return lane->blocks[lane->block_count++] = stand_in->allocate(bytes, name);
}

static bool dry_stage(void *state, const Plan *plan, uint8_t *image, uint8_t **arrays,
                      void **stream) {
    (void)image;
    stand_in->begin();
    for (int array = 0; array < ARRAY_COUNT; array++) {
        const Span *span = &plan->spans[array];
        if (needs_block(plan, array, arrays))
            arrays[array] = take_block(state, (uint64_t)span->size, ARRAY_NAMES[array]);
    }
    *stream = state;
    return true;
}

static void *dry_scratch(void *state, uint64_t bytes) {
    return take_block(state, bytes, "a scratch block");
}

static void dry_finish(void *state, const Plan *plan, uint8_t *image, Reply *reply) {
    (void)plan, (void)image;
    DryLane *lane = state;
    DryOutcome outcome;
    stand_in->end(&outcome);
    while (lane->block_count > 0)
        stand_in->release(lane->blocks[--lane->block_count]);
    if (outcome.inconclusive)
        reply->status = STATUS_INCONCLUSIVE;
    else if ((outcome.failed && reply->status != STATUS_FAULT) ||
             (outcome.refusal[0] && is_bare_unsupported(reply)))
        reply->status = SORTFUZZ_CUDA_ERROR;
    /* The stand-in knows the cause, where the target has only an error's name. */
    if (reply->status == SORTFUZZ_CUDA_ERROR && outcome.refusal[0])
        SET_TEXT(reply->result.message, "%s", outcome.refusal);
}

const Device DRY_DEVICE = {dry_open, dry_open_lane, dry_stage, dry_scratch, dry_finish, NULL};
