/* The last steps of an automatic timer's start and stop. Unlike those of core/timing.h they count a call
 * without leaving the entry point, since nearly all calls of tiny routines are only counted. */
#pragma once

#include "runtime/core/fast_path.h"

ALWAYS_INLINE int automatic_open(struct thread *thread, struct node *node, const void *site) {
    const uint32_t manner = node->manner | MANNER_WATCHED;
    if (LIKELY(manner == (MANNER_WATCHED | MANNER_COUNTED))) {
        frame_push(thread, node, site);
        if (LIKELY(node->calls < node->next_timed))
            return 0;
    } else if (LIKELY(manner == MANNER_WATCHED)) {
        frame_push(thread, node, site);
    } else {
        return timing_open_in_manner(thread, node, KEY_TIMER, site);
    }
    frame_begin(node, clock_cycles());
    return 0;
}

ALWAYS_INLINE int automatic_close(struct thread *thread, struct node *node) {
    const uint32_t manner = node->manner | MANNER_WATCHED;
    if (UNLIKELY(manner != (MANNER_WATCHED | MANNER_COUNTED) || node_is_running(node))) {
        if (UNLIKELY(manner != MANNER_WATCHED || pacer_has_turn(node)))
            return timing_close_in_manner(thread, node);
        frame_end(node, clock_cycles());
    }
    frame_pop(thread, node);
    return 0;
}

/* For a gate that is not 0. A tiny routine is spared a glimpse. */
ALWAYS_INLINE bool automatic_starts_slowly(uint32_t gate) {
    return gate_is_shut_for_all(gate) || !(this_thread->position->guess->manner & MANNER_COUNTED);
}
