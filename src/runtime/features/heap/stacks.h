/* Which mappings are stacks, and how much of each is in use. What lies below that holds stale pointers, which
 * would make lost blocks seem held. */
#pragma once

#include "base/unwind/machine.h"
#include "runtime/features/heap/mappings.h"

/* The calling thread, as the program left it. */
struct own_frames {
    uint64_t lowest;
    struct registers registers;
};

/* `here` is the caller's. If the thread `is_exiting`, the frames of exit and of its handlers are left out.
 * `main_frame` is as in struct heap_probes if main has returned, and else 0. */
struct own_frames stacks_own_frames(const ucontext_t *here, bool is_exiting, uint64_t main_frame);
/* Sets `is_stack` and `in_use`. Waits some milliseconds for threads that are still spinning. */
void stacks_mark(struct address_space *space, const struct own_frames *own);
