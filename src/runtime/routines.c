/* The hooks that -finstrument-functions calls. Like the other entry points, each checks one guess and has one
 * way out. A node's spelling holds its routine's address. */
#include "profile/profile.h"
#include "runtime/fast_path.h"
#include "runtime/routine_names.h"
#include "runtime/stack.h"
#include "runtime/throttle.h"

EXPORTED void __cyg_profile_func_enter(void *routine, void *caller);
EXPORTED void __cyg_profile_func_exit(void *routine, void *caller);

/* Return addresses can lie just past their routine. */
static uint32_t holder_of_call(const void *return_address) {
    return routine_holding((const char *)return_address - 1);
}

/* The routine on whose machine frame a start was made from: its caller, or the one it is inlined into. */
static uint32_t find_host(const struct thread *thread, const void *routine, const void *caller,
                          const void *site) {
    const uint32_t holder = holder_of_call(site);
    if (holder != routine_holding(routine))
        return holder;
    /* It may be inlined into itself. But no machine frame has the same site open twice. */
    const struct node *node = thread->current;
    for (; node->depth > 0 && (!(node->flags & NODE_AUTOMATIC) || holder_of_call(node->site) == holder);
         node = node->parent)
        if (node->site == site)
            return holder_of_call(caller);
    return node == thread->current ? holder_of_call(caller) : holder;
}

static bool runs_in(const struct node *node, uint32_t host) {
    if (holder_of_call(node->site) == host)
        return true;
    const void *routine;
    if (node->spelling->length != sizeof routine)
        return false;
    memcpy(&routine, node->spelling->text, sizeof routine);
    return routine_holding(routine) == host;
}

/* A longjmp calls no exit hook. It shows when a routine further down the stack calls the next one. */
static void close_abandoned_frames(struct thread *thread, uint32_t host) {
    size_t abandoned = 0;
    const struct node *node = thread->current;
    for (; node->depth > 0 && !((node->flags & NODE_AUTOMATIC) && runs_in(node, host)); node = node->parent)
        abandoned += (node->flags & NODE_AUTOMATIC) != 0;
    if (host == 0 || node->depth == 0)
        return;
    while (abandoned-- > 0) {
        const struct node *top = stack_ordinary_top(thread);
        while (top->depth > 0 && !(top->flags & NODE_AUTOMATIC))
            top = top->parent;
        if (top->depth > 0)
            timing_stop(thread, node_region(top), NULL, 0);
    }
}

static NEVER_INLINE void enter_slowly(const struct name *entry, const void *routine, const void *caller,
                                      const void *site) {
    entry = entry ? entry : routine_learn(routine, site);
    struct thread *thread = entry && entry->id != NONE ? thread_enter() : NULL;
    if (!thread)
        return;
    if (thread->current->depth > 0 &&
        !tree_find(&thread->tree, thread->current, key_of(entry->id, KEY_TIMER)))
        close_abandoned_frames(thread, find_host(thread, routine, caller, site));
    struct node *node = timing_start(thread, entry->id, KEY_TIMER, site);
    if (node)
        node->spelling = entry;
    thread_leave();
}

ALWAYS_INLINE bool is_hinted(const struct thread *thread, const struct node *node, const void *routine) {
    return routine_is(node->spelling, routine) && node->parent == thread->current;
}

/* Throttling is meant for these very calls, so it must not send them the slow way. */
static NEVER_INLINE void enter_unhinted(const void *routine, const void *caller, const void *site) {
    const uint32_t gate = LOAD(runtime_gate) & ~(uint32_t)GATE_THROTTLING;
    struct thread *thread = this_thread;
    struct node *node = *thread->hint;
    if (gate || !is_hinted(thread, node, routine)) {
        const struct name *entry = routine_find(routine);
        if ((gate & GATE_OFF) || (entry && entry->id == NONE))
            return;
        node =
            entry && !gate ? tree_find(&thread->tree, thread->current, key_of(entry->id, KEY_TIMER)) : NULL;
        if (!node) {
            enter_slowly(entry, routine, caller, site);
            return;
        }
        node->spelling = entry;
        *thread->hint = node;
    }
    if (thread->role == OPENMP_WORKER && openmp_must_move(thread)) {
        enter_slowly(node->spelling, routine, caller, site);
        return;
    }
    if (thread->role == OPENMP_INITIAL)
        openmp_note_start(thread, node);
    frame_push(thread, node, site);
    if (!(node->flags & NODE_THROTTLED))
        frame_begin(node, clock_cycles());
}

void __cyg_profile_func_enter(void *routine, void *caller) {
    struct thread *thread = this_thread;
    struct node *node = *thread->hint;
    if (UNLIKELY(LOAD(runtime_gate) || !is_hinted(thread, node, routine)))
        enter_unhinted(routine, caller, CALL_SITE);
    else
        fast_open(thread, node, CALL_SITE);
}

/* A routine that is not in the table was never started. */
static NEVER_INLINE void exit_slowly(const void *routine, const void *site) {
    const struct name *entry = routine_find(routine);
    struct thread *thread = entry && entry->id != NONE ? thread_enter() : NULL;
    if (!thread)
        return;
    timing_stop(thread, entry->id, site, 0);
    thread_leave();
}

static NEVER_INLINE void exit_while_throttling(struct thread *thread, struct node *node) {
    if (node->flags & NODE_THROTTLED) {
        frame_pop(thread, node);
        return;
    }
    fast_close(thread, node, clock_cycles());
    throttle_consider(node);
}

void __cyg_profile_func_exit(void *routine, void *caller) {
    const uint32_t gate = LOAD(runtime_gate);
    struct thread *thread = this_thread;
    struct node *node = thread->current;
    if (UNLIKELY((gate & ~(uint32_t)GATE_THROTTLING) || !routine_is(node->spelling, routine)))
        exit_slowly(routine, CALL_SITE);
    else if (UNLIKELY(gate))
        exit_while_throttling(thread, node);
    else
        fast_close(thread, node, clock_cycles());
}
