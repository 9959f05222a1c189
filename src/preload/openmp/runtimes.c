#include "preload/openmp/runtimes.h"

#include "base/elf/pin.h"
#include "preload/openmp/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>

enum { MAX_COPIES = 64 };

#define FUNCTION_NAME(name) #name,
static const char *const names[] = {RUNTIME_FUNCTIONS(FUNCTION_NAME)};

const struct runtime *programs_runtime;

/* The runtimes that came with plug-ins. */
static struct copy {
    const void *segments; /* tells the file; set last */
    struct runtime runtime;
} copies[MAX_COPIES];
static uint32_t copies_taken;

/* By RTLD_NEXT, so that another tool that wraps these functions still sees them. */
static void find_programs_runtime(void) {
    static struct runtime runtime;
    const int saved_errno = errno;
    const void *sign = dlsym(RTLD_NEXT, "GOMP_barrier");
    if (sign) {
        for (size_t i = 0; i < COUNT_OF(names); i++)
            runtime.functions[i] = (any_function)(uintptr_t)dlsym(RTLD_NEXT, names[i]);
        PUBLISH(programs_runtime, &runtime);
    }
    leave_no_trace(saved_errno);
}

/* Another library's constructor may need it sooner. */
__attribute__((constructor)) static void look_for_programs_runtime(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_programs_runtime);
}

/* The copy stays loaded from now on. NULL if there is no room. */
static const struct runtime *copy_in(const struct dl_phdr_info *file) {
    for (size_t i = 0; i < MAX_COPIES; i++)
        if (ACQUIRE(copies[i].segments) == file->dlpi_phdr)
            return &copies[i].runtime;
    const uint32_t index = LOAD(copies_taken) < MAX_COPIES ? SHARED_ADD(copies_taken, 1) : MAX_COPIES;
    if (index >= MAX_COPIES || !pin_file_at((uintptr_t)file->dlpi_phdr))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        copies[index].runtime.functions[i] = elf_loaded_function(file, names[i]);
    PUBLISH(copies[index].segments, file->dlpi_phdr);
    return &copies[index].runtime;
}

struct search {
    const char *wanted;
    struct dl_phdr_info runtime;
};

static bool is_in_runtime(const void *address, struct search *search) {
    return loaded_file_at(address, &search->runtime) && defines_openmp(&search->runtime) &&
           elf_loaded_function(&search->runtime, search->wanted);
}

static bool is_bound_to_runtime(const struct elf_import *import, void *search) {
    const char *name = import->name;
    const bool is_openmp = strncmp(name, "omp_", strlen("omp_")) == 0 ||
                           strncmp(name, "GOMP_", strlen("GOMP_")) == 0 ||
                           strncmp(name, "__kmpc_", strlen("__kmpc_")) == 0;
    return is_openmp && is_in_runtime(import->target, search);
}

/* A plug-in's other calls show best which copy it uses. A search of the libraries may find one that was made
 * global only after these were bound. A runtime may also call itself by way of this library. */
static const struct runtime *runtime_called_by(const void *caller, const char *name) {
    struct search search = {name};
    struct dl_phdr_info file;
    bool is_global;
    const bool is_found =
        is_in_runtime(caller, &search) ||
        (loaded_file_at(caller, &file) && elf_loaded_imports(&file, is_bound_to_runtime, &search)) ||
        is_in_runtime((const void *)(uintptr_t)next_function(name, caller, &is_global), &search);
    return is_found ? copy_in(&search.runtime) : NULL;
}

static any_function function_in(const struct runtime *runtime, enum runtime_function function) {
    return runtime ? runtime->functions[function] : NULL;
}

any_function find_runtime_function(enum runtime_function function, const void *caller) {
    look_for_programs_runtime();
    any_function found = function_in(ACQUIRE(programs_runtime), function);
    struct code_file *file = found ? NULL : code_file_at(caller);
    found = file ? function_in(ACQUIRE(file->runtime), function) : found;
    if (found)
        return found;
    const int saved_errno = errno;
    const struct runtime *runtime = runtime_called_by(caller, names[function]);
    errno = saved_errno;
    if (file && runtime)
        PUBLISH(file->runtime, runtime);
    bool is_global;
    return runtime ? runtime->functions[function] : next_function(names[function], caller, &is_global);
}
