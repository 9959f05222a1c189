#include "profile/estimates.h"

/* The time of a node's children. */
struct below {
    uint64_t measured; /* looking through estimated ones */
    uint64_t all;
    uint64_t slow; /* of the nearest measured ones whose calls are slow */
};

static void add_up(struct profile *profile, struct below *below, const uint64_t *quick_ns, uint64_t slow_ns) {
    for (size_t i = profile->nodes.count; i-- > 0;) {
        struct profile_node *node = &profile->nodes.items[i];
        const bool is_estimated = node->flags & NODE_ESTIMATED;
        const bool is_open_ended = is_estimated || (node->flags & NODE_THROTTLED);
        node->total_ns = MAX(node->total_ns, is_open_ended ? below[i].all : below[i].measured);
        if (is_estimated && below[i].slow > 0)
            node->total_ns = MAX(node->total_ns, quick_ns[i] + below[i].slow);
        if (node->parent == NONE)
            continue;
        const bool is_slow = !is_estimated && node->total_ns / MAX(node->calls, 1) >= slow_ns;
        below[node->parent].slow += is_slow ? node->total_ns : below[i].slow;
        below[node->parent].measured += is_estimated ? below[i].measured : node->total_ns;
        below[node->parent].all += node->total_ns;
    }
}

static void scale_down(struct profile *profile, const struct below *below) {
    for (size_t i = 0; i < profile->nodes.count; i++) {
        struct profile_node *node = &profile->nodes.items[i];
        if (!(node->flags & NODE_ESTIMATED))
            continue;
        const struct below *siblings = &below[node->parent];
        const uint64_t room = profile->nodes.items[node->parent].total_ns - siblings->measured;
        const uint64_t wanted = siblings->all - siblings->measured;
        if (wanted > room)
            node->total_ns =
                below[i].measured + (uint64_t)((uint128)(node->total_ns - below[i].measured) * room / wanted);
    }
}

bool estimates_fit(struct profile *profile, const uint64_t *quick_ns, uint64_t slow_ns) {
    SCOPED_VEC VEC(struct below) below = {0};
    if (!VEC_RESIZE(below, profile->nodes.count))
        return false;
    add_up(profile, below.items, quick_ns, slow_ns);
    scale_down(profile, below.items);
    return true;
}
