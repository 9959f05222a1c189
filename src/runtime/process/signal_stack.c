/* Without a stack of its own, no signal handler can run after a stack overflow. */
#include "base/pages.h"
#include "runtime/core/feature.h"
#include "runtime/core/thread.h"
#include "runtime/process/signals.h"

#include <signal.h>

/* The host's handler runs on it too, and gfortran's unwinds and reads debug information there. */
enum { SIGNAL_STACK_SIZE = 512 << 10 };

/* It stays with the seat. NULL when memory has run out. */
static void **stack_of(struct thread *thread) {
    static const char key;
    return thread_block(thread, &key, sizeof(void *));
}

static void add_stack(struct thread *thread) {
    stack_t current;
    if (!signals_are_watched() || sigaltstack(NULL, &current) != 0 || !(current.ss_flags & SS_DISABLE))
        return;
    void **stack = stack_of(thread);
    if (stack && (*stack || (*stack = pages_map(SIGNAL_STACK_SIZE))))
        sigaltstack(&(stack_t){.ss_sp = *stack, .ss_size = SIGNAL_STACK_SIZE}, NULL);
}

/* A thread that ends inside a handler cannot let go of its stack, so the next one gets another. */
static void remove_stack(struct thread *thread) {
    stack_t current;
    void **stack = stack_of(thread);
    if (stack && *stack && sigaltstack(NULL, &current) == 0 && current.ss_sp == *stack &&
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) != 0)
        *stack = NULL;
}

const struct feature signal_stack_feature = {.thread_start = add_stack, .thread_end = remove_stack};
