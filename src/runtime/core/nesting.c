#include "runtime/core/nesting.h"

#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/stack.h"

static void report_stray_stop(struct thread *thread, uint32_t region, const void *site) {
    struct detected_violation detected = {
        .kind = VIOLATION_STRAY_STOP, .name = region, .other = NONE, .stop_site = site};
    NOTIFY_FEATURES(violation, (thread, &detected));
}

static bool was_started_twice(const struct node *node) {
    if (node_is_folded(node)) /* folded frames have lost their order, so judge by those below them */
        node = node->parent;
    return node->depth > 1 && node_key(node) == node_key(node->parent) && node->site != node->parent->site;
}

/* Closes `region` and every frame above it. Users' frames above a user's region are a violation. Automatic
 * timers above an automatic one were left by a jump. Frames of the other sort than `region` rightly cross it,
 * and carry on under their new parent. */
static void close_down_to(struct thread *thread, uint32_t region, const void *site, int64_t now) {
    const bool is_automatic = region_flags(region) & REGION_AUTOMATIC;
    struct detected_violation detected = {.kind = VIOLATION_OVERLAP, .name = region, .stop_site = site};
    VEC(struct carried_frame) spilled = {0};
    struct carried_frame carried[8];
    size_t carried_count = 0;
    for (const struct node *top; node_region(top = stack_top(thread)) != region;) {
        if (((top->flags & NODE_AUTOMATIC) != 0) != is_automatic) {
            struct carried_frame frame;
            now = stack_lift(thread, &frame, now);
            if (carried_count < COUNT_OF(carried))
                carried[carried_count++] = frame;
            else
                VEC_PUSH(spilled, frame);
            continue;
        }
        if (!is_automatic && detected.frames++ == 0) {
            detected.other = node_region(top);
            detected.flags = was_started_twice(top) ? VIOLATION_STARTED_TWICE : 0;
            detected.start_site = top->site;
            detected.node = top;
        }
        struct region_state *state = is_automatic ? NULL : thread_region(thread, node_region(top));
        if (state) {
            state->closed_early++;
            state->closed_at = now - thread->discounted;
        }
        now = stack_pop(thread, now);
    }
    now = stack_pop(thread, now);
    while (spilled.count > 0)
        now = stack_resume(thread, &spilled.items[--spilled.count], now);
    while (carried_count > 0)
        now = stack_resume(thread, &carried[--carried_count], now);
    VEC_FREE(spilled);
    if (detected.frames > 0)
        NOTIFY_FEATURES(violation, (thread, &detected));
}

void nesting_repair(struct thread *thread, uint32_t region, const void *site, int64_t now) {
    const struct node *open = stack_find(thread, region);
    struct region_state *state = thread_find_region(thread, region);
    if (state && state->closed_early > 0) {
        /* The stop is that of a frame closed early, unless the region was started again since. */
        if (!open || (!node_is_folded(open) && node_is_running(open) &&
                      open->started - thread->discounted < state->closed_at)) {
            state->closed_early--;
            return;
        }
    }
    if (open)
        close_down_to(thread, region, site, now);
    else if (!(region_flags(region) & REGION_AUTOMATIC))
        report_stray_stop(thread, region, site);
}
