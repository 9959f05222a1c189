/* Start, stop and create, inlined into each entry point of every binding.
 *
 * A start checks the guessed node, pushes it and reads the clock last. A stop checks the open node, reads the
 * clock and pops it. Every other case leaves by a tail call into timing.c, so none needs a stack frame.
 *
 * All give 0: to Fortran that means "take no alternate return". */
#pragma once

#include "runtime/core/timing.h"

/* Where the entry point returns to. The report turns it into a source line. */
#define CALL_SITE __builtin_return_address(0)

ALWAYS_INLINE int fast_start_name(struct text name, uint32_t kind, const void *site) {
    const uint32_t gate = LOAD(runtime_gate);
    if (gate_is_off(gate))
        return 0;
    if (UNLIKELY(gate))
        return timing_start_name(name, kind, site);
    struct thread *thread = this_thread;
    struct node *node = thread->position->guess;
    if (UNLIKELY(!spelling_is(&node->spelling, spelling_of(name), name.length)))
        return timing_start_unguessed_name(name, kind, site);
    return fast_open(thread, node, kind, site);
}

ALWAYS_INLINE int fast_stop_name(struct text name, const void *site) {
    const uint32_t gate = LOAD(runtime_gate);
    if (gate_is_off(gate))
        return 0;
    if (UNLIKELY(gate_is_shut_for_all(gate)))
        return timing_stop_name(name, site);
    struct thread *thread = this_thread;
    struct node *node = thread_open(thread);
    if (UNLIKELY(!spelling_is(&node->spelling, spelling_of(name), name.length)))
        return timing_stop_name(name, site);
    return fast_close(thread, node);
}

ALWAYS_INLINE bool is_handle_of(const struct node *node, const uint32_t *handle) {
    return LIKELY(handle) && LIKELY(node->handle.both == handle_read(handle).both);
}

ALWAYS_INLINE int fast_start_handle(const uint32_t *handle, uint32_t kind, const void *site) {
    const uint32_t gate = LOAD(runtime_gate);
    if (gate_is_off(gate))
        return 0;
    if (UNLIKELY(gate))
        return timing_start_handle(handle, kind, site);
    struct thread *thread = this_thread;
    struct node *node = thread->position->guess;
    if (UNLIKELY(!is_handle_of(node, handle)))
        return timing_start_unguessed_handle(handle, kind, site);
    return fast_open(thread, node, kind, site);
}

ALWAYS_INLINE int fast_stop_handle(const uint32_t *handle, const void *site) {
    const uint32_t gate = LOAD(runtime_gate);
    if (gate_is_off(gate))
        return 0;
    if (UNLIKELY(gate_is_shut_for_all(gate)))
        return timing_stop_handle(handle, site);
    struct thread *thread = this_thread;
    struct node *node = thread_open(thread);
    if (UNLIKELY(!is_handle_of(node, handle)))
        return timing_stop_handle(handle, site);
    return fast_close(thread, node);
}

/* Always overwrites the handle. */
ALWAYS_INLINE int fast_create(uint32_t *handle, struct text name, const void *site) {
    if (UNLIKELY(LOAD(runtime_gate) & GATE_OFF))
        return 0;
    struct create_guesses *guesses = &this_thread->create_guesses;
    const struct name *known = guesses->after[guesses->latest];
    if (UNLIKELY(!known || !handle || !name_is(known, name.start, name.length)))
        return timing_create_unguessed(handle, name, site);
    return fast_fill(guesses, handle, known);
}

/* Leaves a filled handle as it is. */
ALWAYS_INLINE int fast_create_once(uint32_t *handle, struct text name, const void *site) {
    if (LIKELY(handle && handle_is_filled(handle, HANDLE_REGION)) || (LOAD(runtime_gate) & GATE_OFF))
        return 0;
    return timing_create(handle, name, site);
}
