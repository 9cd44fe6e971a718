#ifndef SORTFUZZ_SYMBOL_H
#define SORTFUZZ_SYMBOL_H

#include "harness/base/base.h"

#include <dlfcn.h>

/* Sets the function pointer at `function`, since ISO C has no cast from dlsym's result to one. */
static inline bool symbol_find(void *module, const char *name, void *function) {
    void *address = module ? dlsym(module, name) : NULL;
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

#endif
