/* Follows the blocks that libphase_heap.so tells of, from the first call of the malloc family to the end. */
#pragma once

#include "profile/contracts/heap_probes.h"

/* Ends tracking, and finds which blocks are lost. Only the first call does anything. `is_exiting` says that
 * the calling thread is inside exit. */
void tracker_conclude(bool is_exiting);

struct tracker_result {
    bool has_tracked;
    uint32_t flags; /* enum heap_flag */
    uint64_t untracked_blocks;
    const char *obstacle; /* a note on why nothing was tracked or scanned; or NULL */
    int64_t concluded_at; /* the clock's reading before the scan; or 0 */
};

struct tracker_result tracker_result(void);
