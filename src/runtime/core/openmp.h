/* Places the regions of OpenMP workers under the frames that their leaders opened outside the parallel
 * region.
 *
 * The initial thread publishes its innermost frame outside all teams. Where teams may nest, every thread
 * also publishes its innermost frame at each level, in its post. What a worker reads of these, its enclosing
 * node, cannot change during its parallel region, so it does not depend on timing. A worker has a base node
 * for each enclosing node and post, which serves as its root for that parallel region. */
#pragma once

#include "runtime/core/thread.h"

/* A cache line of its own, which nobody writes while workers read it. NULL until the initial thread knows of
 * an OpenMP runtime. */
extern INTERNAL struct openmp_enclosing { _Alignas(64) const struct node *node; } openmp_enclosing;

struct base {
    struct node node; /* its index is 0, the root's */
    const struct post *post;
};

/* The base that a node of depth 1 stands on, or NULL. */
static inline const struct base *openmp_base_of(const struct thread *thread, const struct node *node) {
    return node->depth == 1 && node->parent != thread->root ? (const struct base *)node->parent : NULL;
}

/* For a thread that has no seat yet. */
struct post *openmp_post_of_caller(void);
/* Before a node is added for a start at `site`. Notices a runtime that was loaded later, and nesting. */
void openmp_review(struct thread *thread, const void *site);
/* For a new node of the thread. */
uint32_t openmp_manner(const struct thread *thread, const struct node *node);

/* These two are for each frame with MANNER_LEADING. */
ALWAYS_INLINE void openmp_note_start(const struct thread *thread, const struct node *node) {
    if (!thread->openmp.in_parallel())
        PUBLISH(openmp_enclosing.node, node);
}

ALWAYS_INLINE void openmp_note_stop(const struct node *node) {
    if (node == openmp_enclosing.node)
        PUBLISH(openmp_enclosing.node, node->parent);
}

/* And these for each frame with MANNER_NESTING. */
void openmp_note_nested_start(const struct thread *thread, const struct node *node);
void openmp_note_nested_stop(const struct thread *thread, const struct node *node);

/* For a worker's base. If this is false it is the right one, unless the worker has a doubt. */
ALWAYS_INLINE bool openmp_is_outdated(const struct node *base) {
    return base->enclosing != LOAD(openmp_enclosing.node);
}

ALWAYS_INLINE bool openmp_has_new_number(const struct thread *thread) {
    return (uint32_t)thread->openmp.get_thread_num() != thread->post->number;
}

/* Settles any doubt. It may be true of the right base too. */
bool openmp_may_have_moved(const struct thread *thread, const struct node *base);
/* Puts a worker with nothing open on the right base, or on its root if that base is new and there is no room.
 */
void openmp_move_worker(struct thread *thread, bool has_room);

/* The initial thread, or else the first that made a call, or NULL. */
extern INTERNAL const struct thread *openmp_leader;

/* What a thread with no frame of its own works for, if `leader` leads it. Until the initial thread knows of
 * the runtime, it has opened no new node inside a parallel region. */
ALWAYS_INLINE const struct node *openmp_enclosing_of(const struct thread *leader) {
    const struct node *published = leader->is_initial ? ACQUIRE(openmp_enclosing.node) : NULL;
    return published ? published : stack_top(leader);
}

struct working_place {
    const struct thread *thread; /* whose node it is; NULL before any thread has made a call */
    const struct node *node;
    bool is_own;
};

/* The calling thread's innermost frame. For an OpenMP worker with nothing open, and for a thread that has
 * made no call, it is the leader's. Safe in a signal handler. */
ALWAYS_INLINE struct working_place openmp_working_place(void) {
    const struct thread *own = this_thread;
    if (LIKELY(own->root)) {
        const struct node *top = stack_top(own);
        if (LIKELY(own->role != OPENMP_WORKER) || top->depth > 0)
            return (struct working_place){own, top, true};
    }
    const struct thread *leader = ACQUIRE(openmp_leader);
    return (struct working_place){leader, leader ? openmp_enclosing_of(leader) : NULL, false};
}

/* True if the teams of several threads may have run side by side, so that a post had several holders. */
bool openmp_has_rival_teams(void);
