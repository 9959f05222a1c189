#include "profile/run/thread_filter.h"

static uint32_t node_around(const struct profile *profile, uint32_t node) {
    const uint32_t enclosing = profile_details(profile, node).enclosing;
    return enclosing != NONE ? enclosing : profile->nodes.items[node].parent;
}

/* Gives the node of the newest thread that stands for `enclosing`. */
static uint32_t stand_in_for(struct thread_filter *filter, const struct profile *profile,
                             uint32_t enclosing) {
    struct profile *kept = &filter->kept;
    const uint32_t root = VEC_LAST(kept->threads).root;
    for (; profile->nodes.items[enclosing].parent != NONE && filter->stand_in.items[enclosing] <= root;
         enclosing = node_around(profile, enclosing))
        VEC_PUSH(filter->path, enclosing);
    uint32_t parent = MAX(filter->stand_in.items[enclosing], root);
    while (filter->path.count > 0) {
        enclosing = filter->path.items[--filter->path.count];
        const struct profile_node *node = &profile->nodes.items[enclosing];
        VEC_PUSH(kept->nodes, {parent, node->name, node->group,
                               node->flags & (NODE_PHASE | NODE_AUTOMATIC | NODE_OPENMP)});
        parent = filter->stand_in.items[enclosing] = (uint32_t)kept->nodes.count - 1;
    }
    return parent;
}

static bool is_stand_in(const struct profile_node *node) {
    return node->calls == 0 && node->parent != NONE;
}

/* Stand-ins take the time of their children. */
static void fill_stand_ins(struct profile *kept, const struct profile_thread *thread) {
    struct profile_node *nodes = kept->nodes.items;
    for (uint32_t i = thread->root + thread->node_count; --i > thread->root;) {
        struct profile_node *parent = &nodes[nodes[i].parent];
        if (is_stand_in(parent))
            parent->total_ns += nodes[i].total_ns;
    }
}

static void keep_thread(struct thread_filter *filter, const struct profile *profile,
                        const struct profile_thread *thread) {
    struct profile *kept = &filter->kept;
    uint32_t *new_index = filter->new_index.items;
    VEC_PUSH(kept->threads, *thread);
    struct profile_thread *copy = &VEC_LAST(kept->threads);
    copy->root = (uint32_t)kept->nodes.count;
    for (uint32_t i = thread->root; i < thread->root + thread->node_count; i++) {
        struct profile_node node = profile->nodes.items[i];
        struct node_details details = profile_details(profile, i);
        if (node.parent != NONE)
            node.parent = details.enclosing != NONE && new_index[details.enclosing] == NONE
                              ? stand_in_for(filter, profile, details.enclosing)
                              : new_index[node.parent];
        if (details.enclosing != NONE)
            details.enclosing = new_index[details.enclosing];
        details.node = new_index[i] = (uint32_t)kept->nodes.count;
        VEC_PUSH(kept->nodes, node);
        profile_add_details(kept, details);
        if (profile->stated_self_ns.count > 0) {
            VEC_RESIZE(kept->stated_self_ns, kept->nodes.count);
            VEC_LAST(kept->stated_self_ns) = profile->stated_self_ns.items[i];
        }
    }
    copy->node_count = (uint32_t)kept->nodes.count - copy->root;
    if (copy->node_count > thread->node_count)
        fill_stand_ins(kept, copy);
}

/* For a thread that is known by its samples alone. */
static void add_empty_thread(struct profile *kept, const struct profile *profile, uint32_t number) {
    VEC_PUSH(kept->threads, {number, (uint32_t)kept->nodes.count, 1});
    VEC_PUSH(kept->nodes, profile->nodes.items[0]);
    VEC_LAST(kept->nodes).total_ns = 0;
}

/* A sample may be under a node of the thread that its own thread works for. */
static void keep_samples(struct thread_filter *filter, const struct profile *profile,
                         const struct selection *threads) {
    struct profile *kept = &filter->kept;
    const bool has_tree = kept->threads.count > 0;
    for (size_t i = 0; i < profile->code.samples.count; i++) {
        struct sample sample = profile->code.samples.items[i];
        const uint32_t node = filter->new_index.items[sample.node];
        if (sample.thread < NONE ? !selection_has(threads, (uint32_t)sample.thread) : node == NONE)
            continue;
        if (kept->threads.count == 0)
            add_empty_thread(kept, profile, (uint32_t)sample.thread);
        sample.node = node != NONE ? node : stand_in_for(filter, profile, sample.node);
        VEC_PUSH(kept->code.samples, sample);
        if (!has_tree) /* all that is known of its lifetime */
            kept->nodes.items[0].total_ns += sample.cpu_ns;
    }
    if (kept->threads.count > 0)
        VEC_LAST(kept->threads).node_count = (uint32_t)kept->nodes.count - VEC_LAST(kept->threads).root;
    if (profile->stated_self_ns.count > 0)
        VEC_RESIZE(kept->stated_self_ns, kept->nodes.count);
}

static void keep_metric_values(struct thread_filter *filter, const struct profile *profile) {
    struct profile *kept = &filter->kept;
    VEC_RESIZE(kept->metric_values, profile->metrics.count * kept->nodes.count);
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++) {
        struct metric_value *column = kept->metric_values.items + metric * kept->nodes.count;
        for (size_t i = 0; i < profile->nodes.count; i++)
            if (filter->new_index.items[i] != NONE && !is_stand_in(&profile->nodes.items[i]))
                column[filter->new_index.items[i]].total = node_total(profile, metric, i);
        for (size_t i = kept->nodes.count; i-- > 0;) {
            const uint32_t parent = kept->nodes.items[i].parent;
            if (parent != NONE && is_stand_in(&kept->nodes.items[parent]))
                column[parent].total += column[i].total;
        }
    }
}

static void keep_records(struct thread_filter *filter, const struct profile *profile,
                         const struct record_type *type) {
    const struct vec *all = profile_records(profile, type);
    struct vec *kept = profile_records(&filter->kept, type);
    if (record_type_is_tree(type) || all == &profile->code.samples.raw)
        return;
    for (size_t i = 0; i < all->count; i++) {
        vec_push(kept, (const char *)all->items + i * type->size, type->size);
        if (!record_renumber(type, (char *)kept->items + (kept->count - 1) * type->size,
                             filter->new_index.items))
            kept->count--;
    }
}

const struct profile *filter_threads(struct thread_filter *filter, const struct profile *profile,
                                     const struct selection *threads) {
    struct profile *kept = &filter->kept;
    profile_clear(kept);
    kept->process = profile->process;
    for (size_t i = 0; i < profile->names.count; i++)
        VEC_PUSH(kept->names, profile->names.items[i]);
    filter->stand_in.count = 0;
    VEC_RESIZE(filter->stand_in, profile->nodes.count);
    VEC_RESIZE(filter->new_index, profile->nodes.count);
    for (size_t i = 0; i < profile->nodes.count; i++)
        filter->new_index.items[i] = NONE;
    for (size_t i = 0; i < profile->threads.count; i++)
        if (selection_has(threads, profile->threads.items[i].number))
            keep_thread(filter, profile, &profile->threads.items[i]);
    keep_samples(filter, profile, threads);
    keep_metric_values(filter, profile);
    const struct record_type *type;
    for (size_t i = 0; (type = record_type_at(i)); i++)
        keep_records(filter, profile, type);
    return kept->threads.count > 0 ? kept : NULL;
}

void thread_filter_free(struct thread_filter *filter) {
    profile_free(&filter->kept);
    VEC_FREE(filter->new_index);
    VEC_FREE(filter->stand_in);
    VEC_FREE(filter->path);
}
