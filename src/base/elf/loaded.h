/* Looks a function up in a file that is loaded. Unlike dlsym this needs no handle, and does not wait for a
 * dlopen that is running the constructors of a library. */
#pragma once

#include <link.h>
#include <stdbool.h>

typedef void (*elf_function)(void);

/* Call it from the callback of dl_iterate_phdr. NULL unless the file itself defines and exports `name`. */
elf_function elf_loaded_function(const struct dl_phdr_info *file, const char *name);

/* A file's reference to another file. */
struct elf_import {
    const char *name;
    const void *target; /* a call that will be bound lazily still points into the file itself */
    void *slot;         /* where the file keeps that address; it may be unaligned or read-only */
    bool is_weak;
};

/* Shows each of them until `visit` gives true; then so does this. Shows none in a 32-bit process. */
typedef bool elf_import_visitor(const struct elf_import *import, void *context);
bool elf_loaded_imports(const struct dl_phdr_info *file, elf_import_visitor *visit, void *context);
/* True if it was linked so that dlclose leaves it alone. */
bool elf_loaded_is_permanent(const struct dl_phdr_info *file);
