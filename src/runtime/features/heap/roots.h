/* The memory outside all blocks that the program can reach without a pointer from the heap: static variables,
 * stacks, threads' own variables, and what it has mapped itself. The allocator's free memory is left out, as
 * it is full of stale pointers. */
#pragma once

#include "runtime/features/heap/block_index.h"
#include "runtime/features/heap/mappings.h"

struct root_rules {
    uint32_t foreign_allocator; /* its module, unless that is the C library; else NONE */
    bool has_untracked_blocks;  /* which cannot be told from free memory, so that all of it counts */
};

/* Mark the stacks first. */
void roots_visit(const struct address_space *space, const struct block_index *blocks, struct root_rules rules,
                 range_visitor *visit, void *context);
