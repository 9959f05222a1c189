#include "base/arena.h"

#include "base/compiler.h"
#include "base/pages.h"

#include <string.h>

enum { FIRST_CHUNK_SIZE = 4096, LARGEST_CHUNK_SIZE = 4 << 20, ALIGNMENT = 8 };

struct arena_chunk {
    struct arena_chunk *older;
    size_t size; /* both count this header */
    size_t used;
};

void *arena_alloc(struct arena *arena, size_t size) {
    const size_t gap = SANITIZES_ADDRESSES ? ALIGNMENT : 0;
    const size_t taken = (size + gap + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    struct arena_chunk *chunk = arena->newest;
    if (!chunk || taken > chunk->size - chunk->used) {
        const size_t usual = chunk ? MIN(2 * chunk->size, LARGEST_CHUNK_SIZE) : FIRST_CHUNK_SIZE;
        const size_t chunk_size = MAX(usual, sizeof *chunk + taken);
        chunk = pages_map(chunk_size);
        if (!chunk)
            return NULL;
        *chunk = (struct arena_chunk){.older = arena->newest, .size = chunk_size, .used = sizeof *chunk};
        ASAN_POISON_MEMORY_REGION(chunk + 1, chunk_size - sizeof *chunk);
        arena->newest = chunk;
    }
    void *block = (char *)chunk + chunk->used;
    chunk->used += taken;
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

static void free_chunks(struct arena_chunk *chunk) {
    while (chunk) {
        struct arena_chunk *older = chunk->older;
        pages_unmap(chunk, chunk->size);
        chunk = older;
    }
}

void arena_clear(struct arena *arena) {
    struct arena_chunk *chunk = arena->newest;
    if (!chunk)
        return;
    free_chunks(chunk->older);
    const size_t used = chunk->used - sizeof *chunk;
    ASAN_UNPOISON_MEMORY_REGION(chunk + 1, used);
    memset(chunk + 1, 0, used);
    ASAN_POISON_MEMORY_REGION(chunk + 1, used);
    chunk->older = NULL;
    chunk->used = sizeof *chunk;
}

void arena_free(struct arena *arena) {
    free_chunks(arena->newest);
    arena->newest = NULL;
}
