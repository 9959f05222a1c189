/* The functions behind the macros of TauMemory/blocks.h. */
#include "runtime/core/fast_path.h"
#include "runtime/features/allocations/allocations.h"

#include <stdlib.h>

/* Last, since it replaces the names of the malloc family wherever a parenthesis follows. */
#include "TauMemory/blocks.h"

static void *record(void *block, size_t size, const char *file, int line, const void *caller) {
    if (block)
        allocations_add(&(struct allocation_call){block, text_of(file), line, .caller = caller},
                        (int64_t)size);
    return block;
}

void *phase_tau_malloc(size_t size, const char *file, int line) {
    return record((malloc)(size), size, file, line, CALL_SITE);
}

void *phase_tau_calloc(size_t count, size_t size, const char *file, int line) {
    return record((calloc)(count, size), count * size, file, line, CALL_SITE);
}

/* The old block is forgotten first, since another thread may get its address at once. */
void *phase_tau_realloc(void *block, size_t size, const char *file, int line) {
    const struct forgotten_block old = block ? allocations_forget(block) : (struct forgotten_block){0};
    void *moved = (realloc)(block, size);
    if (!moved && size > 0 && old.origin)
        allocations_replace(old.origin, block, old.bytes);
    return record(moved, size, file, line, CALL_SITE);
}

void phase_tau_free(void *block, const char *file, int line) {
    if (block && allocations_has(block))
        allocations_remove(&(struct allocation_call){block, text_of(file), line, .caller = CALL_SITE});
    (free)(block);
}
