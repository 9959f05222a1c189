/* Starts, stops and creates that the inline code of fast_path.h did not finish. Those that give an int are
 * entry points. A `kind` is KEY_TIMER or KEY_PHASE. */
#pragma once

#include "runtime/core/frame.h"

/* The guess was wrong, but the gate is open. */
int timing_start_unguessed_name(struct text name, uint32_t kind, const void *site);
int timing_start_unguessed_handle(const uint32_t *handle, uint32_t kind, const void *site);
int timing_create_unguessed(uint32_t *handle, struct text name, const void *site);

/* The node was found, and the gate is open, but its manner asks for more. */
int timing_open_in_manner(struct thread *thread, struct node *node, uint32_t kind, const void *site);
int timing_open_leading(struct thread *thread, struct node *node, const void *site);
int timing_open_bound(struct thread *thread, struct node *node, const void *site);
int timing_close_in_manner(struct thread *thread, struct node *node);

int timing_start_name(struct text name, uint32_t kind, const void *site);
int timing_stop_name(struct text name, const void *site);
int timing_start_handle(const uint32_t *handle, uint32_t kind, const void *site);
int timing_stop_handle(const uint32_t *handle, const void *site);

int timing_create(uint32_t *handle, struct text name, const void *site);
/* Takes the name whole, '>' and all. Always overwrites the handle. */
int timing_create_with(uint32_t *handle, struct text name, const struct region_traits *traits,
                       const void *site);

/* For callers between thread_enter and thread_leave. A start needs a defined region, and gives its node, or
 * NULL if it is not measured. `now` is the time of the stop, or 0 to read the clock. */
struct node *timing_start(struct thread *thread, uint32_t region, uint32_t kind, const void *site);
void timing_stop(struct thread *thread, uint32_t region, const void *site, int64_t now);

/* How a start can find its node again without entering the library. */
struct way_back {
    struct spelling lasting;
    uint64_t shortcut; /* see shortcuts.h */
};

/* As timing_start. */
void timing_start_spelt(struct thread *thread, uint32_t region, uint32_t kind, const void *site,
                        const struct way_back *way);

/* The last steps of a start, a stop and a create, whichever guess or lookup found the answer. */
ALWAYS_INLINE int fast_open(struct thread *thread, struct node *node, uint32_t kind, const void *site) {
    if (UNLIKELY(node->manner != kind)) {
        if (node->manner == (kind | MANNER_LEADING))
            return timing_open_leading(thread, node, site);
        if (node->manner == (kind | MANNER_BOUND))
            return timing_open_bound(thread, node, site);
        if (UNLIKELY(node->manner != (kind | MANNER_OUTERMOST) || openmp_is_outdated(node->parent)))
            return timing_open_in_manner(thread, node, kind, site);
    }
    frame_push(thread, node, site);
    frame_begin(node, clock_cycles());
    return 0;
}

ALWAYS_INLINE int fast_close(struct thread *thread, struct node *node) {
    if (UNLIKELY(node->manner >= MANNER_LEADING)) {
        if (UNLIKELY(node->manner >= MANNER_WATCHED))
            return timing_close_in_manner(thread, node);
        openmp_note_stop(node);
    }
    frame_end(node, clock_cycles());
    frame_pop(thread, node);
    return 0;
}

ALWAYS_INLINE int fast_fill(struct create_guesses *guesses, uint32_t *handle,
                            const struct name *declaration) {
    guesses->latest = declaration->id % COUNT_OF(guesses->after);
    handle_fill(handle, declaration->id, HANDLE_REGION);
    return 0;
}
