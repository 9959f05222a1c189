/* The live blocks in the order of their addresses, for finding the one that a pointer points into. It is made
 * in place of the hash tables, which are of no use afterwards. */
#pragma once

#include "base/vec.h"
#include "runtime/features/heap/shards.h"

/* A zeroed one is empty. */
struct block_index {
    /* For each region in which a block starts: its address plus the number of blocks less one, and the first.
     */
    VEC(struct keyed_word) regions;
    uint64_t lowest;
    uint64_t span; /* all blocks lie less than this above `lowest` */
};

/* Hold the locks of all shards, and close those afterwards. False when memory has run out. */
bool block_index_build(struct block_index *index);

/* The last block that starts at the address or before it, or NULL. */
struct keyed_word *block_index_find(const struct block_index *index, uint64_t address);

/* Goes through blocks in order. */
struct block_cursor {
    const struct block_index *index;
    size_t region;
    struct keyed_word *block; /* NULL past the last */
};

/* Starts at the block that block_index_find gives, or else at the first. */
struct block_cursor block_cursor_at(const struct block_index *index, uint64_t address);
void block_cursor_advance(struct block_cursor *cursor);
