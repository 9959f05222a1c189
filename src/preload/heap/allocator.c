#include "preload/heap/allocator.h"

#include <errno.h>
#include <string.h>

_Alignas(max_align_t) char first_blocks[FIRST_BLOCKS_SIZE];
static size_t first_blocks_used;

struct heap_probes *heap_probes;

static void *first_malloc(size_t size) {
    const size_t alignment = _Alignof(max_align_t);
    if (size >= FIRST_BLOCKS_SIZE - first_blocks_used)
        return NULL;
    void *block = first_blocks + first_blocks_used;
    first_blocks_used += (size / alignment + 1) * alignment;
    return block;
}

static void *first_calloc(size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? NULL : first_malloc(bytes);
}

/* The block's size is not kept, so this may copy some of the blocks after it too. */
void *first_block_resize(void *block, size_t size) {
    void *copy = allocator.malloc(size);
    if (copy && block)
        memmove(copy, block, MIN(size, (size_t)(first_blocks + FIRST_BLOCKS_SIZE - (char *)block)));
    return copy;
}

static void first_free(void *block) {}

struct allocator allocator = {first_malloc, first_calloc, first_block_resize, first_free};

#define NEXT(name) FUNCTION_IN(RTLD_NEXT, name)

void allocator_find(void) {
    const int saved_errno = errno;
    const struct allocator next = {NEXT(malloc),         NEXT(calloc),   NEXT(realloc),
                                   NEXT(free),           NEXT(memalign), NEXT(aligned_alloc),
                                   NEXT(posix_memalign), NEXT(valloc),   NEXT(pvalloc)};
    allocator = next;
    heap_probes = phase_heap_probes();
    errno = saved_errno;
}
