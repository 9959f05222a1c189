#include "profile/regroup.h"

#include "base/compiler.h"
#include "base/map.h"
#include "profile/derive.h"

struct group {
    uint32_t end;    /* of its nodes in `order` */
    bool has_root;   /* of the old threads */
    bool is_mixture; /* it has nodes from under another root than its own */
};

struct regrouping {
    const struct profile *old;
    const uint32_t *number_by_node;
    struct profile new; /* only nodes, details, threads and metric values */
    VEC(struct group) groups;
    index_vec order;
    index_vec new_index;
    VEC(struct node_details) details; /* of every new node */
    struct map by_place;              /* the nodes of the thread that is being made, if it is a mixture */
};

static bool is_root(const struct profile *profile, uint32_t node) {
    return profile->nodes.items[node].parent == NONE;
}

static bool is_in_order(const struct profile *profile, const uint32_t *number_by_node,
                        uint32_t thread_count) {
    for (uint32_t number = 0; number < profile->threads.count; number++) {
        const struct profile_thread *thread = &profile->threads.items[number];
        for (uint32_t i = thread->root; i < thread->root + thread->node_count; i++)
            if (number_by_node[i] != number)
                return false;
    }
    return profile->threads.count == thread_count;
}

/* A stable sort by thread, so parents stay before their children. */
static void order_nodes(struct regrouping *regrouping) {
    const struct profile *old = regrouping->old;
    struct group *groups = regrouping->groups.items;
    for (uint32_t i = 0; i < old->nodes.count; i++) {
        const uint32_t number = regrouping->number_by_node[i], parent = old->nodes.items[i].parent;
        struct group *group = &groups[number];
        group->end++;
        group->is_mixture |= parent == NONE ? group->has_root : regrouping->number_by_node[parent] != number;
        group->has_root |= parent == NONE;
        regrouping->new_index.items[i] = NONE;
    }
    for (uint32_t number = 0, start = 0; number < regrouping->groups.count; number++) {
        const uint32_t size = groups[number].end;
        groups[number].end = start;
        start += size;
    }
    for (uint32_t i = 0; i < old->nodes.count; i++)
        regrouping->order.items[groups[regrouping->number_by_node[i]].end++] = i;
}

/* Gives the new node for an old one that is no root, or NONE when memory has run out. */
static uint32_t place_node(struct regrouping *regrouping, uint32_t index, uint32_t root, bool is_mixture) {
    const struct profile_node *node = &regrouping->old->nodes.items[index];
    const uint32_t parent =
        is_root(regrouping->old, node->parent) ? root : regrouping->new_index.items[node->parent];
    uint32_t enclosing = profile_details(regrouping->old, index).enclosing;
    if (enclosing != NONE) /* a reader needs it in an earlier thread */
        enclosing =
            regrouping->new_index.items[enclosing] < root ? regrouping->new_index.items[enclosing] : NONE;
    const uint32_t next = (uint32_t)regrouping->new.nodes.count;
    const uint64_t place = hash_pair(map_key(enclosing == NONE ? parent : enclosing, node->name),
                                     node->flags & (NODE_PHASE | NODE_FOLDED | NODE_UNTIMED));
    const uint32_t found = is_mixture ? map_number(&regrouping->by_place, place, next) : next;
    const bool fits = found != next || (VEC_PUSH(regrouping->new.nodes, {parent, node->name, node->group}) &&
                                        VEC_PUSH(regrouping->details, {next, enclosing, UNAVAILABLE}));
    return fits ? found : NONE;
}

static bool move_node(struct regrouping *regrouping, uint32_t index, uint32_t root, bool is_mixture) {
    const struct profile *old = regrouping->old;
    const uint32_t moved = is_root(old, index) ? root : place_node(regrouping, index, root, is_mixture);
    if (moved == NONE)
        return false;
    regrouping->new_index.items[index] = moved;
    struct profile_node *node = &regrouping->new.nodes.items[moved];
    node->flags |= old->nodes.items[index].flags;
    node->calls = moved == root ? 1 : node->calls + old->nodes.items[index].calls;
    struct node_details *details = &regrouping->details.items[moved];
    const struct node_details own = profile_details(old, index);
    details->shortest_ns = MIN(details->shortest_ns, own.shortest_ns);
    details->longest_ns = MAX(details->longest_ns, own.longest_ns);
    return true;
}

static bool make_thread(struct regrouping *regrouping, uint32_t number) {
    const struct group *group = &regrouping->groups.items[number];
    const uint32_t root = (uint32_t)regrouping->new.nodes.count;
    bool fits =
        VEC_PUSH(regrouping->new.nodes, {NONE, regrouping->old->nodes.items[0].name, NONE, .calls = 1}) &&
        VEC_PUSH(regrouping->details, {root, NONE, UNAVAILABLE});
    for (uint32_t at = number > 0 ? group[-1].end : 0; fits && at < group->end; at++)
        fits = move_node(regrouping, regrouping->order.items[at], root, group->is_mixture);
    map_free(&regrouping->by_place);
    return fits &&
           VEC_PUSH(regrouping->new.threads, {number, root, (uint32_t)regrouping->new.nodes.count - root});
}

static uint64_t *total_of(struct profile *profile, uint32_t metric, uint32_t node) {
    return metric == WALL_TIME ? &profile->nodes.items[node].total_ns
                               : &profile->metric_values.items[metric * profile->nodes.count + node].total;
}

/* An outermost node takes its total along from the old root to the new one. */
static void move_totals(struct regrouping *regrouping, uint32_t metric) {
    const struct profile *old = regrouping->old;
    struct profile *new = &regrouping->new;
    const uint32_t *new_index = regrouping->new_index.items;
    for (uint32_t i = 0; i < old->nodes.count; i++) {
        const uint64_t total = node_total(old, metric, i);
        const uint32_t parent = old->nodes.items[i].parent;
        *total_of(new, metric, new_index[i]) += total;
        if (parent != NONE && is_root(old, parent)) {
            *total_of(new, metric, new_index[parent]) -= total;
            *total_of(new, metric, new->nodes.items[new_index[i]].parent) += total;
        }
    }
}

/* Threads that are joined may have been idle at the same time. */
static void limit_lifetimes(struct regrouping *regrouping, uint64_t elapsed_ns) {
    struct profile_node *nodes = regrouping->new.nodes.items;
    for (size_t number = 0; number < regrouping->new.threads.count; number++) {
        const struct profile_thread *thread = &regrouping->new.threads.items[number];
        uint64_t busy_ns = 0;
        for (uint32_t i = thread->root + 1; i < thread->root + thread->node_count; i++)
            busy_ns += nodes[i].parent == thread->root ? nodes[i].total_ns : 0;
        const bool is_program = number == 0 && !regrouping->groups.items[0].has_root;
        uint64_t *lifetime_ns = &nodes[thread->root].total_ns;
        *lifetime_ns = MAX(busy_ns, is_program ? elapsed_ns : MIN(*lifetime_ns, elapsed_ns));
    }
}

static void move_thread_figures(struct regrouping *regrouping) {
    for (size_t i = 0; i < regrouping->old->threads.count; i++) {
        const struct profile_thread *old = &regrouping->old->threads.items[i];
        struct profile_thread *new = &regrouping->new.threads.items[regrouping->number_by_node[old->root]];
        new->tid = new->tid ? new->tid : old->tid;
        new->overhead_ns += old->overhead_ns;
        new->counted_calls += old->counted_calls;
    }
}

static bool build(struct regrouping *regrouping, uint32_t thread_count, uint64_t elapsed_ns) {
    const struct profile *old = regrouping->old;
    struct profile *new = &regrouping->new;
    if (!VEC_RESIZE(regrouping->groups, thread_count) || !VEC_RESIZE(regrouping->order, old->nodes.count) ||
        !VEC_RESIZE(regrouping->new_index, old->nodes.count))
        return false;
    order_nodes(regrouping);
    for (uint32_t number = 0; number < thread_count; number++)
        if (!make_thread(regrouping, number))
            return false;
    if (!VEC_RESIZE(new->metric_values, old->metrics.count * new->nodes.count))
        return false;
    move_totals(regrouping, WALL_TIME);
    for (uint32_t metric = 0; metric < old->metrics.count; metric++)
        move_totals(regrouping, metric);
    limit_lifetimes(regrouping, elapsed_ns);
    move_thread_figures(regrouping);
    for (size_t i = 0; i < regrouping->details.count; i++)
        if (!profile_add_details(new, regrouping->details.items[i]))
            return false;
    return true;
}

static void swap(struct vec *a, struct vec *b) {
    const struct vec was_a = *a;
    *a = *b;
    *b = was_a;
}

static void take_over(struct profile *profile, struct regrouping *regrouping) {
    swap(&profile->details.raw, &regrouping->new.details.raw);
    const struct record_type *type;
    for (size_t i = 0; (type = record_type_at(i)); i++) {
        struct vec *records = profile_records(profile, type);
        if (record_type_is_tree(type))
            swap(records, profile_records(&regrouping->new, type));
        else
            for (size_t j = 0; j < records->count; j++)
                record_renumber(type, (char *)records->items + j * type->size, regrouping->new_index.items);
    }
}

bool profile_regroup(struct profile *profile, const uint32_t *number_by_node, uint32_t thread_count,
                     uint64_t elapsed_ns) {
    if (is_in_order(profile, number_by_node, thread_count))
        return true;
    struct regrouping regrouping = {profile, number_by_node};
    const bool fits = build(&regrouping, thread_count, elapsed_ns);
    if (fits)
        take_over(profile, &regrouping);
    profile_free(&regrouping.new);
    VEC_FREE(regrouping.groups);
    VEC_FREE(regrouping.order);
    VEC_FREE(regrouping.new_index);
    VEC_FREE(regrouping.details);
    return fits;
}
