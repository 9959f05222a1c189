#include "runtime/core/totals.h"

/* Nodes from index `seen` on, and those in `unsummed`, are not in `by_region`. */
struct sums {
    VEC(struct region_totals) by_region;
    VEC(struct node *) unsummed; /* has room for every node seen, so that a start never needs memory */
    uint32_t seen;
};

static bool is_recursive(const struct node *node) {
    const uint32_t region = node_region(node);
    for (node = node->parent; node->depth > 0; node = node->parent)
        if (node_region(node) == region)
            return true;
    return false;
}

/* `sign` is 1 or -1. Either of the totals may be NULL. */
static void add_node(struct region_totals *own, struct region_totals *parent, const struct node *node,
                     int64_t now, int64_t sign) {
    const int64_t ticks = sign * (node_is_running(node) ? node->ticks + now : node->ticks);
    const uint64_t calls = (uint64_t)sign * node->calls;
    if (own) {
        own->calls += calls;
        own->self_ticks += ticks;
        own->ticks += is_recursive(node) ? 0 : ticks;
    }
    if (parent) {
        parent->child_calls += calls;
        parent->self_ticks -= ticks;
    }
}

static void add_to_sums(struct sums *sums, struct node *node, int64_t sign) {
    struct region_totals *all = sums->by_region.items;
    add_node(&all[node_region(node)], node->depth > 1 ? &all[node_region(node->parent)] : NULL, node, 0,
             sign);
    node_set_manner(node, MANNER_SUMMED, sign > 0);
}

static void add_to_region(struct region_totals *totals, uint32_t region, const struct node *node,
                          int64_t now) {
    add_node(node_region(node) == region ? totals : NULL, node_region(node->parent) == region ? totals : NULL,
             node, now, 1);
}

static bool may_still_change(const struct node *node) {
    return node_is_running(node) || (node_is_folded(node) && node->open_frames > 0);
}

static bool make_room(struct sums *sums, const struct tree *tree) {
    const size_t regions = shelf_count(&catalog_entries);
    return (regions <= sums->by_region.count || VEC_RESIZE(sums->by_region, regions)) &&
           VEC_RESERVE(sums->unsummed, tree->nodes.count);
}

static void sum_closed_nodes(struct sums *sums, const struct tree *tree) {
    for (; sums->seen < tree->nodes.count; sums->seen++)
        VEC_PUSH(sums->unsummed, tree_node(tree, sums->seen));
    size_t kept = 0;
    for (size_t i = 0; i < sums->unsummed.count; i++) {
        struct node *node = sums->unsummed.items[i];
        if (may_still_change(node))
            sums->unsummed.items[kept++] = node;
        else
            add_to_sums(sums, node, 1);
    }
    sums->unsummed.count = kept;
}

struct region_totals totals_read(struct thread *thread, uint32_t region) {
    const int64_t now = clock_ticks();
    if (!thread->sums && (thread->sums = arena_alloc(&thread->storage, sizeof *thread->sums)))
        thread->sums->seen = 1;
    struct sums *sums = thread->sums ? thread->sums : &(struct sums){.seen = 1};
    if (thread->sums && make_room(sums, &thread->tree))
        sum_closed_nodes(sums, &thread->tree);
    struct region_totals totals =
        region < sums->by_region.count ? sums->by_region.items[region] : (struct region_totals){0};
    for (size_t i = 0; i < sums->unsummed.count; i++)
        add_to_region(&totals, region, sums->unsummed.items[i], now);
    for (uint32_t i = sums->seen; i < thread->tree.nodes.count; i++) /* if memory has run out */
        add_to_region(&totals, region, tree_node(&thread->tree, i), now);
    return totals;
}

void totals_withdraw(struct thread *thread, struct node *node) {
    add_to_sums(thread->sums, node, -1);
    VEC_PUSH(thread->sums->unsummed, node);
}

void totals_forget(struct thread *thread) {
    if (!thread->sums)
        return;
    VEC_FREE(thread->sums->by_region);
    VEC_FREE(thread->sums->unsummed);
    thread->sums->seen = 1;
}
