/* RTLD_DEEPBIND would do nearly this, but ASan refuses it, and it would give a target that links an
 * allocator another heap than the one that libc's strdup takes from. */
#include "harness/code/symbols.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct link_map Module;

/* The target, and then what it needs, in the loader's order. */
typedef struct Scope {
    void **handles;
    size_t count;
    const char *overrider;
} Scope;

/* The last module that was loaded before any target. */
static const Module *last_of_ours;

static const Module *module_of(void *handle) {
    Module *module = NULL;
    dlinfo(handle, RTLD_DI_LINKMAP, &module);
    return module;
}

static bool is_ours(const Module *module) {
    const Module *ours = last_of_ours;
    while (ours && ours != module)
        ours = ours->l_prev;
    return ours;
}

static const Module *module_at(const void *address) {
    Dl_info ignored;
    void *module;
    return dladdr1(address, &ignored, &module, RTLD_DL_LINKMAP) ? module : NULL;
}

static bool lies_in_ours(const void *address) {
    return is_ours(module_at(address));
}

/* The loader has made the addresses among these absolute. */
static uintptr_t dynamic_entry(const Module *module, int64_t tag) {
    const ElfW(Dyn) *entry = module->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

static void *pointer_to(uintptr_t address) {
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static void scope_add(Scope *scope, void *handle) {
    if (!handle || is_ours(module_of(handle)))
        return;
    for (size_t i = 0; i < scope->count; i++)
        if (scope->handles[i] == handle)
            return;
    scope->handles = reallocate(scope->handles, scope->count + 1, sizeof *scope->handles);
    scope->handles[scope->count++] = handle;
}

static Scope scope_of(void *target) {
    Scope scope = {0};
    scope_add(&scope, target);
    for (size_t i = 0; i < scope.count; i++) {
        const Module *module = module_of(scope.handles[i]);
        const char *strings = pointer_to(dynamic_entry(module, DT_STRTAB));
        for (const ElfW(Dyn) *entry = module->l_ld; entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == DT_NEEDED)
                scope_add(&scope, dlopen(strings + entry->d_un.d_val, RTLD_NOW | RTLD_NOLOAD));
    }
    return scope;
}

/* A process has one heap, and one runtime for C++, the sanitizers and coverage, whose names are
 * reserved ones. */
static bool is_process_wide(const char *name) {
    static const char *const heap[] = {"malloc",        "calloc",   "realloc",
                                       "reallocarray",  "free",     "cfree",
                                       "aligned_alloc", "memalign", "posix_memalign",
                                       "valloc",        "pvalloc",  "malloc_usable_size"};
    for (size_t i = 0; i < COUNT_OF(heap); i++)
        if (!strcmp(name, heap[i]))
            return true;
    return name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z'));
}

/* NULL unless both we and the scope define it. */
static char *rival_definition(Scope *scope, const char *name) {
    void *ours = is_process_wide(name) ? NULL : dlsym(RTLD_DEFAULT, name);
    for (size_t i = 0; ours && i < scope->count; i++) {
        void *found = dlsym(scope->handles[i], name);
        if (!found || found == ours || lies_in_ours(found))
            continue;
        const Module *module = module_at(found);
        if (module && !strstr(module->l_name, "/libubsan.") &&
            (!scope->overrider || scope->overrider == module_of(scope->handles[0])->l_name))
            scope->overrider = module->l_name;
        return found;
    }
    return NULL;
}

static bool rebind(Scope *scope, const Module *module, int64_t table_tag, int64_t size_tag,
                   Error *error) {
    const ElfW(Rela) *table = pointer_to(dynamic_entry(module, table_tag));
    const ElfW(Sym) *symbols = pointer_to(dynamic_entry(module, DT_SYMTAB));
    const char *strings = pointer_to(dynamic_entry(module, DT_STRTAB));
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < dynamic_entry(module, size_tag) / sizeof *table; i++) {
        uint64_t type = ELF64_R_TYPE(table[i].r_info);
        if (type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT && type != R_X86_64_64)
            continue;
        const char *name = strings + symbols[ELF64_R_SYM(table[i].r_info)].st_name;
        char *wanted = rival_definition(scope, name), *bound;
        uintptr_t slot = module->l_addr + table[i].r_offset;
        memcpy(&bound, pointer_to(slot), sizeof bound);
        if (!wanted || !lies_in_ours(bound - table[i].r_addend))
            continue;
        if (mprotect(pointer_to(slot / page * page), slot % page + sizeof bound,
                     PROT_READ | PROT_WRITE) != 0)
            return fail(error, "%s: cannot bind its own %s: %s", module->l_name, name,
                        strerror(errno));
        wanted += table[i].r_addend;
        memcpy(pointer_to(slot), &wanted, sizeof wanted);
    }
    return true;
}

void *symbols_open(const char *path, const char **overrider, Error *error) {
    if (!last_of_ours)
        for (const Module *module = module_of(dlopen(NULL, RTLD_NOW)); module;
             module = module->l_next)
            last_of_ours = module;
    void *target = dlopen(path, RTLD_NOW);
    if (!target) {
        error_set(error, "%s", dlerror());
        return NULL;
    }
    Scope scope = scope_of(target);
    bool bound = true;
    for (size_t i = 0; bound && i < scope.count; i++)
        bound = rebind(&scope, module_of(scope.handles[i]), DT_RELA, DT_RELASZ, error) &&
                rebind(&scope, module_of(scope.handles[i]), DT_JMPREL, DT_PLTRELSZ, error);
    *overrider = scope.overrider ? scope.overrider : "";
    free(scope.handles);
    return bound ? target : NULL;
}
