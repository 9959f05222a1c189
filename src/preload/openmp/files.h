/* The loaded files that have called this library or its runtime. Nothing here waits for a dlopen in another
 * thread, which may itself be waiting for the caller in a constructor. */
#pragma once

#include "preload/loaded_files.h"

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

bool defines_openmp(const struct dl_phdr_info *file);
