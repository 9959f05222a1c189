#include "preload/preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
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

struct file_choice {
    size_t to_skip;
    const char *path;
};

static int choose_file(struct dl_phdr_info *file, size_t size, void *context) {
    struct file_choice *choice = context;
    choice->path = file->dlpi_name;
    return choice->to_skip-- == 0;
}

/* A tail call leaves a return address in some other file, so all of them are the last resort. No file may be
 * opened from inside dl_iterate_phdr. */
static void *plug_ins_symbol(const char *name, const void *caller) {
    Dl_info info;
    void *symbol = dladdr(caller, &info) ? symbol_from(info.dli_fname, name) : NULL;
    struct file_choice choice;
    for (size_t i = 1; !symbol && (choice.to_skip = i, dl_iterate_phdr(choose_file, &choice)); i++)
        symbol = symbol_from(choice.path, name);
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

any_function next_function(const char *name, const void *caller, bool *is_global) {
    const int saved_errno = errno;
    void *symbol = dlsym(RTLD_NEXT, name);
    *is_global = symbol != NULL;
    symbol = symbol ? symbol : plug_ins_symbol(name, caller);
    if (!symbol) {
        dprintf(STDERR_FILENO,
                "phase: %s calls %s, which no library after libphase's own defines; if that was linked in, "
                "put -Wl,--no-as-needed before it\n",
                program_invocation_short_name, name);
        _exit(STATUS_OF_LINKER_ERROR);
    }
    leave_no_trace(saved_errno);
    return (any_function)(uintptr_t)symbol;
}
