#include "runtime/features/pacing/throttle.h"

#include "runtime/core/settings.h"

enum { USUAL_CALLS = 100000, USUAL_MICROSECONDS = 10 };

static uint64_t least_calls;
static uint64_t most_ns_per_call;

bool throttle_start(uint64_t *first_call) {
    if (!setting_flag("TAU_THROTTLE", false))
        return false;
    least_calls = setting_number("TAU_THROTTLE_NUMCALLS", USUAL_CALLS, 0, INT64_MAX);
    most_ns_per_call = 1000 * setting_number("TAU_THROTTLE_PERCALL", USUAL_MICROSECONDS, 0, UINT32_MAX);
    *first_call = least_calls + 1;
    return true;
}

void throttle_review(struct node *node) {
    if (node->calls <= least_calls ||
        clock_to_ns(clock_rate_so_far(), node->ticks) / node->calls >= most_ns_per_call)
        return;
    STORE(node->flags, node->flags | NODE_THROTTLED);
    node->next_timed = UINT64_MAX;
    node_set_manner(node, MANNER_COUNTED, true);
}

bool throttle_describe(struct snapshot *snapshot) {
    struct profile *profile = snapshot->profile;
    uint64_t count = 0;
    for (uint32_t i = 0; most_ns_per_call > 0 && i < profile->nodes.count; i++) {
        const struct profile_node *node = &profile->nodes.items[i];
        if (!(node->flags & NODE_THROTTLED))
            continue;
        count++;
        profile->threads.items[profile_thread_of(profile, i)].counted_calls +=
            node->calls - MIN(node->calls, least_calls + 1);
    }
    return profile_add_note(profile,
                            "nodes throttled by TAU_THROTTLE: their later calls were counted, "
                            "with their time left in their callers",
                            count);
}
