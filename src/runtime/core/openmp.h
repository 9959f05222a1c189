/* Places the regions of OpenMP workers under the frames that the initial thread opened outside the parallel
 * region.
 *
 * The initial thread publishes its innermost such frame, the enclosing node. That cannot change during a
 * parallel region, so what a worker reads does not depend on timing. A worker has a base node for each
 * enclosing node, which serves as its root for that parallel region. */
#pragma once

#include "runtime/core/thread.h"

/* Weak, so that they are NULL in a program without OpenMP. */
extern int omp_in_parallel(void) __attribute__((weak));

/* A cache line of its own, which nobody writes while workers read it. NULL before the first frame. */
extern INTERNAL struct openmp_enclosing { _Alignas(64) const struct node *node; } openmp_enclosing;

/* For a new node of the thread. */
static inline uint32_t openmp_manner(const struct thread *thread, const struct node *node) {
    if (thread->role == OPENMP_INITIAL)
        return MANNER_LEADING;
    return thread->role == OPENMP_WORKER && node->depth == 1 ? MANNER_OUTERMOST : 0;
}

/* These two are for each frame with MANNER_LEADING. */
ALWAYS_INLINE void openmp_note_start(const struct node *node) {
    if (!omp_in_parallel())
        PUBLISH(openmp_enclosing.node, node);
}

ALWAYS_INLINE void openmp_note_stop(const struct node *node) {
    if (node == openmp_enclosing.node)
        PUBLISH(openmp_enclosing.node, node->parent);
}

/* True if a worker's base node is that of an earlier parallel region. */
ALWAYS_INLINE bool openmp_is_outdated(const struct node *base) {
    return base->enclosing != LOAD(openmp_enclosing.node);
}

/* Puts a worker with nothing open on the right base node. */
void openmp_move_worker(struct thread *thread);
