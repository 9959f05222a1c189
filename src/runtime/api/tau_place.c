/* Where the calling thread is: its numbers in the run, and its open regions. */
#include "phase_tau.h"

#include "runtime/api/tau_names.h"
#include "runtime/core/entry.h"
#include "runtime/core/stack.h"
#include "runtime/process/dumps.h"
#include "runtime/process/lifecycle.h"
#include "runtime/process/rank.h"

/* It takes a snapshot to number a thread. That number holds until there are more seats or posts. */
static THREAD_LOCAL struct {
    const struct thread *seat;
    uint64_t census;
    uint32_t number;
} known;

int Tau_get_node(void) {
    lifecycle_touch();
    return (int)LOAD(rank_identity()->rank);
}

int Tau_get_context(void) {
    lifecycle_touch();
    return (int)LOAD(rank_identity()->context);
}

static void note_number(const struct snapshot *snapshot, const void *context) {
    known.number = snapshot->numbers[known.seat->number];
}

int Tau_get_thread(void) {
    struct thread *thread = thread_enter();
    if (!thread)
        return (int)known.number;
    const uint64_t census = map_key(threads_count(), posts_count());
    if (thread->is_initial) {
        known.number = 0;
    } else if (known.seat != thread || known.census != census) {
        known.seat = thread;
        known.census = census;
        dumps_run(thread, note_number, NULL);
    }
    thread_leave();
    return (int)known.number;
}

/* The program's pointer is only compared, never followed. */
static const struct node *find_open(const struct thread *thread, const void *frame) {
    for (const struct node *node = stack_ordinary_top(thread); node->depth > 0; node = node->parent)
        if (node == frame)
            return node;
    return NULL;
}

void *phase_tau_innermost_frame(void) {
    const struct thread *thread = thread_enter();
    if (!thread)
        return NULL;
    struct node *node = stack_ordinary_top(thread);
    thread_leave();
    return node->depth > 0 ? node : NULL;
}

void *phase_tau_outer_frame(const void *frame) {
    const struct thread *thread = thread_enter();
    if (!thread)
        return NULL;
    const struct node *node = find_open(thread, frame);
    thread_leave();
    return node && node->depth > 1 ? node->parent : NULL;
}

const char *phase_tau_frame_name(const void *frame) {
    const struct thread *thread = thread_enter();
    if (!thread)
        return NULL;
    const struct node *node = find_open(thread, frame);
    const char *name = node ? tau_names_parts(tau_names_shown(node_region(node))).name : NULL;
    thread_leave();
    return name;
}
