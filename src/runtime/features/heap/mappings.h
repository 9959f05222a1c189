/* This process's address space, as the kernel and the dynamic linker describe it. These may change errno. */
#pragma once

#include "base/unwind/memory.h"
#include "base/vec.h"

struct mapping {
    struct address_range range;
    uint64_t resident;
    bool is_readable;
    bool is_data; /* private and writable */
    bool is_shared;
    bool is_file;
    bool is_break;   /* the heap that sbrk extends */
    bool is_stack;   /* the initial thread's; stacks.c finds the others */
    bool is_marked;  /* see pages_always_mark_as_own */
    uint64_t in_use; /* of a stack: the address below which it is dead; else 0 */
};

/* Writable memory of a loaded file: its static variables. */
struct segment {
    struct address_range range;
    uint64_t bias;
    uint32_t module;
};

/* A zeroed one is ready. */
struct address_space {
    VEC(struct mapping) mappings; /* in order */
    VEC(struct segment) segments;
    int page_map; /* a descriptor, or -1 */
};

/* This one takes the dynamic linker's lock. Both give false when memory has run out, or without /proc. */
bool address_space_read_segments(struct address_space *space);
bool address_space_read_mappings(struct address_space *space);
void address_space_free(struct address_space *space);

/* The first mapping that ends above the address, or NULL. */
struct mapping *mapping_from(const struct address_space *space, uint64_t address);
/* NULL if the address is in none. */
struct mapping *mapping_at(const struct address_space *space, uint64_t address);

/* Shows the parts of a range that were ever touched, or all of it if the kernel does not tell. Reading the
 * rest would make it resident. */
typedef void range_visitor(struct address_range range, void *context);
void each_touched_part(const struct address_space *space, struct address_range range, range_visitor *visit,
                       void *context);
