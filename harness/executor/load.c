#include "harness/executor/load.h"

#include "harness/base/file.h"
#include "harness/code/symbols.h"
#include "harness/executor/dry.h"
#include "harness/executor/symbol.h"

bool target_load(const char *path, Target *target, Error *error) {
    *target = (Target){0};
    void *module = symbols_open(path, &target->overrider, error);
    if (!module)
        return false;
    uint32_t (*abi)(void);
    void (*declare)(sortfuzz_target *);
    if (!symbol_find(module, "sortfuzz_abi", &abi) ||
        !symbol_find(module, "sortfuzz_declare", &declare) ||
        !symbol_find(module, "sortfuzz_invoke", &target->invoke))
        return fail(error, "%s: has no SORTFUZZ_TARGET block", path);
    if (abi() > SORTFUZZ_ABI)
        return fail(error, "%s: target.h version %u needs a newer sortfuzz", path, abi());
    if (abi() < 2)
        return fail(error, "%s: target.h version %u is too old; build it again", path, abi());
    declare(&target->declared);
    return profile_of(&target->declared, &target->profile, error) || fail_in(error, path);
}

const void *cuda_module_part(const char *folder, const char *name, Error *error) {
    Path path = path_of("%s/cuda.so", folder);
    void *module = dlopen(path.text, RTLD_NOW), *part = module ? dlsym(module, name) : NULL;
    if (!part)
        error_set(error, "%s",
                  path_exists(path.text) ? dlerror() : "sortfuzz was built without CUDA");
    return part;
}

const Device *target_device(const Target *target, const char *folder, Error *error) {
    if (target->profile.dry)
        return &DRY_DEVICE;
    if (target->profile.device == SORTFUZZ_CPU)
        return dlsym(RTLD_DEFAULT, "__asan_init") ? &HEAP_DEVICE : &HOST_DEVICE;
    return cuda_module_part(folder, "CUDA_DEVICE", error);
}
