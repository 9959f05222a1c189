/* What a thread has measured of a region, in all its nodes. A read costs as much as the nodes that were
 * started since the last one, however large the tree is: it adds the closed ones to sums by region, and a
 * node leaves those when it is next started. Call these on the thread itself, between thread_enter and
 * thread_leave. */
#pragma once

#include "runtime/core/thread.h"

struct region_totals {
    uint64_t calls;
    uint64_t child_calls;
    int64_t ticks; /* a recursive call is not counted twice */
    int64_t self_ticks;
};

struct region_totals totals_read(struct thread *thread, uint32_t region);

void totals_withdraw(struct thread *thread, struct node *node);

/* Before each start of a node. */
static inline void totals_reopen(struct thread *thread, struct node *node) {
    if (node->manner & MANNER_SUMMED)
        totals_withdraw(thread, node);
}

/* The caller clears MANNER_SUMMED of all nodes. */
void totals_forget(struct thread *thread);
