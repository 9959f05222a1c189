#include "profile/run/run.h"

#include "base/message.h"
#include "base/pages.h"
#include "profile/run/constructs.h"
#include "profile/run/thread_filter.h"
#include "profile/source/store.h"

struct busiest {
    uint64_t thread_ns; /* of the thread that is being merged */
    uint64_t most_ns;
};

/* A node's progress through a rank with several threads. Stamps are counters, so nothing needs clearing. */
struct visit {
    uint32_t rank_stamp;
    uint32_t threads;
    uint32_t busiest_thread;
    uint64_t thread_stamp;
    uint64_t counted_stamp; /* the last thread that `threads` includes */
    struct busiest total;
    struct busiest children;
};

struct run_indexes {
    struct names names;
    index_vec first_node; /* by name: its index plus 1 */
    struct map nodes;
    struct map modules;
    struct map events;
    struct map violations;
    struct map notes;
    VEC(struct visit) visits;
    index_vec last_rank; /* by node: the count of ranks when it last ran */
    uint64_t thread_stamp;
    uint32_t thread; /* that is being merged */
    uint32_t first_rank;
    index_vec name_ids;
    index_vec node_ids;
    index_vec module_ids;
    figure_vec self_ns;
    struct thread_filter filter;
    bool lacked_threads;
};

static struct run_indexes *indexes_of(struct run *run) {
    if (!run->indexes)
        run->indexes = pages_map(sizeof *run->indexes);
    return run->indexes;
}

uint32_t run_intern(struct run *run, struct text text) {
    const struct name *name = names_intern(&indexes_of(run)->names, text);
    if (name->id == run->names.count) {
        VEC_PUSH(run->names, name);
        VEC_PUSH(run->indexes->first_node, 0);
    }
    return name->id;
}

void run_add_note(struct run *run, struct text text, uint64_t count) {
    const uint32_t name = run_intern(run, text);
    const uint32_t index = map_number(&run->indexes->notes, name, run->notes.count);
    if (index == run->notes.count)
        VEC_PUSH(run->notes, {name, 0});
    run->notes.items[index].count += count;
}

/* Most names have one node, so the first node of each stays out of the hash table. */
static uint32_t node_for(struct run *run, uint32_t parent, uint32_t name) {
    struct run_indexes *indexes = run->indexes;
    uint32_t *first = &indexes->first_node.items[name];
    if (*first > 0 && run->nodes.items[*first - 1].parent == parent)
        return *first - 1;
    uint32_t index = (uint32_t)run->nodes.count;
    if (*first == 0)
        *first = index + 1;
    else
        index = map_number(&indexes->nodes, map_key(parent, name), index);
    if (index == run->nodes.count) {
        VEC_PUSH(run->nodes, {parent, name, NONE, NONE, .shortest_ns = UNAVAILABLE});
        VEC_PUSH(indexes->last_rank, 0);
    }
    return index;
}

static struct visit *visit_of(struct run *run, uint32_t node) {
    struct run_indexes *indexes = run->indexes;
    if (node >= indexes->visits.count)
        VEC_RESIZE(indexes->visits, run->nodes.count);
    struct visit *visit = &indexes->visits.items[node];
    if (visit->rank_stamp != run->ranks)
        *visit = (struct visit){.rank_stamp = run->ranks};
    if (visit->thread_stamp != indexes->thread_stamp) {
        visit->thread_stamp = indexes->thread_stamp;
        visit->total.thread_ns = visit->children.thread_ns = 0;
    }
    return visit;
}

/* Gives the amount by which the busiest thread's time grew. */
static uint64_t add_to_thread(struct busiest *busiest, uint64_t ns) {
    const uint64_t before = busiest->most_ns;
    busiest->thread_ns += ns;
    busiest->most_ns = MAX(before, busiest->thread_ns);
    return busiest->most_ns - before;
}

/* busiest_self may wrap below zero; run_finish sees to that. */
static void add_children_time(struct run *run, uint32_t node, uint64_t ns) {
    run->nodes.items[node].time.busiest_self -= add_to_thread(&visit_of(run, node)->children, ns);
}

static void add_among_threads(struct run *run, uint32_t index, const struct profile_node *node,
                              uint64_t self_ns) {
    struct run_node *merged = &run->nodes.items[index];
    struct visit *visit = visit_of(run, index);
    if (visit->counted_stamp != visit->thread_stamp) {
        visit->counted_stamp = visit->thread_stamp;
        visit->threads++;
        merged->threads = MAX(merged->threads, visit->threads);
    }
    const uint64_t growth_ns = add_to_thread(&visit->total, node->total_ns);
    if (growth_ns > 0)
        visit->busiest_thread = run->indexes->thread;
    merged->time.busiest_total += growth_ns;
    merged->time.busiest_self += growth_ns;
    add_children_time(run, index, node->total_ns - MIN(self_ns, node->total_ns));
}

static void add_node(struct run *run, const struct merged_rank *rank, struct node_details details) {
    const uint32_t own = details.node;
    const struct profile_node *node = &rank->profile->nodes.items[own];
    const uint32_t index = rank->nodes[own];
    struct run_node *merged = &run->nodes.items[index];
    merged->flags |= node->flags;
    if (node->calls == 0 && node->total_ns == 0)
        return;
    merged->calls += node->calls;
    merged->time.total += node->total_ns;
    merged->time.self += rank->self_ns[own];
    merged->shortest_ns = MIN(merged->shortest_ns, details.shortest_ns);
    merged->longest_ns = MAX(merged->longest_ns, details.longest_ns);
    merged->ranks += run->indexes->last_rank.items[index] != run->ranks;
    run->indexes->last_rank.items[index] = run->ranks;
    if (rank->profile->threads.count > 1) {
        add_among_threads(run, index, node, rank->self_ns[own]);
        return;
    }
    merged->threads = MAX(merged->threads, 1);
    merged->time.busiest_total += node->total_ns;
    merged->time.busiest_self += rank->self_ns[own];
}

static void merge_thread(struct run *run, const struct merged_rank *rank,
                         const struct profile_thread *thread) {
    const struct profile *profile = rank->profile;
    uint32_t *ids = run->indexes->node_ids.items;
    run->indexes->thread_stamp++;
    run->indexes->thread = thread->number;
    ids[thread->root] = node_for(run, NONE, run_intern(run, text_of(ROOT_NAME)));
    if (thread->root == 0)
        add_node(run, rank, profile_details(profile, thread->root));
    const uint64_t lifetime_ns = profile->nodes.items[thread->root].total_ns;
    uint64_t outside_teams_ns = lifetime_ns - MIN(rank->self_ns[thread->root], lifetime_ns);
    uint64_t calls = 0;
    for (uint32_t i = thread->root + 1; i < thread->root + thread->node_count; i++) {
        const struct profile_node *node = &profile->nodes.items[i];
        const struct node_details details = profile_details(profile, i);
        ids[i] = node_for(run, ids[details.enclosing != NONE ? details.enclosing : node->parent],
                          rank->names[node->name]);
        add_node(run, rank, details);
        calls += node->calls;
        if (details.enclosing != NONE) {
            add_children_time(run, ids[details.enclosing], node->total_ns);
            outside_teams_ns -= MIN(outside_teams_ns, node->total_ns);
        }
    }
    if (thread->root != 0)
        add_children_time(run, RUN_ROOT, outside_teams_ns);
    const uint64_t counted = MIN(thread->counted_calls, calls);
    run->counted_calls += counted;
    run->overhead_ns += thread->overhead_ns +
                        (uint128)(calls - counted) * profile->process.pair_cost_ps / 1000 +
                        (uint128)counted * profile->process.count_cost_ps / 1000;
}

/* Takes what the node's sum has grown by as the time of this rank. */
static void note_extreme(struct run *run, uint32_t node, uint32_t rank, uint32_t thread) {
    struct node_extremes *extremes = &run->extremes.items[node];
    const uint64_t sum_ns = (uint64_t)time_outside_mpi(run, node), ns = sum_ns - extremes->seen_ns;
    if (sum_ns <= extremes->seen_ns)
        return;
    extremes->least_ns = extremes->most_ns == 0 ? ns : MIN(extremes->least_ns, ns);
    if (ns > extremes->most_ns)
        *extremes = (struct node_extremes){ns, extremes->least_ns, 0, rank, thread};
    extremes->seen_ns = sum_ns;
}

/* A large serial run is spared them, so those of a first rank with one thread are made when a second comes.
 */
static void catch_up_on_extremes(struct run *run) {
    if (run->ranks != 2 || run->extremes.count > 0)
        return;
    VEC_RESIZE(run->extremes, run->nodes.count);
    for (uint32_t node = 0; node < run->nodes.count; node++)
        note_extreme(run, node, run->indexes->first_rank, run->indexes->thread);
}

static void merge_extremes(struct run *run, const struct merged_rank *rank) {
    const struct profile *profile = rank->profile;
    const bool has_threads = profile->threads.count > 1;
    if (run->ranks == 1)
        run->indexes->first_rank = profile->process.rank;
    if (run->ranks == 1 && !has_threads)
        return;
    VEC_RESIZE(run->extremes, run->nodes.count);
    for (size_t i = 0; i < profile->nodes.count; i++) {
        const uint32_t node = rank->nodes[i];
        note_extreme(run, node, profile->process.rank,
                     has_threads ? visit_of(run, node)->busiest_thread : run->indexes->thread);
    }
}

static void merge_names(struct run *run, const struct profile *profile) {
    enum { AHEAD = 8 };
    names_reserve(&run->indexes->names, profile->names.count);
    for (uint32_t i = 0; i < profile->names.count; i++) {
        if (i + AHEAD < profile->names.count)
            names_prefetch(&run->indexes->names, profile_text(profile, i + AHEAD));
        run->indexes->name_ids.items[i] = run_intern(run, profile_text(profile, i));
    }
}

static void merge_modules(struct run *run, const struct merged_rank *rank) {
    for (size_t i = 0; i < rank->profile->modules.count; i++) {
        const struct module *own = &rank->profile->modules.items[i];
        const struct module module = {rank->names[own->path], merged_name(rank, own->build_id)};
        const uint32_t index =
            map_number(&run->indexes->modules, map_key(module.path, module.build_id), run->modules.count);
        if (index == run->modules.count)
            VEC_PUSH(run->modules, module);
        run->indexes->module_ids.items[i] = index;
    }
}

static void merge_events(struct run *run, const struct merged_rank *rank) {
    for (size_t i = 0; i < rank->profile->events.count; i++) {
        const struct event *event = &rank->profile->events.items[i];
        const uint32_t node = rank->nodes[event->node], name = rank->names[event->name];
        const uint32_t index = map_number(&run->indexes->events, map_key(node, name), run->events.count);
        if (index == run->events.count)
            VEC_PUSH(run->events, {.node = node, .name = name});
        run->events.items[index].flags |= event->flags;
        statistics_merge(&run->events.items[index].values, &event->values);
    }
}

static void merge_violations(struct run *run, const struct merged_rank *rank) {
    const uint32_t number = rank->profile->process.rank;
    for (size_t i = 0; i < rank->profile->violations.count; i++) {
        struct violation own = rank->profile->violations.items[i];
        own.name = merged_name(rank, own.name);
        own.other = merged_name(rank, own.other);
        own.node = rank->nodes[own.node];
        own.start = merged_place(rank, own.start);
        own.stop = merged_place(rank, own.stop);
        const uint64_t identity = hash_pair(hash_pair(map_key(own.name, own.other), own.kind),
                                            hash_pair(place_hash(own.start), place_hash(own.stop)));
        const uint32_t index = map_number(&run->indexes->violations, identity, run->violations.count);
        if (index == run->violations.count) {
            VEC_PUSH(run->violations, {own, number, number, 1});
            continue;
        }
        struct run_violation *known = &run->violations.items[index];
        known->violation.count += own.count;
        known->ranks += known->last_rank != number;
        known->last_rank = number;
    }
}

static void merge_process(struct run *run, const struct merged_rank *rank) {
    const struct profile *profile = rank->profile;
    run->threads = MAX(run->threads, (uint32_t)profile->threads.count);
    run->pair_cost_ps += profile->process.pair_cost_ps;
    run->count_cost_ps += profile->process.count_cost_ps;
    run->cpu_ns += profile->process.cpu_ns;
    run->process_flags |= profile->process.flags;
    if (profile->process.ending != ENDING_EXIT && run->abnormal_ranks++ == 0)
        run->abnormal = profile->process;
    for (size_t i = 0; run->ranks == 1 && i < profile->metadata.count; i++)
        VEC_PUSH(run->metadata, {rank->names[profile->metadata.items[i].name],
                                 rank->names[profile->metadata.items[i].value]});
    for (size_t i = 0; i < profile->notes.count; i++)
        run_add_note(run, profile_text(profile, profile->notes.items[i].text), profile->notes.items[i].count);
}

struct merged_rank run_merge(struct run *run, const struct profile *profile) {
    struct run_indexes *indexes = indexes_of(run);
    if (run->chosen_threads.count > 0)
        profile = filter_threads(&indexes->filter, profile, &run->chosen_threads);
    if (!profile) {
        indexes->lacked_threads = true;
        return (struct merged_rank){0};
    }
    run->ranks++;
    catch_up_on_extremes(run);
    VEC_RESIZE(indexes->name_ids, profile->names.count);
    VEC_RESIZE(indexes->node_ids, profile->nodes.count);
    VEC_RESIZE(indexes->module_ids, profile->modules.count);
    derive_self(profile, WALL_TIME, &indexes->self_ns);
    merge_names(run, profile);
    struct merged_rank rank = {profile,
                               profile->names.items,
                               indexes->name_ids.items,
                               indexes->node_ids.items,
                               indexes->module_ids.items,
                               indexes->self_ns.items};
    merge_modules(run, &rank);
    constructs_name(run, &rank, indexes->name_ids.items);
    for (size_t i = 0; i < profile->threads.count; i++)
        merge_thread(run, &rank, &profile->threads.items[i]);
    regions_extend(run);
    rank.waiting_ns = run_parallel_merge(run, &rank);
    merge_extremes(run, &rank);
    run_metrics_merge(run, &rank);
    merge_events(run, &rank);
    merge_violations(run, &rank);
    merge_process(run, &rank);
    run_memory_merge(run, &rank);
    run_heap_merge(run, &rank);
    run_code_merge(run, &rank);
    return rank;
}

void run_link_children(struct run *run) {
    struct run_node *nodes = run->nodes.items;
    for (size_t i = 0; i < run->nodes.count; i++)
        nodes[i].first_child = NONE;
    for (uint32_t i = (uint32_t)run->nodes.count; i-- > RUN_ROOT + 1;) {
        nodes[i].next_sibling = nodes[nodes[i].parent].first_child;
        nodes[nodes[i].parent].first_child = i;
    }
}

void run_finish(struct run *run) {
    run_metrics_finish(run);
    regions_finish(run);
    if (run->ranks == 0 && indexes_of(run)->lacked_threads)
        message("no rank has a thread that --thread asks for; threads are numbered from 0");
    for (uint32_t i = (uint32_t)run->nodes.count; i-- > 0;) {
        struct run_node *node = &run->nodes.items[i];
        if (node->time.busiest_self >> 127)
            node->time.busiest_self = 0;
        run->thread_ns += node->time.self;
        run->starts += i == RUN_ROOT ? 0 : node->calls;
    }
    run_link_children(run);
}

void run_free(struct run *run) {
    struct run_indexes *indexes = indexes_of(run);
    struct vec *const vecs[] = {
        &run->names.raw,         &run->nodes.raw,          &run->modules.raw,        &run->events.raw,
        &run->violations.raw,    &run->metadata.raw,       &run->notes.raw,          &indexes->visits.raw,
        &indexes->name_ids.raw,  &indexes->node_ids.raw,   &indexes->module_ids.raw, &indexes->self_ns.raw,
        &indexes->last_rank.raw, &indexes->first_node.raw, &run->metrics.raw,        &run->labels.raw,
        &run->extremes.raw,
    };
    for (size_t i = 0; i < COUNT_OF(vecs); i++)
        vec_free(vecs[i]);
    struct map *const maps[] = {&indexes->nodes, &indexes->modules, &indexes->events, &indexes->violations,
                                &indexes->notes};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    names_free(&indexes->names);
    thread_filter_free(&indexes->filter);
    pages_unmap(indexes, sizeof *indexes);
    columns_free(&run->columns);
    regions_free(&run->regions);
    run_memory_free(&run->memory);
    run_blocks_free(&run->announced);
    run_heap_free(&run->heap);
    run_code_free(&run->code);
    run_parallel_free(&run->parallel);
    if (run->store) {
        store_free(run->store);
        pages_unmap(run->store, sizeof *run->store);
    }
    *run = (struct run){0};
}

struct text run_metadata(const struct run *run, const char *name) {
    for (size_t i = 0; i < run->metadata.count; i++)
        if (text_is(run_text(run, run->metadata.items[i].name), name))
            return run_text(run, run->metadata.items[i].value);
    return text_of("");
}
