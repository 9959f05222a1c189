/* The hooks that -finstrument-functions calls. A node is spelt by its routine's address, so a start tries the
 * guess, then a shortcut, and only then enters the library. */
#include "runtime/core/entry.h"
#include "runtime/core/shortcuts.h"
#include "runtime/core/stack.h"
#include "runtime/features/automatic/fast_path.h"
#include "runtime/features/automatic/routine_names.h"

EXPORTED void __cyg_profile_func_enter(void *routine, void *caller);
EXPORTED void __cyg_profile_func_exit(void *routine, void *caller);

ALWAYS_INLINE struct spelling spelling_of_routine(const void *routine) {
    return (struct spelling){routine, 0};
}

/* Return addresses can lie just past their routine. */
static uint32_t holder_of_call(const void *return_address) {
    return routine_holding((const char *)return_address - 1);
}

/* The routine that was running when this one started: its caller, or the one it is inlined into. */
static uint32_t find_running_routine(const struct thread *thread, const void *routine, const void *caller,
                                     const void *site) {
    const uint32_t holder = holder_of_call(site);
    if (holder != routine_holding(routine))
        return holder;
    /* It may be inlined into itself. But no machine frame has the same site open twice. */
    const struct node *node = thread_open(thread);
    for (; node->depth > 0 && (!(node->flags & NODE_AUTOMATIC) || holder_of_call(node->site) == holder);
         node = node->parent)
        if (node->site == site)
            return holder_of_call(caller);
    return node == thread_open(thread) ? holder_of_call(caller) : holder;
}

static bool runs_in(const struct node *node, uint32_t running) {
    return holder_of_call(node->site) == running ||
           (node->spelling.extent == 0 && routine_holding(node->spelling.text) == running);
}

/* A longjmp calls no exit hook. It shows when a routine further down the stack calls the next one. */
static void close_abandoned_frames(struct thread *thread, uint32_t running) {
    if (running == 0)
        return;
    size_t abandoned = 0;
    const struct node *node = thread_open(thread);
    for (; node->depth > 0 && !((node->flags & NODE_AUTOMATIC) && runs_in(node, running));
         node = node->parent)
        abandoned += (node->flags & NODE_AUTOMATIC) != 0;
    if (node->depth == 0)
        return;
    while (abandoned-- > 0) {
        const struct node *top = stack_ordinary_top(thread);
        while (top->depth > 0 && !(top->flags & NODE_AUTOMATIC))
            top = top->parent;
        if (top->depth > 0)
            timing_stop(thread, node_region(top), NULL, 0);
    }
}

static NEVER_INLINE void enter_slowly(const void *routine, const void *caller, const void *site) {
    const struct name *entry = routine_find(routine);
    entry = entry ? entry : routine_learn(routine, site);
    struct thread *thread = entry && entry->id != NONE ? thread_enter() : NULL;
    if (!thread)
        return;
    if (thread_open(thread)->depth > 0 &&
        !tree_find(&thread->tree, thread_open(thread), key_of(entry->id, KEY_TIMER)))
        close_abandoned_frames(thread, find_running_routine(thread, routine, caller, site));
    timing_start_spelt(thread, entry->id, KEY_TIMER, site,
                       &(struct way_back){spelling_of_routine(routine), (uintptr_t)routine});
    thread_leave();
}

static NEVER_INLINE void enter_unguessed(const void *routine, const void *caller, const void *site) {
    struct thread *thread = this_thread;
    struct node *node = shortcut_follow(thread->shortcuts, thread->position, (uintptr_t)routine,
                                        spelling_of_routine(routine), 0);
    if (LIKELY(node))
        automatic_open(thread, node, site);
    else
        enter_slowly(routine, caller, site);
}

void __cyg_profile_func_enter(void *routine, void *caller) {
    const uint32_t gate = LOAD(runtime_gate);
    if (UNLIKELY(gate) && automatic_starts_slowly(gate)) {
        if (!(gate & GATE_OFF))
            enter_slowly(routine, caller, CALL_SITE);
        return;
    }
    struct thread *thread = this_thread;
    struct node *node = thread->position->guess;
    if (LIKELY(node->spelling.text == routine))
        automatic_open(thread, node, CALL_SITE);
    else
        enter_unguessed(routine, caller, CALL_SITE);
}

static NEVER_INLINE void exit_slowly(const void *routine, const void *site) {
    const struct name *entry =
        routine_find(routine); /* a routine that is not in the table was never started */
    struct thread *thread = entry && entry->id != NONE ? thread_enter() : NULL;
    if (!thread)
        return;
    timing_stop(thread, entry->id, site, 0);
    thread_leave();
}

void __cyg_profile_func_exit(void *routine, void *caller) {
    const uint32_t gate = LOAD(runtime_gate);
    if (UNLIKELY(gate_is_shut_for_all(gate))) {
        if (!(gate & GATE_OFF))
            exit_slowly(routine, CALL_SITE);
        return;
    }
    struct thread *thread = this_thread;
    struct node *node = thread_open(thread);
    if (LIKELY(node->spelling.text == routine))
        automatic_close(thread, node);
    else
        exit_slowly(routine, CALL_SITE);
}
