/* The loaded files that have called this library or its runtime. Nothing here waits for a dlopen in another
 * thread, which may itself be waiting for the caller in a constructor. */
#pragma once

#include "base/compiler.h"
#include "base/elf/loaded.h"

#include <stddef.h>
#include <stdint.h>

struct code_file {
    uintptr_t start;
    uintptr_t size;                /* 0 once the file has been unloaded */
    bool is_runtime;               /* libgomp, libomp or the like */
    const struct runtime *runtime; /* the one that it calls; NULL until runtimes.c has looked */
};

/* NULL for an address outside all files, or when there is no room for another. */
struct code_file *code_file_at(const void *address);
/* After a dlclose. Another file may take the place of each one that `forget` is told of. */
void code_files_review(void (*forget)(uintptr_t start, uintptr_t size));

/* Gives the file's name, place and segments. False for an address outside all files. */
bool loaded_file_at(const void *address, struct dl_phdr_info *file);
bool defines_openmp(const struct dl_phdr_info *file);

/* The linker defines these. */
extern INTERNAL const char __ehdr_start[], _etext[];

ALWAYS_INLINE bool is_own_code(const void *address) {
    return (uintptr_t)address - (uintptr_t)__ehdr_start < (uintptr_t)_etext - (uintptr_t)__ehdr_start;
}
