#include "runtime/core/snapshot.h"

#include "base/pages.h"
#include "runtime/core/feature.h"
#include "runtime/core/frame.h"
#include "runtime/core/openmp.h"
#include "runtime/core/stack.h"

static int64_t ended_at;

/* The initial thread moves to the front, and the others keep their order. */
static uint32_t position_of(const struct snapshot *snapshot, uint32_t number) {
    return number == snapshot->first_thread ? 0 : number + (number < snapshot->first_thread);
}

static uint32_t number_at(const struct snapshot *snapshot, uint32_t position) {
    return position == 0 ? snapshot->first_thread : position - (position <= snapshot->first_thread);
}

const struct profile_thread *snapshot_thread(const struct snapshot *snapshot, const struct thread *thread) {
    if (thread->number >= snapshot->thread_count)
        return NULL;
    return &snapshot->profile->threads.items[position_of(snapshot, thread->number)];
}

uint32_t snapshot_node(const struct snapshot *snapshot, const struct thread *thread,
                       const struct node *node) {
    const struct profile_thread *copy = snapshot_thread(snapshot, thread);
    return copy && node->index < copy->node_count ? copy->root + node->index : NONE;
}

uint64_t snapshot_time_ns(const struct snapshot *snapshot, int64_t ticks) {
    return clock_to_ns(snapshot->rate, ticks - threads_at(0)->began);
}

static bool list_threads(struct snapshot *snapshot) {
    struct profile *profile = snapshot->profile;
    snapshot->thread_count = threads_count();
    if (!VEC_RESIZE(profile->threads, snapshot->thread_count))
        return false;
    for (uint32_t i = snapshot->thread_count; i-- > 0;)
        if (threads_at(i)->is_initial)
            snapshot->first_thread = i;
    for (uint32_t i = 0; i < snapshot->thread_count; i++) {
        const struct thread *thread = threads_at(i);
        profile->threads.items[position_of(snapshot, i)] = (struct profile_thread){
            .number = position_of(snapshot, i),
            .node_count = shelf_count(&thread->tree.nodes),
            .tid = LOAD(thread->tid),
            .overhead_ns = clock_to_ns(snapshot->rate, LOAD(thread->overhead_ticks)),
            .counted_calls = LOAD(thread->counted_calls),
        };
    }
    uint32_t node_count = 0;
    for (uint32_t i = 0; i < snapshot->thread_count; i++) {
        profile->threads.items[i].root = node_count;
        node_count += profile->threads.items[i].node_count;
    }
    return VEC_RESIZE(profile->nodes, node_count);
}

/* Comes after the nodes were counted, so that it has the name of each. */
static bool list_names(struct snapshot *snapshot) {
    snapshot->name_count = shelf_count(&catalog_entries);
    if (!VEC_RESIZE(snapshot->profile->names, snapshot->name_count))
        return false;
    for (uint32_t id = 0; id < snapshot->name_count; id++)
        snapshot->profile->names.items[id] = catalog_name(id);
    return true;
}

static struct profile_node copy_node(const struct snapshot *snapshot, const struct node *node, uint32_t root,
                                     int64_t now) {
    const int64_t ticks = LOAD(node->ticks);
    struct profile_node copy = {
        .parent = NONE,
        .name = ROOT_ID,
        .group = NONE,
        .flags = LOAD(node->flags),
        .calls = LOAD(node->calls),
        .total_ns = clock_to_ns(snapshot->rate, ticks < 0 ? ticks + now : ticks),
    };
    if (node->depth == 0)
        return copy;
    copy.parent = root + node->parent->index;
    const struct region_attributes *attributes = region_attributes(node_region(node));
    const bool is_renamed = attributes->shown_as != 0 && snapshot_has_name(snapshot, attributes->shown_as);
    copy.name = is_renamed ? attributes->shown_as : node_region(node);
    copy.group = snapshot_has_name(snapshot, attributes->group) ? attributes->group : NONE;
    if (node_is_folded(node) ? LOAD(node->open_frames) > 0 : ticks < 0)
        copy.flags |= NODE_OPEN;
    return copy;
}

bool snapshot_cover_children(struct profile *profile, uint32_t metric) {
    figure_vec children = {0};
    if (!VEC_RESIZE(children, profile->nodes.count))
        return false;
    for (size_t i = profile->nodes.count; i-- > 0;) {
        struct profile_node *node = &profile->nodes.items[i];
        uint64_t *total = metric == WALL_TIME
                              ? &node->total_ns
                              : &profile->metric_values.items[metric * profile->nodes.count + i].total;
        *total = MAX(*total, children.items[i]);
        if (node->parent != NONE)
            children.items[node->parent] += *total;
    }
    VEC_FREE(children);
    return true;
}

static void copy_tree(const struct snapshot *snapshot, const struct thread *thread) {
    const struct profile_thread *copy = snapshot_thread(snapshot, thread);
    struct profile_node *nodes = snapshot->profile->nodes.items;
    for (uint32_t i = 0; i < copy->node_count; i++)
        nodes[copy->root + i] = copy_node(snapshot, tree_node(&thread->tree, i), copy->root, snapshot->now);
    for (const struct node *node = stack_top(thread); node->depth > 0; node = node->parent)
        if ((LOAD(node->manner) & MANNER_COUNTED) && node->index < copy->node_count)
            nodes[copy->root + node->index].flags |= NODE_OPEN;
}

static const struct thread *owner_of(const struct node *node) {
    while (node->depth > 0)
        node = node->parent;
    return node->owner;
}

static struct node_details copy_details(const struct snapshot *snapshot, const struct thread *thread,
                                        const struct node *node, uint32_t index) {
    const struct profile_node *copy = &snapshot->profile->nodes.items[index];
    struct node_details details = {index, NONE, UNAVAILABLE, 0};
    /* Its thread may have finished more calls since it was copied. None of those in the copy exceeds the
     * total. */
    const int64_t shortest = LOAD(node->shortest), longest = LOAD(node->longest);
    if (shortest != INT64_MAX && copy->calls > 0) {
        const uint64_t shortest_ns = clock_to_ns(snapshot->rate, shortest);
        const uint64_t longest_ns = clock_to_ns(snapshot->rate, longest);
        /* An estimate leaves out the time of reading the clock, which each timed call includes. */
        const uint64_t limit_ns =
            copy->flags & NODE_ESTIMATED ? copy->total_ns / copy->calls : copy->total_ns;
        details.shortest_ns = MIN(shortest_ns, limit_ns);
        details.longest_ns = MIN(longest_ns, copy->total_ns);
    }
    const struct base *base = openmp_base_of(thread, node);
    const struct node *enclosing = base ? ACQUIRE(base->node.enclosing) : NULL;
    if (enclosing && enclosing->depth > 0)
        details.enclosing = snapshot_node(snapshot, owner_of(enclosing), enclosing);
    return details;
}

/* Comes after the totals are final. */
static bool add_details(const struct snapshot *snapshot) {
    for (uint32_t position = 0; position < snapshot->thread_count; position++) {
        const struct thread *thread = threads_at(number_at(snapshot, position));
        const struct profile_thread *copy = &snapshot->profile->threads.items[position];
        for (uint32_t i = 0; i < copy->node_count; i++)
            if (!profile_add_details(
                    snapshot->profile,
                    copy_details(snapshot, thread, tree_node(&thread->tree, i), copy->root + i)))
                return false;
    }
    return true;
}

static bool note_folding(struct profile *profile) {
    uint64_t folded = 0, untimed = 0;
    for (size_t i = 0; i < profile->nodes.count; i++) {
        const struct profile_node *node = &profile->nodes.items[i];
        folded += node->flags & NODE_FOLDED ? node->calls : 0;
        untimed += node->flags & NODE_UNTIMED ? node->calls : 0;
    }
    return profile_add_note(profile,
                            "calls deeper than PHASE_MAX_DEPTH, folded into one level with their self "
                            "time only",
                            folded) &&
           profile_add_note(profile,
                            "calls that found no room in the tree (PHASE_MAX_NODES, or memory): counted "
                            "at the top level, with their time left in their callers",
                            untimed);
}

static bool add_feature(struct snapshot *snapshot, const struct feature *feature) {
    bool fits = !feature->snapshot || feature->snapshot(snapshot);
    for (size_t i = 0; fits && i < MAX_LOSSES && feature->losses[i]; i++)
        fits = profile_add_note(snapshot->profile, feature->losses[i]->note, LOAD(feature->losses[i]->count));
    return fits;
}

void snapshot_end_run(void) {
    STORE(ended_at, clock_ticks());
}

bool snapshot_take(struct snapshot *snapshot, struct profile *profile, enum ending ending, uint32_t signal) {
    *snapshot =
        (struct snapshot){.profile = profile, .now = LOAD(ended_at) != 0 ? LOAD(ended_at) : clock_ticks()};
    snapshot->rate = clock_calibrate();
    profile->process.written_ns = (uint64_t)clock_ns(CLOCK_REALTIME);
    profile->process.ending = ending;
    profile->process.signal = signal;
    if (!list_threads(snapshot) || !list_names(snapshot))
        return false;
    for (uint32_t i = 0; i < snapshot->thread_count; i++)
        copy_tree(snapshot, threads_at(i));
    if (!pacer.reconcile(snapshot) || !snapshot_cover_children(profile, WALL_TIME) ||
        !add_details(snapshot) || !note_folding(profile))
        return false;
    for (const struct feature *const *feature = features; *feature; feature++)
        if (!add_feature(snapshot, *feature))
            return false;
    return profile_add_note(profile, "requests for memory that the system refused", pages_failures());
}
