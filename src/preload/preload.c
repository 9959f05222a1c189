#include "preload/preload.h"

#include "preload/loaded_files.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { STATUS_OF_LINKER_ERROR = 127 };

const struct probes *probe_table;

void phase_preloaded(void) {}

const struct probes *attach_probes(void) {
    const struct probes *table = phase_probes();
    table->attach();
    STORE(probe_table, table);
    return table;
}

__attribute__((constructor)) static void attach_at_load(void) {
    attach_probes();
}

static bool is_ours(const void *address) {
    Dl_info theirs, ours;
    return dladdr(address, &theirs) && dladdr(&probe_table, &ours) && theirs.dli_fbase == ours.dli_fbase;
}

/* Searches a loaded file and those that it needs. The handle is kept if that finds something. */
static void *symbol_from(const char *path, const char *name) {
    void *file = path && *path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *symbol = file ? dlsym(file, name) : NULL;
    if (symbol && !is_ours(symbol))
        return symbol;
    if (file)
        dlclose(file);
    return NULL;
}

/* A tail call leaves a return address in some other file, so all of them are the last resort. */
static void *plug_ins_symbol(const char *name, const void *caller) {
    Dl_info info;
    void *symbol = dladdr(caller, &info) ? symbol_from(info.dli_fname, name) : NULL;
    struct dl_phdr_info file;
    for (size_t i = 1; !symbol && loaded_file_number(i, &file); i++)
        symbol = symbol_from(file.dlpi_name, name);
    return symbol;
}

void leave_no_trace(int saved_errno) {
    dlerror();
    errno = saved_errno;
}

void *symbol_for(const char *name, const void *caller) {
    const int saved_errno = errno;
    void *symbol = dlsym(RTLD_DEFAULT, name);
    symbol = symbol ? symbol : plug_ins_symbol(name, caller);
    leave_no_trace(saved_errno);
    return symbol;
}

any_function next_function_if_any(const char *name, const void *caller, bool *is_global) {
    const int saved_errno = errno;
    void *symbol = dlsym(RTLD_NEXT, name);
    *is_global = symbol != NULL;
    symbol = symbol ? symbol : plug_ins_symbol(name, caller);
    leave_no_trace(saved_errno);
    return (any_function)(uintptr_t)symbol;
}

any_function next_function(const char *name, const void *caller, bool *is_global) {
    const any_function next = next_function_if_any(name, caller, is_global);
    if (next)
        return next;
    dprintf(STDERR_FILENO,
            "phase: %s calls %s, which no library after libphase's own defines; if that was linked in, "
            "put -Wl,--no-as-needed before it\n",
            program_invocation_short_name, name);
    _exit(STATUS_OF_LINKER_ERROR);
}
