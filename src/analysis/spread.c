#include "analysis/spread.h"

#include "base/pages.h"

/* What one thread or one rank spent in a region. */
struct part {
    uint32_t name;
    uint32_t thread;
    uint64_t calls;
    uint64_t ns;
    uint64_t work_ns;
};

struct parts {
    VEC(struct part) all;
    index_vec index_of; /* by name; only valid if it leads to a part of that name */
};

struct spread_scratch {
    VEC(struct tree_link) series_tree; /* of a rank, with each node named by its row */
    struct parts thread;
    struct parts rank;
    index_vec outer;
    index_vec depth;      /* by the run's node */
    index_vec counted_as; /* by the run's node: itself, or its ancestor at the depth limit */
};

static struct part *part_for(struct parts *parts, uint32_t name, uint32_t thread) {
    uint32_t *index = &parts->index_of.items[name];
    if (*index >= parts->all.count || parts->all.items[*index].name != name) {
        *index = (uint32_t)parts->all.count;
        VEC_PUSH(parts->all, {name, thread});
    }
    return &parts->all.items[*index];
}

static void add_parts(spread_rows *rows, const struct parts *parts, uint32_t rank) {
    for (size_t i = 0; i < parts->all.count; i++) {
        const struct part *part = &parts->all.items[i];
        struct spread_row *row = &rows->items[part->name];
        if (row->ns.count == 0 || (double)part->ns > row->ns.max) {
            row->slowest_rank = rank;
            row->slowest_thread = part->thread;
        }
        row->calls += part->calls;
        row->most_work_ns = MAX(row->most_work_ns, part->work_ns);
        statistics_add(&row->ns, (double)part->ns);
    }
}

static void extend_depths(struct spread *spread, const struct run *run) {
    struct spread_scratch *scratch = spread->scratch;
    for (uint32_t node = (uint32_t)scratch->depth.count; node < run->nodes.count; node++) {
        const uint32_t parent = run->nodes.items[node].parent;
        const uint32_t depth = parent == NONE ? 0 : scratch->depth.items[parent] + 1;
        VEC_PUSH(scratch->depth, depth);
        VEC_PUSH(scratch->counted_as, depth > spread->depth ? scratch->counted_as.items[parent] : node);
    }
}

static uint32_t row_of(const struct spread *spread, const struct run *run, uint32_t node) {
    const uint32_t name = run->nodes.items[node].name;
    return spread->of_series ? run->regions.by_name.items[name].first_alike : name;
}

/* A member inside another counts once, like recursion. */
static void find_recursion(struct spread *spread, const struct run *run, const struct merged_rank *rank) {
    struct spread_scratch *scratch = spread->scratch;
    const struct profile *profile = rank->profile;
    scratch->series_tree.count = 0;
    for (size_t i = 0; spread->of_series && i < profile->nodes.count; i++)
        VEC_PUSH(scratch->series_tree, {profile->nodes.items[i].parent, row_of(spread, run, rank->nodes[i])});
    derive_recursion(spread->of_series
                         ? (struct tree_shape){scratch->series_tree.items, sizeof(struct tree_link),
                                               profile->nodes.count, run->names.count}
                         : TREE_SHAPE(*profile),
                     &scratch->outer);
}

static bool is_left_out(const struct spread *spread, const struct run *run, uint32_t node) {
    return spread->of_work && (run->nodes.items[node].flags & (NODE_MPI | NODE_OPENMP)) &&
           region_is_waiting(&run->regions, run->nodes.items[node].name);
}

static uint64_t work_in(const struct merged_rank *rank, uint32_t own) {
    const uint64_t total_ns = rank->profile->nodes.items[own].total_ns;
    return total_ns - (rank->waiting_ns ? MIN(rank->waiting_ns[own], total_ns) : 0);
}

/* A node with no calls only carries others, unless it continues a frame that began under another parent. */
static bool has_run(const struct merged_rank *rank, uint32_t own) {
    const struct profile_node *node = &rank->profile->nodes.items[own];
    return node->calls > 0 || (node->parent == NONE ? node->total_ns : rank->self_ns[own]) > 0;
}

static void sum_thread(struct spread *spread, const struct run *run, const struct merged_rank *rank,
                       const struct profile_thread *thread, struct parts *parts) {
    const struct spread_scratch *scratch = spread->scratch;
    parts->all.count = 0;
    /* Only the first thread's root is the program. */
    for (uint32_t i = thread->root + (thread->root > 0); i < thread->root + thread->node_count; i++) {
        const struct profile_node *node = &rank->profile->nodes.items[i];
        const uint32_t counted_as = scratch->counted_as.items[rank->nodes[i]];
        const bool is_cut = counted_as != rank->nodes[i];
        if (!has_run(rank, i))
            continue;
        if (is_cut && !spread->of_self_time)
            continue;
        struct part *part = part_for(parts, row_of(spread, run, counted_as), thread->number);
        part->calls += is_cut ? 0 : node->calls;
        if (spread->of_self_time) {
            part->ns += is_cut && is_left_out(spread, run, rank->nodes[i]) ? 0 : rank->self_ns[i];
        } else if (scratch->outer.items[i] == NONE) {
            const bool is_work = spread->of_work && !is_left_out(spread, run, rank->nodes[i]);
            part->ns += is_work ? work_in(rank, i) : node->total_ns;
            part->work_ns += work_in(rank, i);
        }
    }
    for (size_t i = 0; spread->see && i < parts->all.count; i++)
        spread->see(spread->context, rank->profile->process.rank, thread->number, parts->all.items[i].name,
                    parts->all.items[i].ns);
}

static void keep_busiest(struct parts *rank, const struct parts *thread) {
    for (size_t i = 0; i < thread->all.count; i++) {
        const struct part *own = &thread->all.items[i];
        struct part *busiest = part_for(rank, own->name, own->thread);
        busiest->calls += own->calls;
        busiest->work_ns = MAX(busiest->work_ns, own->work_ns);
        if (own->ns > busiest->ns) {
            busiest->ns = own->ns;
            busiest->thread = own->thread;
        }
    }
}

static void add_threads(struct spread *spread, const struct run *run, const struct merged_rank *rank) {
    struct spread_scratch *scratch = spread->scratch;
    const struct profile *profile = rank->profile;
    /* Until now every rank had one thread, so that the two spreads were the same. */
    if (spread->over_threads.count == 0)
        for (size_t i = 0; i < spread->over_ranks.count; i++)
            VEC_PUSH(spread->over_threads, spread->over_ranks.items[i]);
    VEC_RESIZE(spread->over_threads, run->names.count);
    VEC_RESIZE(scratch->thread.index_of, run->names.count);
    scratch->rank.all.count = 0;
    for (size_t i = 0; i < profile->threads.count; i++) {
        sum_thread(spread, run, rank, &profile->threads.items[i], &scratch->thread);
        add_parts(&spread->over_threads, &scratch->thread, profile->process.rank);
        keep_busiest(&scratch->rank, &scratch->thread);
    }
}

void spread_add_rank(struct spread *spread, const struct run *run, const struct merged_rank *rank) {
    const struct profile *profile = rank->profile;
    if (!spread->scratch)
        spread->scratch = pages_map(sizeof *spread->scratch);
    struct spread_scratch *scratch = spread->scratch;
    spread->threads += (uint32_t)profile->threads.count;
    extend_depths(spread, run);
    if (!spread->of_self_time)
        find_recursion(spread, run, rank);
    VEC_RESIZE(spread->over_ranks, run->names.count);
    VEC_RESIZE(scratch->rank.index_of, run->names.count);
    if (run->threads > 1)
        add_threads(spread, run, rank);
    else
        sum_thread(spread, run, rank, &profile->threads.items[0], &scratch->rank);
    add_parts(&spread->over_ranks, &scratch->rank, profile->process.rank);
}

void spread_free(struct spread *spread) {
    struct spread_scratch *scratch = spread->scratch;
    VEC_FREE(spread->over_ranks);
    VEC_FREE(spread->over_threads);
    if (!scratch)
        return;
    VEC_FREE(scratch->series_tree);
    VEC_FREE(scratch->thread.all);
    VEC_FREE(scratch->thread.index_of);
    VEC_FREE(scratch->rank.all);
    VEC_FREE(scratch->rank.index_of);
    VEC_FREE(scratch->outer);
    VEC_FREE(scratch->depth);
    VEC_FREE(scratch->counted_as);
    pages_unmap(scratch, sizeof *scratch);
    *spread = (struct spread){0};
}

void spreads_add_rank(struct spreads *spreads, const struct run *run, const struct merged_rank *rank) {
    spreads->series.of_series = true;
    spreads->series.of_self_time = spreads->names.of_self_time;
    spreads->series.of_work = spreads->names.of_work;
    spreads->series.depth = spreads->names.depth;
    spread_add_rank(&spreads->names, run, rank);
    spread_add_rank(&spreads->series, run, rank);
}

void spreads_free(struct spreads *spreads) {
    spread_free(&spreads->names);
    spread_free(&spreads->series);
}

struct spread_row spread_over_all(const struct spread_row *row, uint32_t population) {
    struct spread_row all = *row;
    if (row->ns.count > 0 && row->ns.count < population)
        statistics_merge(&all.ns, &(struct statistics){.count = population - row->ns.count});
    return all;
}

double spread_lost_ns(const struct spread_row *row) {
    return row->ns.max - statistics_mean(&row->ns);
}
