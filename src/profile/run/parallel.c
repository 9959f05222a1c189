#include "profile/run/run.h"

#include "base/pages.h"

/* A region gets its sums once it has this part of a rank's time, so a million steps cost no memory here. */
enum { SMALLEST_PART = 10000 };
enum { MOST_NUMBERED_THREADS = 1 << 16 };

/* What one rank's threads did in one construct. */
struct pending_team {
    uint32_t stamp;
    uint32_t threads;
    uint32_t thread; /* that is being added up */
    uint32_t busiest_thread;
    double thread_ns, most_ns, all_ns; /* of work */
    double thread_idle_ns, busiest_idle_ns;
};

struct parallel_scratch {
    VEC(struct pending_team) teams; /* beside the teams */
    index_vec touched;
    VEC(struct tree_link) tree;
    index_vec outer;
    VEC(struct account) totals; /* beside `touched`, which then holds names */
    index_vec total_of;         /* by name; only valid if it leads to that name */
    uint32_t band_number;       /* of the last band */
};

static uint64_t sums_key(uint32_t name, bool is_series) {
    return map_key(name, is_series);
}

const struct parallel_sums *parallel_sums_of(const struct run_parallel *parallel, uint32_t name,
                                             bool is_series) {
    const uint64_t number = map_get(&parallel->sums_index, sums_key(name, is_series));
    return number > 0 ? &parallel->sums.items[number - 1] : NULL;
}

const struct run_team *parallel_team_of(const struct run_parallel *parallel, uint32_t name) {
    const uint64_t number = map_get(&parallel->team_index, name);
    return number > 0 ? &parallel->teams.items[number - 1] : NULL;
}

static void add_to_sums(struct parallel_sums *sums, const struct account *account, uint32_t rank,
                        uint32_t threads) {
    const double elapsed_ns = (double)account->elapsed_ns, mpi_ns = fmin((double)account->mpi_ns, elapsed_ns);
    const struct thread_times times = account_thread_times(account, threads);
    if (sums->ranks++ == 0 || elapsed_ns - mpi_ns > sums->most_useful_ns) {
        sums->most_useful_ns = elapsed_ns - mpi_ns;
        sums->busiest_rank = rank;
    }
    sums->most_elapsed_ns = fmax(sums->most_elapsed_ns, elapsed_ns);
    sums->elapsed_ns += elapsed_ns;
    sums->mpi_ns += mpi_ns;
    sums->thread_mpi_ns += mpi_ns * threads;
    sums->threads.work_ns += times.work_ns;
    sums->threads.serial_ns += times.serial_ns;
    sums->threads.imbalance_ns += times.imbalance_ns;
    sums->threads.scheduling_ns += times.scheduling_ns;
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
        add_to_sums(&parallel->sums.items[index], total, rank->profile->process.rank,
                    parallel->accounts.threads);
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

static uint32_t group_for(struct run_parallel *parallel, uint32_t name, struct place place,
                          uint32_t size_class) {
    const uint32_t site =
        map_number(&parallel->site_index, hash_pair(name, place_hash(place)), parallel->sites.count);
    if (site == parallel->sites.count)
        VEC_PUSH(parallel->sites, {name, place});
    const uint32_t group =
        map_number(&parallel->group_index, map_key(site, size_class), parallel->groups.count);
    if (group == parallel->groups.count)
        VEC_PUSH(parallel->groups, {site, size_class, UINT64_MAX});
    return group;
}

static void merge_call(struct run *run, const struct merged_rank *rank, const struct mpi_call *own) {
    struct run_parallel *parallel = &run->parallel;
    const uint32_t node = rank->nodes[own->node];
    const uint32_t group =
        group_for(parallel, run->nodes.items[node].name, merged_place(rank, own->place), own->size_class);
    struct call_group *known = &parallel->groups.items[group];
    known->shortest_ns = MIN(known->shortest_ns, own->shortest_ns);
    struct call_site *site = &parallel->sites.items[known->site];
    if (site->stamp != parallel->ranks) {
        site->stamp = parallel->ranks;
        site->rank_ns = 0;
        VEC_PUSH(parallel->scratch->touched, known->site);
    }
    site->rank_ns += (double)own->total_ns;
    const uint32_t index = map_number(&parallel->call_index, map_key(node, group), parallel->calls.count);
    if (index == parallel->calls.count)
        VEC_PUSH(parallel->calls, {node, group});
    parallel->calls.items[index].calls += (double)own->calls;
    parallel->calls.items[index].total_ns += (double)own->total_ns;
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
}

static void merge_calls(struct run *run, const struct merged_rank *rank) {
    struct run_parallel *parallel = &run->parallel;
    const struct parallel_records *own = &rank->profile->parallel;
    index_vec *touched = &parallel->scratch->touched;
    touched->count = 0;
    for (size_t i = 0; i < own->calls.count; i++)
        if (kind_is_call(parallel->accounts.roles.items[own->calls.items[i].node].kind) &&
            own->calls.items[i].calls > 0)
            merge_call(run, rank, &own->calls.items[i]);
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

static void merge_mpi_times(struct run *run, const struct merged_rank *rank) {
    struct run_parallel *parallel = &run->parallel;
    const struct accounts *accounts = &parallel->accounts;
    const struct profile_thread *leader = accounts->leader;
    VEC_RESIZE(parallel->mpi_ns, run->nodes.count);
    for (uint32_t i = leader->root; i < leader->root + leader->node_count; i++)
        parallel->mpi_ns.items[rank->nodes[i]] += accounts->roles.items[i].construct == NONE
                                                      ? accounts->waiting_ns.items[i]
                                                      : accounts->of.items[i].mpi_ns;
}

/* Gives the index of the construct's team, whose pending figures are this rank's. */
static uint32_t team_for(struct run_parallel *parallel, uint32_t name) {
    struct parallel_scratch *scratch = parallel->scratch;
    const uint32_t index = map_number(&parallel->team_index, name, parallel->teams.count);
    if (index == parallel->teams.count) {
        VEC_PUSH(parallel->teams, {name});
        VEC_PUSH(scratch->teams, {0});
    }
    if (scratch->teams.items[index].stamp != parallel->ranks) {
        scratch->teams.items[index] = (struct pending_team){parallel->ranks, .thread = NONE};
        VEC_PUSH(scratch->touched, index);
    }
    return index;
}

static void add_work(struct pending_team *team, uint32_t thread, double ns, bool is_idle) {
    if (team->thread != thread) {
        team->thread = thread;
        team->thread_ns = team->thread_idle_ns = 0;
        team->threads++;
    }
    *(is_idle ? &team->thread_idle_ns : &team->thread_ns) += ns;
    team->all_ns += is_idle ? 0 : ns;
    if (team->thread_ns >= team->most_ns) {
        team->busiest_idle_ns = team->thread_idle_ns;
        team->most_ns = team->thread_ns;
        team->busiest_thread = thread;
    }
}

/* A thread that was left out of a team counts as waiting for its end. */
static void merge_thread(struct run *run, const struct merged_rank *rank, uint32_t position) {
    struct run_parallel *parallel = &run->parallel;
    const struct accounts *accounts = &parallel->accounts;
    const struct profile_thread *thread = &rank->profile->threads.items[position];
    struct run_thread own = {0};
    for (uint32_t i = thread->root; i < thread->root + thread->node_count; i++) {
        const struct node_role *role = &accounts->roles.items[i];
        if (role->construct == NONE)
            continue;
        const uint64_t idle_ns = accounts->leader_idle_ns.items[i];
        const double self_ns = (double)(rank->self_ns[i] - idle_ns);
        const uint32_t team = team_for(parallel, run->nodes.items[rank->nodes[role->construct]].name);
        const bool is_work = !role->is_in_mpi && !kind_is_idle(role->kind);
        add_work(&parallel->scratch->teams.items[team], thread->number, self_ns, kind_is_idle(role->kind));
        *(is_work                            ? &own.work_ns
          : role->is_in_mpi                  ? &own.mpi_ns
          : role->kind >= CONSTRUCT_CRITICAL ? &own.lock_ns
                                             : &own.barrier_ns) += self_ns;
        own.ranks = 1;
        if (role->construct == i)
            parallel->teams.items[team].arrived_ns +=
                (double)(rank->profile->nodes.items[i].total_ns - idle_ns);
    }
    if (own.ranks == 0 || thread->number >= MOST_NUMBERED_THREADS)
        return;
    VEC_RESIZE(parallel->threads, MAX(parallel->threads.count, thread->number + 1));
    struct run_thread *sum = &parallel->threads.items[thread->number];
    const double parallel_ns = (double)accounts->of.items[accounts->leader->root].parallel_ns;
    sum->ranks++;
    sum->work_ns += own.work_ns;
    sum->mpi_ns += own.mpi_ns;
    sum->barrier_ns += own.barrier_ns;
    sum->lock_ns += own.lock_ns;
    sum->end_ns += fmax(parallel_ns - own.work_ns - own.mpi_ns - own.barrier_ns - own.lock_ns, 0);
}

static void merge_teams(struct run *run, const struct merged_rank *rank) {
    struct run_parallel *parallel = &run->parallel;
    const struct profile *profile = rank->profile;
    index_vec *touched = &parallel->scratch->touched;
    touched->count = 0;
    for (uint32_t i = 0; i < profile->threads.count; i++)
        merge_thread(run, rank, i);
    for (size_t i = 0; i < profile->parallel.teams.count; i++) {
        const struct team *own = &profile->parallel.teams.items[i];
        if (parallel->accounts.roles.items[own->node].kind != CONSTRUCT_PARALLEL)
            continue;
        const uint32_t index = team_for(parallel, run->nodes.items[rank->nodes[own->node]].name);
        parallel->teams.items[index].instances += (double)profile->nodes.items[own->node].calls;
        parallel->teams.items[index].thread_ns += (double)own->thread_ns;
        parallel->teams.items[index].scheduling_ns += (double)own->scheduling_ns;
    }
    for (size_t i = 0; i < touched->count; i++) {
        struct run_team *team = &parallel->teams.items[touched->items[i]];
        const struct pending_team *pending = &parallel->scratch->teams.items[touched->items[i]];
        const double excess_ns = pending->most_ns - pending->all_ns / MAX(pending->threads, 1);
        team->threads = MAX(team->threads, pending->threads);
        team->excess_ns += excess_ns;
        team->waiting_ns += pending->busiest_idle_ns * pending->threads;
        if (excess_ns > team->most_excess_ns) {
            team->most_excess_ns = excess_ns;
            team->busiest_rank = profile->process.rank;
            team->busiest_thread = pending->busiest_thread;
        }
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
    accounts_draw_up(&parallel->accounts, run, rank);
    const struct accounts *accounts = &parallel->accounts;
    parallel->thread_count += accounts->threads;
    add_to_sums(&band_for(parallel, process)->sums, &accounts->of.items[accounts->leader->root],
                process->rank, accounts->threads);
    merge_sums(run, rank, false);
    merge_sums(run, rank, true);
    merge_calls(run, rank);
    merge_mpi_times(run, rank);
    merge_teams(run, rank);
    return accounts->waiting_ns.items;
}

void run_parallel_free(struct run_parallel *parallel) {
    struct vec *const vecs[] = {&parallel->sums.raw,  &parallel->sites.raw,   &parallel->groups.raw,
                                &parallel->calls.raw, &parallel->bands.raw,   &parallel->band_calls.raw,
                                &parallel->teams.raw, &parallel->threads.raw, &parallel->mpi_ns.raw,
                                &parallel->hints.raw, &parallel->texts.raw};
    for (size_t i = 0; i < COUNT_OF(vecs); i++)
        vec_free(vecs[i]);
    struct map *const maps[] = {&parallel->construct_names, &parallel->sums_index, &parallel->site_index,
                                &parallel->group_index,     &parallel->call_index, &parallel->band_call_index,
                                &parallel->team_index};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    accounts_free(&parallel->accounts);
    struct parallel_scratch *scratch = parallel->scratch;
    if (!scratch)
        return;
    VEC_FREE(scratch->teams);
    VEC_FREE(scratch->touched);
    VEC_FREE(scratch->tree);
    VEC_FREE(scratch->outer);
    VEC_FREE(scratch->total_of);
    VEC_FREE(scratch->totals);
    pages_unmap(scratch, sizeof *scratch);
}
