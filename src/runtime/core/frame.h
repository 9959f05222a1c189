/* The few stores that open and close a frame, shared by the fast path and every slower one. */
#pragma once

#include "profile/profile.h"
#include "runtime/core/openmp.h"

ALWAYS_INLINE void frame_push(struct thread *thread, struct node *node, const void *site) {
    QUICK_ADD(node->calls, 1);
    STORE(node->site, site);
    PUBLISH(thread->position, &node->inside);
}

ALWAYS_INLINE void frame_begin(struct node *node, int64_t now) {
    STORE(node->started, now);
    QUICK_SUBTRACT(node->ticks, now);
}

/* Gives the call's duration. */
ALWAYS_INLINE int64_t frame_end(struct node *node, int64_t now) {
    QUICK_ADD(node->ticks, now);
    const int64_t duration = now - node->started;
    if (UNLIKELY(duration < node->shortest))
        STORE(node->shortest, duration);
    if (UNLIKELY(duration > node->longest))
        STORE(node->longest, duration);
    return duration;
}

ALWAYS_INLINE void frame_pop(struct thread *thread, struct node *node) {
    PUBLISH(thread->position, &node->after);
}

/* For a frame that is being opened. */
ALWAYS_INLINE void frame_tell_workers(const struct thread *thread, const struct node *node) {
    if ((node->manner & MANNER_BOUND) == MANNER_LEADING)
        openmp_note_start(thread, node);
    if (UNLIKELY(node->manner & MANNER_NESTING))
        openmp_note_nested_start(thread, node);
}

ALWAYS_INLINE void frame_pop_in_manner(struct thread *thread, struct node *node) {
    frame_pop(thread, node);
    if (node->manner & MANNER_LEADING)
        openmp_note_stop(node);
}

struct snapshot;

/* The pacer decides which calls are only counted. A start hook sets it. */
extern INTERNAL struct pacer {
    /* Called between thread_enter and thread_leave, after a timed call has ended: for each such call of a
     * node with MANNER_COUNTED, and else once in PACER_INTERVAL calls. It may set that bit and `next_timed`.
     */
    void (*review)(struct thread *thread, struct node *node, int64_t duration, int64_t now);
    /* Called when a snapshot has copied the nodes, to fit estimated times to measured ones. False when memory
     * has run out. */
    bool (*reconcile)(struct snapshot *snapshot);
    uint64_t reviewed_call; /* the number of a call that gets a review */
    bool watches_automatic;
    bool watches_all;
} pacer;

enum { PACER_INTERVAL = 1024 };

/* For a new node. */
static inline uint32_t pacer_manner(const struct node *node) {
    const bool is_watched = pacer.watches_all || (pacer.watches_automatic && (node->flags & NODE_AUTOMATIC));
    return is_watched ? MANNER_WATCHED : 0;
}

ALWAYS_INLINE bool pacer_has_turn(const struct node *node) {
    return (node->calls - pacer.reviewed_call) % PACER_INTERVAL == 0;
}

ALWAYS_INLINE bool pacer_is_due(const struct node *node) {
    return (node->manner & MANNER_COUNTED) || ((node->manner & MANNER_WATCHED) && pacer_has_turn(node));
}

/* For a frame that has just been pushed. */
ALWAYS_INLINE bool frame_is_counted(const struct node *node) {
    return (node->manner & MANNER_COUNTED) && node->calls < node->next_timed;
}

/* As frame_end, for a node that may have MANNER_COUNTED. Its next call is timed unless a review says
 * otherwise. */
ALWAYS_INLINE int64_t frame_end_paced(struct node *node, int64_t now) {
    const int64_t duration = frame_end(node, now);
    node->next_timed = 0;
    return duration;
}
