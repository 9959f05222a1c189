/* Without a stack of its own, no signal handler can run after a stack overflow. */
#include "base/pages.h"
#include "runtime/core/feature.h"
#include "runtime/process/signals.h"

#include <signal.h>

/* The host's handler runs on it too, and gfortran's unwinds and reads debug information there. */
enum { SIGNAL_STACK_SIZE = 512 << 10 };

static THREAD_LOCAL void *signal_stack;

static void add_stack(struct thread *thread) {
    stack_t current;
    if (!signals_are_watched() || sigaltstack(NULL, &current) != 0 || !(current.ss_flags & SS_DISABLE))
        return;
    signal_stack = pages_map(SIGNAL_STACK_SIZE);
    if (signal_stack)
        sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = SIGNAL_STACK_SIZE}, NULL);
}

static void remove_stack(struct thread *thread) {
    stack_t current;
    if (signal_stack && sigaltstack(NULL, &current) == 0 && current.ss_sp == signal_stack &&
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0)
        pages_unmap(signal_stack, SIGNAL_STACK_SIZE);
    signal_stack = NULL;
}

const struct feature signal_stack_feature = {.thread_start = add_stack, .thread_end = remove_stack};
