#include "preload/mpi/resolve.h"

#include "preload/loaded_files.h"
#include "preload/mpi/absence.h"
#include "preload/mpi/gate.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = 64 };

static bool is_named(const struct elf_import *import, void *name) {
    return strcmp(import->name, name) == 0;
}

static bool defines_or_calls(const struct dl_phdr_info *file, const char *prefix, const char *rest) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", prefix, rest);
    return elf_loaded_function(file, name) || elf_loaded_imports(file, is_named, name);
}

/* MPI gives each function a second name for tools, like PMPI_Send or pmpi_send_. An MPI defines that name,
 * and a tool calls it. Nobody picks a name of mpi_f08's by chance, and few pick one of C's, so those need
 * less. */
static bool is_mpis(const struct spelling *spelling, any_function next, const void *site) {
    const char *symbol = spelling->symbol;
    struct dl_phdr_info file;
    if (!loaded_file_at((const void *)(uintptr_t)next, &file))
        return false;
    if (spelling->binding & BINDING_FORTRAN)
        return strstr(symbol, "_f08") || defines_or_calls(&file, symbol[0] == 'M' ? "P" : "p", symbol) ||
               defines_or_calls(&file, "P", spelling->function->probe.name);
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "P%s", symbol);
    return elf_loaded_function(&file, "MPI_Init") || symbol_for(name, site);
}

/* A process has one MPI, so what the first caller reaches holds for all. But each plug-in may have a function
 * of its own with the name. */
static any_function choose_entry(struct spelling *spelling, const void *site) {
    bool is_global;
    any_function next = next_function_if_any(spelling->symbol, site, &is_global);
    if (!next && !is_needed_by_linker(spelling->symbol))
        return stand_in_for_absent(spelling->symbol);
    next = next ? next : next_function(spelling->symbol, site, &is_global);
    if (!is_mpis(spelling, next, site)) {
        if (is_global)
            STORE(spelling->entry, next);
        return next;
    }
    STORE(spelling->next, next);
    if (spelling->function->effect != EFFECT_ABORTS)
        STORE(spelling->inner, next);
    STORE(spelling->entry, TIMED_ENTRY);
    return TIMED_ENTRY;
}

USED_BY_ASSEMBLY any_function resolve(struct spelling *spelling, const void *site) {
    const int saved_errno = errno;
    const any_function entry = choose_entry(spelling, site);
    errno = saved_errno;
    return entry;
}
