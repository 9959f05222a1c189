/* Regions named "name[number]". Each function is an entry point. */
#pragma once

#include "runtime/core/fast_path.h"

/* What the two below did not finish. */
int numbered_start_unguessed(struct text name, int32_t number, uint32_t kind, const void *site);
int numbered_start_slowly(struct text name, int64_t number, uint32_t kind, const void *site);
int numbered_stop_slowly(struct text name, int64_t number, const void *site);

/* A node is spelt by the name and the number as they were passed, so neither builds the whole name. */
ALWAYS_INLINE int numbered_start(struct text name, int64_t number, uint32_t kind, const void *site) {
    if (UNLIKELY(LOAD(runtime_gate) || !spelling_has_room(name, number)))
        return numbered_start_slowly(name, number, kind, site);
    struct thread *thread = this_thread;
    struct node *node = thread->position->guess;
    if (UNLIKELY(!spelling_is(&node->spelling, spelling_numbered(name, (int32_t)number), name.length)))
        return numbered_start_unguessed(name, (int32_t)number, kind, site);
    return fast_open(thread, node, kind, site);
}

ALWAYS_INLINE int numbered_stop(struct text name, int64_t number, const void *site) {
    struct thread *thread = this_thread;
    struct node *node = thread_open(thread);
    if (UNLIKELY(LOAD(runtime_gate) || !spelling_has_room(name, number) ||
                 !spelling_is(&node->spelling, spelling_numbered(name, (int32_t)number), name.length)))
        return numbered_stop_slowly(name, number, site);
    return fast_close(thread, node);
}

int numbered_create(uint32_t *handle, struct text name, int64_t number, const void *site);

/* Here the thread counts, from 0, for each name. The count rises when the outermost start is stopped. */
int numbered_start_next(struct text name, uint32_t kind, const void *site);
int numbered_stop_next(struct text name, const void *site);
