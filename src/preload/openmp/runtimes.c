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

static bool is_in_runtime(const void *address, struct dl_phdr_info *runtime) {
    return loaded_file_at(address, runtime) && defines_openmp(runtime);
}

static bool is_bound_to_runtime(const char *name, const void *target, void *runtime) {
    const bool is_openmp = strncmp(name, "omp_", strlen("omp_")) == 0 ||
                           strncmp(name, "GOMP_", strlen("GOMP_")) == 0 ||
                           strncmp(name, "__kmpc_", strlen("__kmpc_")) == 0;
    return is_openmp && is_in_runtime(target, runtime);
}

/* A plug-in's other calls show best which copy it uses. A search of the libraries may find one that was made
 * global only after these were bound. */
static const struct runtime *runtime_called_by(const void *caller, const char *name) {
    struct dl_phdr_info file, runtime;
    if (loaded_file_at(caller, &file) && elf_loaded_imports(&file, is_bound_to_runtime, &runtime))
        return copy_in(&runtime);
    bool is_global;
    const any_function next = next_function(name, caller, &is_global);
    return is_in_runtime((const void *)(uintptr_t)next, &runtime) ? copy_in(&runtime) : NULL;
}

static const struct runtime *runtime_of(const void *caller, const char *name) {
    look_for_programs_runtime();
    const struct runtime *runtime = ACQUIRE(programs_runtime);
    if (runtime)
        return runtime;
    struct code_file *file = code_file_at(caller);
    runtime = file ? ACQUIRE(file->runtime) : NULL;
    if (runtime)
        return runtime;
    const int saved_errno = errno;
    runtime = runtime_called_by(caller, name);
    errno = saved_errno;
    if (file)
        PUBLISH(file->runtime, runtime);
    return runtime;
}

any_function find_runtime_function(enum runtime_function function, const void *caller) {
    const struct runtime *runtime = runtime_of(caller, names[function]);
    bool is_global;
    return runtime && runtime->functions[function] ? runtime->functions[function]
                                                   : next_function(names[function], caller, &is_global);
}
