/* Finds the blocks that nothing points to, by following every word that could be a pointer from the roots on.
 * Other threads carry on, until they allocate or free more than a few blocks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct scan_request {
    uint64_t allocator;  /* the address of its malloc */
    uint64_t main_frame; /* these two as for stacks_own_frames */
    bool is_exiting;
    bool has_untracked_blocks;
    /* Called before other threads go on. They would take the closed shards for a want of memory, and their
     * blocks would be counted as allocated but never as freed. */
    void (*stop_tracking)(void);
};

/* Sets `lost` in each source, surveys the resident memory, and closes the shards. False if the first could
 * not be done. May change errno. */
bool scan_heap(const struct scan_request *request);
