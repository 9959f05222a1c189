#include "runtime/core/timing.h"

#include "runtime/core/entry.h"
#include "runtime/core/groups.h"
#include "runtime/core/nesting.h"
#include "runtime/core/shortcuts.h"
#include "runtime/core/stack.h"

struct node *timing_start(struct thread *thread, uint32_t region, uint32_t kind, const void *site) {
    if (region_flags(region) & REGION_EXCLUDED)
        return NULL;
    if (!(LOAD(runtime_gate) & GATE_FILTERING) || groups_allow(region))
        return stack_push(thread, key_of(region, kind), site);
    struct region_state *state = thread_region(thread, region);
    if (state) {
        state->skipped++;
        state->skipped_under = stack_top(thread);
    }
    return NULL;
}

void timing_stop(struct thread *thread, uint32_t region, const void *site, int64_t now) {
    if (region_flags(region) & REGION_EXCLUDED)
        return;
    const struct node *top = stack_top(thread);
    const bool is_top = node_region(top) == region;
    struct region_state *state = thread_find_region(thread, region);
    if (state && state->skipped > 0 && (!is_top || state->skipped_under == top)) {
        state->skipped--;
        return;
    }
    if (now == 0 && !(is_top && (top->manner & MANNER_COUNTED) && !node_is_running(top)))
        now = clock_ticks();
    if (is_top || thread->folding.unchecked > 0)
        stack_pop(thread, now);
    else
        nesting_repair(thread, region, site, now);
}

void timing_start_spelt(struct thread *thread, uint32_t region, uint32_t kind, const void *site,
                        const struct way_back *way) {
    struct node *node = timing_start(thread, region, kind, site);
    if (!node || node_is_folded(node))
        return;
    spelling_set(&node->spelling, way->lasting);
    shortcut_remember(&thread->shortcuts, &thread->tree, way->shortcut, node);
}

NEVER_INLINE int timing_start_name(struct text name, uint32_t kind, const void *site) {
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    const struct name *copy = catalog_intern(name);
    const struct way_back way = {spelling_of(lasting_text(name, copy)), shortcut_number_of(name)};
    timing_start_spelt(thread, catalog_define(copy->id, &named_region_traits), kind, site, &way);
    return thread_leave();
}

NEVER_INLINE int timing_start_handle(const uint32_t *handle, uint32_t kind, const void *site) {
    struct thread *thread = thread_enter();
    if (!thread)
        return 0;
    const uint32_t region = handle_id(thread, handle, HANDLE_REGION, site);
    if (region != NONE)
        timing_start(thread, region, kind, site);
    return thread_leave();
}

int timing_start_unguessed_name(struct text name, uint32_t kind, const void *site) {
    struct thread *thread = this_thread;
    struct node *node = LIKELY(name.length <= MAX_NAME_LENGTH)
                            ? shortcut_follow(thread->shortcuts, thread->position, shortcut_number_of(name),
                                              spelling_of(name), name.length)
                            : NULL;
    return LIKELY(node) ? fast_open(thread, node, kind, site) : timing_start_name(name, kind, site);
}

int timing_start_unguessed_handle(const uint32_t *handle, uint32_t kind, const void *site) {
    struct thread *thread = this_thread;
    struct position *position = thread->position;
    const union handle_bits bits = handle ? handle_read(handle) : (union handle_bits){0};
    struct node *node = tree_find(&thread->tree, position->open, bits.words[0] | kind);
    if (UNLIKELY(!node || node->handle.both != bits.both))
        return timing_start_handle(handle, kind, site);
    position->guess = node;
    return fast_open(thread, node, kind, site);
}

/* The node has the right region, but may be of the other kind, or stand on an outdated base. */
static NEVER_INLINE int open_like(const struct node *like, uint32_t kind, const void *site) {
    struct thread *thread = thread_enter();
    if (!thread)
        return 0;
    struct node *node = stack_push(thread, key_of(node_region(like), kind), site);
    if (node && node != like)
        spelling_set(&node->spelling, like->spelling);
    return thread_leave();
}

ALWAYS_INLINE int begin_unless_counted(struct node *node) {
    if (LIKELY(!frame_is_counted(node)))
        frame_begin(node, clock_cycles());
    return 0;
}

/* These two are functions of their own, since they alone need a stack frame. */
static NEVER_INLINE int begin_leading(const struct thread *thread, struct node *node) {
    openmp_note_start(thread, node);
    return begin_unless_counted(node);
}

static NEVER_INLINE int open_nesting(struct thread *thread, struct node *node, uint32_t kind,
                                     const void *site) {
    if ((node->manner & MANNER_OUTERMOST) && openmp_may_have_moved(thread, node->parent))
        return open_like(node, kind, site);
    frame_push(thread, node, site);
    frame_tell_workers(thread, node);
    return begin_unless_counted(node);
}

int timing_open_leading(struct thread *thread, struct node *node, const void *site) {
    frame_push(thread, node, site);
    openmp_note_start(thread, node);
    frame_begin(node, clock_cycles());
    return 0;
}

int timing_open_bound(struct thread *thread, struct node *node, const void *site) {
    if (UNLIKELY(openmp_has_new_number(thread) || openmp_is_outdated(node->parent)))
        return open_like(node, node->manner & KEY_PHASE, site);
    frame_push(thread, node, site);
    return begin_unless_counted(node);
}

int timing_open_in_manner(struct thread *thread, struct node *node, uint32_t kind, const void *site) {
    const uint32_t manner = node->manner;
    if (UNLIKELY((manner & (KEY_PHASE | MANNER_SUMMED | MANNER_NESTING)) != kind))
        return (manner & (KEY_PHASE | MANNER_SUMMED)) == kind ? open_nesting(thread, node, kind, site)
                                                              : open_like(node, kind, site);
    if (manner & MANNER_OUTERMOST) {
        if ((manner & MANNER_BOUND) == MANNER_BOUND)
            return timing_open_bound(thread, node, site);
        if (UNLIKELY(openmp_is_outdated(node->parent)))
            return open_like(node, kind, site);
    }
    frame_push(thread, node, site);
    return manner & MANNER_LEADING ? begin_leading(thread, node) : begin_unless_counted(node);
}

static NEVER_INLINE int review(struct node *node, int64_t duration, int64_t now) {
    struct thread *thread = thread_enter();
    if (!thread)
        return 0;
    pacer.review(thread, node, duration, now);
    return thread_leave();
}

ALWAYS_INLINE int close_in_manner(struct thread *thread, struct node *node) {
    if (!node_is_running(node)) {
        frame_pop_in_manner(thread, node);
        return 0;
    }
    const int64_t now = clock_cycles(), duration = frame_end_paced(node, now);
    frame_pop_in_manner(thread, node);
    return UNLIKELY(pacer_is_due(node)) ? review(node, duration, now) : 0;
}

/* A function of its own, since it alone needs a stack frame. */
static NEVER_INLINE int close_nesting(struct thread *thread, struct node *node) {
    openmp_note_nested_stop(thread, node);
    return close_in_manner(thread, node);
}

int timing_close_in_manner(struct thread *thread, struct node *node) {
    return UNLIKELY(node->manner & MANNER_NESTING) ? close_nesting(thread, node)
                                                   : close_in_manner(thread, node);
}

/* The clock, before the work of finding the region. While the gate is shut it may not have been chosen yet.
 */
static int64_t time_of_stop(void) {
    return LOAD(runtime_gate) ? 0 : clock_cycles();
}

int timing_stop_name(struct text name, const void *site) {
    const int64_t now = time_of_stop();
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    timing_stop(thread, catalog_intern(name)->id, site, now);
    return thread_leave();
}

int timing_stop_handle(const uint32_t *handle, const void *site) {
    const int64_t now = time_of_stop();
    struct thread *thread = thread_enter();
    if (!thread)
        return 0;
    const uint32_t region = handle_id(thread, handle, HANDLE_REGION, site);
    if (region != NONE)
        timing_stop(thread, region, site, now);
    return thread_leave();
}

int timing_create_with(uint32_t *handle, struct text name, const struct region_traits *traits,
                       const void *site) {
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    if (!handle)
        report_bad_call(thread, VIOLATION_ZERO_HANDLE, site);
    else if (traits)
        handle_fill(handle, catalog_define(catalog_intern(name)->id, traits), HANDLE_REGION);
    else
        handle_fill(handle, catalog_declare(name, &handle_region_traits), HANDLE_REGION);
    return thread_leave();
}

int timing_create(uint32_t *handle, struct text name, const void *site) {
    return timing_create_with(handle, name, NULL, site);
}

int timing_create_unguessed(uint32_t *handle, struct text name, const void *site) {
    struct thread *thread = this_thread;
    const struct name *known = LIKELY(name.length <= MAX_NAME_LENGTH)
                                   ? names_find(&catalog_declarations, name.start, name.length)
                                   : NULL;
    if (UNLIKELY(!known || !handle || !thread->root))
        return timing_create(handle, name, site);
    thread->create_guesses.after[thread->create_guesses.latest] = known;
    return fast_fill(&thread->create_guesses, handle, known);
}
