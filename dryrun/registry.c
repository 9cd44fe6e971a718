/* The kernels and device variables that nvcc's code registers as a target is loaded. */
#include "runtime.h"

#include <fatbinary_section.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

typedef struct Module {
    const uint8_t *fatbin;
    bool unpacked;
    Cubin cubin;
} Module;

typedef struct Variable {
    const void *shadow; /* on the host */
    const char *name;
    size_t size;
    void *memory;
} Variable;

/* Two trees, ordered by the host address that each of their structs starts with. */
static void *kernels, *variables;
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;

static int compare(const void *first, const void *second) {
    uintptr_t a = (uintptr_t) * (const void *const *)first,
              b = (uintptr_t) * (const void *const *)second;
    return (a > b) - (a < b);
}

static void *make(size_t size) {
    void *block = calloc(1, size);
    if (!block)
        abort();
    return block;
}

/* Several units may register one instance of a template. The first stands for all. */
static void add(void **tree, void *entry) {
    pthread_rwlock_wrlock(&lock);
    void **node = tsearch(entry, tree, compare);
    if (!node || *node != entry)
        free(entry);
    pthread_rwlock_unlock(&lock);
}

static void *find(void **tree, const void *address) {
    pthread_rwlock_rdlock(&lock);
    void **node = tfind(&address, tree, compare), *entry = node ? *node : NULL;
    pthread_rwlock_unlock(&lock);
    return entry;
}

/* crt/host_runtime.h declares these for C++ alone. They leave off the arguments that they do not
 * read. */
void **__cudaRegisterFatBinary(const __fatBinC_Wrapper_t *wrapper);
void __cudaRegisterFatBinaryEnd(void);
void __cudaUnregisterFatBinary(void);
char __cudaInitModule(void);
void __cudaRegisterFunction(Module *module, const void *function, const char *name);
void __cudaRegisterVar(Module *module, const void *shadow, const char *address, const char *name,
                       int external, size_t size);

void **__cudaRegisterFatBinary(const __fatBinC_Wrapper_t *wrapper) {
    Module *module = make(sizeof *module);
    module->fatbin = (const uint8_t *)wrapper->data;
    return (void **)module;
}

void __cudaRegisterFatBinaryEnd(void) {}

/* A module lasts as long as the executor does. */
void __cudaUnregisterFatBinary(void) {}

char __cudaInitModule(void) {
    return true;
}

void __cudaRegisterFunction(Module *module, const void *function, const char *name) {
    Kernel *kernel = make(sizeof *kernel);
    kernel->function = function;
    kernel->name = name;
    kernel->module = module;
    add(&kernels, kernel);
}

void __cudaRegisterVar(Module *module, const void *shadow, const char *address, const char *name,
                       int external, size_t size) {
    (void)module, (void)address, (void)external;
    Variable *variable = make(sizeof *variable);
    *variable = (Variable){shadow, name, size, NULL};
    add(&variables, variable);
}

static void read_needs(Kernel *kernel) {
    Module *module = kernel->module;
    if (!module->unpacked)
        module->cubin = fatbin_unpack(module->fatbin, SIZE_MAX);
    module->unpacked = true;
    kernel->needs = cubin_needs(&module->cubin, kernel->name);
    kernel->most_dynamic_shared = USUAL_SHARED - kernel->needs.static_shared;
    kernel->known = true;
}

Kernel *kernel_of(const void *function) {
    Kernel *kernel = find(&kernels, function);
    if (kernel && !kernel->known) {
        pthread_rwlock_wrlock(&lock);
        if (!kernel->known)
            read_needs(kernel);
        pthread_rwlock_unlock(&lock);
    }
    return kernel;
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol) {
    Variable *variable = find(&variables, symbol);
    *devPtr = NULL;
    if (!variable)
        return refuse(cudaErrorInvalidSymbol, "what is named is not a device variable");
    pthread_rwlock_wrlock(&lock);
    if (!variable->memory)
        variable->memory = device_allocate(variable->size, variable->name);
    *devPtr = variable->memory;
    pthread_rwlock_unlock(&lock);
    return cudaSuccess;
}
