/* The allocator underneath: the next definition of each function of the malloc family. */
#pragma once

#include "profile/contracts/heap_probes.h"

#include <dlfcn.h>

struct allocator {
    void *(*malloc)(size_t size);
    void *(*calloc)(size_t count, size_t size);
    void *(*realloc)(void *block, size_t size);
    void (*free)(void *block);
    void *(*memalign)(size_t alignment, size_t size);
    void *(*aligned_alloc)(size_t alignment, size_t size);
    int (*posix_memalign)(void **block, size_t alignment, size_t size);
    void *(*valloc)(size_t size);
    void *(*pvalloc)(size_t size);
};

/* Initialises one member with what dlsym finds. */
#define FUNCTION_IN(scope, name) .name = (__typeof__(allocator.name))(uintptr_t)dlsym(scope, #name)

/* Until allocator_find is done, these are stand-ins that serve dlsym from `first_blocks`. */
extern INTERNAL struct allocator allocator;
/* NULL until then. */
extern INTERNAL struct heap_probes *heap_probes;

/* The process has one thread at that time, since making another allocates. Keeps errno. */
void allocator_find(void);

enum { FIRST_BLOCKS_SIZE = 8192 };
extern INTERNAL char first_blocks[FIRST_BLOCKS_SIZE];

/* Such a block is never freed. */
ALWAYS_INLINE bool is_first_block(const void *block) {
    return (uintptr_t)block - (uintptr_t)first_blocks < FIRST_BLOCKS_SIZE;
}

/* Gives a copy of the new size, or NULL. */
void *first_block_resize(void *block, size_t size);
