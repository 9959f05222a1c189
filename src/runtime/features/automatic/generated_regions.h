/* The regions of instrumented source: routines, loops and ranges of lines. No user placed their starts and
 * stops, so none of these is ever a violation. Each function is an entry point. */
#pragma once

#include "runtime/features/automatic/fast_path.h"

/* `style` is of enum region_style, and `path` is that of the source file. */
int generated_open(uint32_t style, struct text name, struct text path, const void *site);
int generated_close(uint32_t style, struct text name, const void *site);
int generated_start_unguessed(struct text name, struct text path, const void *site);
int generated_start_slowly(struct text name, struct text path, const void *site);

/* The names are constants, so each keeps its address. */
ALWAYS_INLINE uint64_t generated_shortcut(struct text name) {
    return (uintptr_t)name.start;
}

/* These two are for a plain timer. */
ALWAYS_INLINE int generated_start(struct text name, struct text path, const void *site) {
    const uint32_t gate = LOAD(runtime_gate);
    if (UNLIKELY(gate) && automatic_starts_slowly(gate))
        return gate & GATE_OFF ? 0 : generated_start_slowly(name, path, site);
    struct thread *thread = this_thread;
    struct node *node = thread->position->guess;
    if (UNLIKELY(node->spelling.text != name.start || node->spelling.extent != name.length))
        return generated_start_unguessed(name, path, site);
    return automatic_open(thread, node, site);
}

ALWAYS_INLINE int generated_stop(struct text name, const void *site) {
    const uint32_t gate = LOAD(runtime_gate);
    if (UNLIKELY(gate_is_shut_for_all(gate)))
        return gate & GATE_OFF ? 0 : generated_close(0, name, site);
    struct thread *thread = this_thread;
    struct node *node = thread_open(thread);
    if (UNLIKELY(!spelling_is(&node->spelling, spelling_of(name), name.length)))
        return generated_close(0, name, site);
    return automatic_close(thread, node);
}

/* Before a STOP: closes the innermost frames, down to the first that a user started. */
int generated_close_all(const void *site);
