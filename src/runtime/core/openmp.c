#include "runtime/core/openmp.h"

#include "runtime/core/feature.h"

extern int omp_get_level(void) __attribute__((weak));
extern int omp_get_ancestor_thread_num(int level) __attribute__((weak));

struct openmp_enclosing openmp_enclosing;

void openmp_move_worker(struct thread *thread) {
    const struct node *enclosing = ACQUIRE(openmp_enclosing.node);
    const bool is_enclosed = enclosing && enclosing->depth > 0;
    struct node *base = is_enclosed ? map_get_pointer(&thread->bases, enclosing->index) : thread->root;
    if (!base) {
        base = arena_alloc(&thread->storage, sizeof *base);
        if (!base || !map_put_pointer(&thread->bases, enclosing->index, base))
            return;
        node_clear(base); /* its index stays 0, the root's */
    }
    PUBLISH(base->enclosing, enclosing);
    PUBLISH(thread->position, &base->inside);
}

/* A thread that the program made itself is number 0 of every team it is in. */
static bool is_worker(void) {
    for (int level = omp_get_level(); level > 0; level--)
        if (omp_get_ancestor_thread_num(level) > 0)
            return true;
    return false;
}

static void choose_role(struct thread *thread) {
    if (omp_in_parallel && omp_get_level && omp_get_ancestor_thread_num)
        thread->role = thread->is_initial ? OPENMP_INITIAL : is_worker() ? OPENMP_WORKER : OPENMP_NONE;
}

static void forget_enclosing(void) {
    openmp_enclosing.node = NULL;
}

const struct feature openmp_feature = {.thread_start = choose_role, .after_fork = forget_enclosing};
