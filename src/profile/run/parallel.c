#include "profile/run/run.h"

#include "base/pages.h"

/* A region gets its sums once it has this part of a rank's time, so a million steps cost no memory here. */
enum { SMALLEST_PART = 10000 };

/* The threads of one rank in one node of a parallel region. */
struct longest_times {
    uint32_t stamp;
    uint64_t total_ns, work_ns, mpi_ns;
    uint64_t added_ns; /* to the node's MPI time so far */
};

/* What the records of one node's calls cover. */
struct recorded {
    uint64_t calls, total_ns;
};

struct parallel_scratch {
    VEC(struct longest_times) longest; /* by the run's node */
    VEC(struct recorded) recorded;     /* by the profile's node */
    index_vec touched;
    VEC(struct tree_link) tree;
    index_vec outer;
    VEC(struct account) totals; /* beside `touched`, which then holds names */
    index_vec total_of;         /* by name; only valid if it leads to that name */
    uint32_t band_number;       /* of the last band */
};

static bool is_from_tau(const struct merged_rank *rank) {
    return rank->profile->process.flags & PROCESS_FROM_TAU;
}

static uint64_t sums_key(uint32_t name, bool is_series) {
    return map_key(name, is_series);
}

const struct parallel_sums *parallel_sums_of(const struct run_parallel *parallel, uint32_t name,
                                             bool is_series) {
    const uint64_t number = map_get(&parallel->sums_index, sums_key(name, is_series));
    return number > 0 && !map_get(&parallel->has_unknown_callees, sums_key(name, is_series))
               ? &parallel->sums.items[number - 1]
               : NULL;
}

static void add_to_sums(struct parallel_sums *sums, const struct account *account, uint32_t rank,
                        const struct accounts *accounts) {
    const uint32_t threads = accounts->threads;
    const double elapsed_ns = (double)account->elapsed_ns, mpi_ns = fmin((double)account->mpi_ns, elapsed_ns);
    const struct thread_times times = account_thread_times(account, threads);
    if (sums->ranks++ == 0 || elapsed_ns > sums->most_elapsed_ns) {
        sums->most_elapsed_ns = elapsed_ns;
        sums->longest_rank = rank;
    }
    sums->most_useful_ns = fmax(sums->most_useful_ns, elapsed_ns - mpi_ns);
    sums->thread_count += threads;
    if (accounts->has_finished) {
        sums->finisher_count += threads;
        sums->finisher_ns += elapsed_ns * threads;
    }
    sums->elapsed_ns += elapsed_ns;
    sums->mpi_ns += mpi_ns;
    sums->thread_mpi_ns += mpi_ns * threads;
    sums->threads.work_ns += times.work_ns;
    sums->threads.serial_ns += times.serial_ns;
    sums->threads.imbalance_ns += times.imbalance_ns;
    sums->threads.scheduling_ns += times.scheduling_ns;
}

/* Without whole paths, a node of TAU's may lack some of its callees, or have those of other calls. */
static void find_unknown_callees(struct run *run, const struct merged_rank *rank) {
    enum { LEAST_PART = 100, ROUNDING_NS = 1000 };
    const struct profile_thread *leader = run->parallel.accounts.leader;
    const struct profile_node *nodes = rank->profile->nodes.items;
    SCOPED_VEC figure_vec below_ns = {0};
    VEC_RESIZE(below_ns, leader->node_count);
    for (uint32_t i = leader->root + leader->node_count; --i > leader->root;) {
        const uint64_t ns = below_ns.items[i - leader->root] + rank->self_ns[i], total_ns = nodes[i].total_ns;
        below_ns.items[nodes[i].parent - leader->root] += ns;
        if (MAX(ns, total_ns) - MIN(ns, total_ns) <= total_ns / LEAST_PART + ROUNDING_NS)
            continue;
        const uint32_t name = run->nodes.items[rank->nodes[i]].name;
        map_put(&run->parallel.has_unknown_callees, sums_key(name, false), true);
        map_put(&run->parallel.has_unknown_callees,
                sums_key(run->regions.by_name.items[name].first_alike, true), true);
    }
}

/* Adds up the accounts of the leader's nodes by name, or by series. Recursion
 * counts once, and so does a member of a series inside another. */
static void total_by_name(struct run *run, const struct merged_rank *rank, bool by_series) {
    struct parallel_scratch *scratch = run->parallel.scratch;
    const struct accounts *accounts = &run->parallel.accounts;
    const struct region *regions = run->regions.by_name.items;
    const uint32_t root = accounts->leader->root, count = accounts->leader->node_count;
    scratch->tree.count = scratch->touched.count = scratch->totals.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t name = run->nodes.items[rank->nodes[root + i]].name;
        VEC_PUSH(scratch->tree, {i == 0 ? NONE : rank->profile->nodes.items[root + i].parent - root,
                                 by_series ? regions[name].first_alike : name});
    }
    derive_recursion(
        (struct tree_shape){scratch->tree.items, sizeof(struct tree_link), count, run->names.count},
        &scratch->outer);
    VEC_RESIZE(scratch->total_of, run->names.count);
    for (uint32_t i = 0; i < count; i++) {
        const struct node_role *role = &accounts->roles.items[root + i];
        const uint32_t name = scratch->tree.items[i].name;
        if (scratch->outer.items[i] != NONE || role->construct != NONE || role->is_in_mpi ||
            (by_series && regions[name].series == NONE))
            continue;
        uint32_t *index = &scratch->total_of.items[name];
        if (*index >= scratch->touched.count || scratch->touched.items[*index] != name) {
            *index = (uint32_t)scratch->touched.count;
            VEC_PUSH(scratch->touched, name);
            VEC_PUSH(scratch->totals, {0});
        }
        account_add(&scratch->totals.items[*index], &accounts->of.items[root + i]);
    }
}

static void merge_sums(struct run *run, const struct merged_rank *rank, bool by_series) {
    struct run_parallel *parallel = &run->parallel;
    const struct parallel_scratch *scratch = parallel->scratch;
    const uint64_t whole_ns = parallel->accounts.of.items[parallel->accounts.leader->root].elapsed_ns;
    total_by_name(run, rank, by_series);
    for (size_t i = 0; i < scratch->totals.count; i++) {
        const struct account *total = &scratch->totals.items[i];
        const uint64_t key = sums_key(scratch->touched.items[i], by_series);
        if (total->elapsed_ns < whole_ns / SMALLEST_PART && !map_get(&parallel->sums_index, key))
            continue;
        const uint32_t index = map_number(&parallel->sums_index, key, parallel->sums.count);
        if (index == parallel->sums.count)
            VEC_PUSH(parallel->sums, {0});
        add_to_sums(&parallel->sums.items[index], total, rank->profile->process.rank, &parallel->accounts);
    }
}

static struct rank_band *band_for(struct run_parallel *parallel, const struct process *process) {
    const uint32_t width = process->ranks / MOST_BANDS + (process->ranks % MOST_BANDS > 0);
    const uint32_t number = process->rank / MAX(width, 1);
    if (parallel->bands.count == 0 ||
        (number != parallel->scratch->band_number && parallel->bands.count < MOST_BANDS))
        VEC_PUSH(parallel->bands, {process->rank});
    parallel->scratch->band_number = number;
    VEC_LAST(parallel->bands).last_rank = process->rank;
    return &VEC_LAST(parallel->bands);
}

/* `likeness` is equal for the calls of a site that should take equally long. */
static uint32_t group_for(struct run_parallel *parallel, uint32_t name, struct place place,
                          uint32_t size_class, uint32_t likeness) {
    const uint32_t site =
        map_number(&parallel->site_index, hash_pair(name, place_hash(place)), parallel->sites.count);
    if (site == parallel->sites.count)
        VEC_PUSH(parallel->sites, {name, place});
    const uint32_t group =
        map_number(&parallel->group_index, map_key(site, likeness), parallel->groups.count);
    if (group == parallel->groups.count)
        VEC_PUSH(parallel->groups, {site, size_class, UINT64_MAX});
    return group;
}

static void merge_call(struct run *run, const struct merged_rank *rank, const struct mpi_call *own) {
    struct run_parallel *parallel = &run->parallel;
    const uint32_t node = rank->nodes[own->node];
    const uint32_t size_class = own->shortest_ns == UNAVAILABLE ? NONE : own->size_class;
    const uint32_t group = group_for(parallel, run->nodes.items[node].name, merged_place(rank, own->place),
                                     size_class, is_from_tau(rank) ? node : size_class);
    struct call_group *known = &parallel->groups.items[group];
    known->size_class = MAX(known->size_class, size_class);
    known->shortest_ns = MIN(known->shortest_ns, own->shortest_ns);
    struct call_site *site = &parallel->sites.items[known->site];
    if (site->stamp != parallel->ranks) {
        site->stamp = parallel->ranks;
        site->rank_ns = 0;
        VEC_PUSH(parallel->scratch->touched, known->site);
    }
    site->rank_ns += (double)own->total_ns;
    parallel->scratch->recorded.items[own->node].calls += own->calls;
    parallel->scratch->recorded.items[own->node].total_ns += own->total_ns;
    const uint32_t index = map_number(&parallel->call_index, map_key(node, group), parallel->calls.count);
    if (index == parallel->calls.count)
        VEC_PUSH(parallel->calls, {node, group});
    parallel->calls.items[index].calls += (double)own->calls;
    parallel->calls.items[index].total_ns += (double)own->total_ns;
    const double cost_ns = (double)own->total_ns * accounts_cost_of_call(&parallel->accounts, own->node);
    parallel->calls.items[index].cost_ns += cost_ns;
    parallel->calls.items[index].bytes_sent += own->bytes_sent;
    if (parallel->accounts.roles.items[own->node].kind == CALL_SETUP)
        return;
    const uint32_t in_band =
        map_number(&parallel->band_call_index, map_key((uint32_t)parallel->bands.count, group),
                   parallel->band_calls.count);
    if (in_band == parallel->band_calls.count)
        VEC_PUSH(parallel->band_calls, {(uint32_t)parallel->bands.count - 1, group});
    parallel->band_calls.items[in_band].calls += (double)own->calls;
    parallel->band_calls.items[in_band].total_ns += (double)own->total_ns;
    parallel->band_calls.items[in_band].cost_ns += cost_ns;
}

/* A call gets its record when it returns, so the one in which a rank hung may have none. */
static void merge_unrecorded_calls(struct run *run, const struct merged_rank *rank) {
    const struct node_role *roles = run->parallel.accounts.roles.items;
    for (uint32_t i = 0; i < rank->profile->nodes.count; i++) {
        const struct profile_node *node = &rank->profile->nodes.items[i];
        const struct recorded *recorded = &run->parallel.scratch->recorded.items[i];
        if (kind_is_call(roles[i].kind) && node->calls > recorded->calls &&
            node->total_ns > recorded->total_ns)
            merge_call(run, rank,
                       &(struct mpi_call){i, NO_PLACE, 0, node->calls - recorded->calls,
                                          node->total_ns - recorded->total_ns, UNAVAILABLE});
    }
}

static void merge_calls(struct run *run, const struct merged_rank *rank) {
    struct run_parallel *parallel = &run->parallel;
    const struct parallel_records *own = &rank->profile->parallel;
    index_vec *touched = &parallel->scratch->touched;
    touched->count = parallel->scratch->recorded.count = 0;
    VEC_RESIZE(parallel->scratch->recorded, rank->profile->nodes.count);
    for (size_t i = 0; i < own->calls.count; i++)
        if (kind_is_call(parallel->accounts.roles.items[own->calls.items[i].node].kind) &&
            own->calls.items[i].calls > 0)
            merge_call(run, rank, &own->calls.items[i]);
    merge_unrecorded_calls(run, rank);
    for (size_t i = 0; i < touched->count; i++) {
        struct call_site *site = &parallel->sites.items[touched->items[i]];
        if (site->ranks++ == 0 || site->rank_ns < site->least_ns) {
            site->least_ns = site->rank_ns;
            site->quickest_rank = rank->profile->process.rank;
        }
        if (site->rank_ns > site->most_ns) {
            site->most_ns = site->rank_ns;
            site->slowest_rank = rank->profile->process.rank;
        }
        site->total_ns += site->rank_ns;
    }
}

/* Inside a parallel region, a rank's time in a node is that of its longest thread. MPI has the part of that
 * in which no thread worked, as far as some thread was in MPI. */
static void add_mpi_time_in_team(struct run *run, const struct merged_rank *rank, uint32_t node) {
    struct run_parallel *parallel = &run->parallel;
    VEC_RESIZE(parallel->scratch->longest, run->nodes.count);
    struct longest_times *longest = &parallel->scratch->longest.items[rank->nodes[node]];
    if (longest->stamp != parallel->ranks)
        *longest = (struct longest_times){parallel->ranks};
    const uint64_t total_ns = rank->profile->nodes.items[node].total_ns;
    longest->total_ns = MAX(longest->total_ns, total_ns);
    longest->work_ns =
        MAX(longest->work_ns, total_ns - MIN(parallel->accounts.waiting_ns.items[node], total_ns));
    longest->mpi_ns = MAX(longest->mpi_ns, parallel->accounts.own_mpi_ns.items[node]);
    parallel->mpi_ns.items[rank->nodes[node]] -= longest->added_ns;
    longest->added_ns = MIN(longest->total_ns - longest->work_ns, longest->mpi_ns);
    parallel->mpi_ns.items[rank->nodes[node]] += longest->added_ns;
}

static void merge_mpi_times(struct run *run, const struct merged_rank *rank) {
    struct run_parallel *parallel = &run->parallel;
    const struct accounts *accounts = &parallel->accounts;
    VEC_RESIZE(parallel->mpi_ns, run->nodes.count);
    for (uint32_t i = 0; i < rank->profile->nodes.count; i++) {
        if (accounts->roles.items[i].construct != NONE)
            add_mpi_time_in_team(run, rank, i);
        else if (i - accounts->leader->root < accounts->leader->node_count)
            parallel->mpi_ns.items[rank->nodes[i]] += accounts->waiting_ns.items[i];
    }
}

const uint64_t *run_parallel_merge(struct run *run, const struct merged_rank *rank) {
    struct run_parallel *parallel = &run->parallel;
    const struct process *process = &rank->profile->process;
    if (rank->profile->parallel.regions.count == 0)
        return NULL;
    if (!parallel->scratch)
        parallel->scratch = pages_map(sizeof *parallel->scratch);
    parallel->ranks++;
    parallel->launched_ranks = MAX(parallel->launched_ranks, process->ranks);
    accounts_draw_up(&parallel->accounts, run, rank);
    const struct accounts *accounts = &parallel->accounts;
    parallel->thread_count += accounts->threads;
    add_to_sums(&band_for(parallel, process)->sums, &accounts->of.items[accounts->leader->root],
                process->rank, accounts);
    if (process->flags & PROCESS_OVERLAPS)
        find_unknown_callees(run, rank);
    merge_sums(run, rank, false);
    merge_sums(run, rank, true);
    merge_calls(run, rank);
    merge_mpi_times(run, rank);
    run_teams_merge(run, rank);
    return accounts->waiting_ns.items;
}

void run_parallel_free(struct run_parallel *parallel) {
    struct vec *const vecs[] = {&parallel->sums.raw,   &parallel->sites.raw, &parallel->groups.raw,
                                &parallel->calls.raw,  &parallel->bands.raw, &parallel->band_calls.raw,
                                &parallel->mpi_ns.raw, &parallel->hints.raw, &parallel->texts.raw};
    for (size_t i = 0; i < COUNT_OF(vecs); i++)
        vec_free(vecs[i]);
    struct map *const maps[] = {&parallel->construct_names,    &parallel->sums_index,
                                &parallel->site_index,         &parallel->group_index,
                                &parallel->call_index,         &parallel->band_call_index,
                                &parallel->has_unknown_callees};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    accounts_free(&parallel->accounts);
    run_teams_free(&parallel->teams);
    struct parallel_scratch *scratch = parallel->scratch;
    if (!scratch)
        return;
    VEC_FREE(scratch->longest);
    VEC_FREE(scratch->recorded);
    VEC_FREE(scratch->touched);
    VEC_FREE(scratch->tree);
    VEC_FREE(scratch->outer);
    VEC_FREE(scratch->total_of);
    VEC_FREE(scratch->totals);
    pages_unmap(scratch, sizeof *scratch);
}
