/* Reads this process's memory at addresses that may be wrong, or that another thread may unmap meanwhile.
 * Nothing here faults. It may change errno. */
#pragma once

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { WINDOW_SIZE = 1024 }; /* divides every size of a page */

struct address_range {
    uint64_t start;
    uint64_t end;
};

static inline bool range_holds(struct address_range range, uint64_t address, uint64_t size) {
    return address >= range.start && address <= range.end && size <= range.end - address;
}

struct memory {
    struct address_range trusted; /* stays readable, and so is read directly */
    struct address_range copied;  /* what the window holds of the rest */
    uint8_t window[WINDOW_SIZE];
};

/* Has the kernel do the reading, which takes a microsecond or more. False unless all could be read. */
bool memory_copy(uint64_t address, void *bytes, size_t size);
bool memory_read_through_window(struct memory *memory, uint64_t address, void *bytes, size_t size);

static inline void memory_begin(struct memory *memory, struct address_range trusted) {
    memory->trusted = trusted;
    memory->copied = (struct address_range){0};
}

ALWAYS_INLINE bool memory_read(struct memory *memory, uint64_t address, void *bytes, size_t size) {
    if (!range_holds(memory->trusted, address, size))
        return memory_read_through_window(memory, address, bytes, size);
    memcpy(bytes, (const void *)(uintptr_t)address, size); /* NOLINT(performance-no-int-to-ptr) */
    return true;
}
