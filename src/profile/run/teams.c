#include "profile/run/run.h"

enum { MOST_NUMBERED_THREADS = 1 << 16 };

/* Slow for any runtime, even one whose workers sleep between regions. */
static const double longest_fork_join_ns = 100000;

/* One thread at one construct. */
struct attendance {
    bool is_there;
    double lateness_ns; /* only the differences between threads mean something */
    double arrived_ns;  /* these two are for a parallel region */
    double lock_ns;
};

/* One rank at one construct. */
struct pending_wait {
    uint32_t stamp;
    uint32_t region;           /* the index of the parallel region that it is or lies in */
    struct attendance current; /* of the thread that is being added up */
    struct attendance latest;
    uint32_t latest_thread;
    uint32_t threads;
    double lateness_ns, least_lateness_ns, lock_ns;

    /* The others are for a parallel region. The first three are as in struct team. */
    double elapsed_ns, thread_ns, scheduling_ns, instances;
    double arrived_ns, most_arrived_ns;
    double inner_waiting_ns;
    double held_ns; /* the waiting at its end that is put down to MPI */
};

const struct run_wait *run_wait_of(const struct run_teams *teams, uint32_t name) {
    const uint64_t number = map_get(&teams->wait_index, name);
    return number > 0 ? &teams->waits.items[number - 1] : NULL;
}

/* Gives the index of the node's construct, whose pending figures are this rank's. */
static uint32_t wait_for(struct run *run, const struct merged_rank *rank, uint32_t node) {
    struct run_teams *teams = &run->parallel.teams;
    const uint32_t name = run->nodes.items[rank->nodes[node]].name;
    const uint32_t index = map_number(&teams->wait_index, name, teams->waits.count);
    if (index == teams->waits.count) {
        VEC_PUSH(teams->waits, {name});
        VEC_PUSH(teams->pending, {0});
    }
    if (teams->pending.items[index].stamp != run->parallel.ranks) {
        teams->pending.items[index] = (struct pending_wait){run->parallel.ranks, index};
        VEC_PUSH(teams->of_rank, index);
    }
    return index;
}

static struct attendance *attend(struct run_teams *teams, uint32_t index) {
    struct attendance *current = &teams->pending.items[index].current;
    if (!current->is_there)
        VEC_PUSH(teams->of_thread, index);
    current->is_there = true;
    return current;
}

/* A thread that others wait for because it is in MPI does not count as late. */
static void add_arrival(struct run *run, const struct merged_rank *rank, uint32_t node) {
    const struct accounts *accounts = &run->parallel.accounts;
    const struct node_role *role = &accounts->roles.items[node];
    const struct member_account *member = &accounts->members.items[role->member];
    const struct profile_node *nodes = rank->profile->nodes.items;
    const uint32_t first = accounts->teams.items[member->team].node, index = wait_for(run, rank, node);
    const double arrived_ns = (double)(nodes[node].total_ns - accounts->leader_idle_ns.items[node]);
    const double held_ns = rank->nodes[first] == rank->nodes[node]
                               ? member->held_part * fmax((double)nodes[first].total_ns - arrived_ns, 0)
                               : 0;
    struct attendance *current = attend(&run->parallel.teams, index);
    current->arrived_ns += arrived_ns;
    current->lateness_ns += arrived_ns + held_ns;
    run->parallel.teams.pending.items[index].held_ns += held_ns;
}

static void add_waiting(struct run *run, const struct merged_rank *rank, uint32_t node) {
    struct run_teams *teams = &run->parallel.teams;
    const struct accounts *accounts = &run->parallel.accounts;
    const struct node_role *role = &accounts->roles.items[node];
    const uint32_t region = wait_for(run, rank, role->construct), index = wait_for(run, rank, node);
    const double waiting_ns =
        (double)rank->self_ns[node] * (1 - accounts->members.items[role->member].held_part);
    teams->waits.items[index].waiting_ns += waiting_ns;
    teams->pending.items[index].region = region;
    teams->pending.items[region].inner_waiting_ns += (double)rank->self_ns[node];
    attend(teams, index)->lateness_ns -= waiting_ns;
    if (role->kind >= CONSTRUCT_CRITICAL)
        attend(teams, region)->lock_ns += waiting_ns;
}

static void compare_with_other_threads(struct run_teams *teams, uint32_t thread) {
    for (size_t i = 0; i < teams->of_thread.count; i++) {
        struct pending_wait *pending = &teams->pending.items[teams->of_thread.items[i]];
        struct attendance own = pending->current;
        own.lock_ns = teams->pending.items[pending->region].current.lock_ns;
        if (pending->threads == 0 || own.lateness_ns > pending->latest.lateness_ns) {
            pending->latest = own;
            pending->latest_thread = thread;
        }
        if (pending->threads++ == 0 || own.lateness_ns < pending->least_lateness_ns)
            pending->least_lateness_ns = own.lateness_ns;
        pending->lateness_ns += own.lateness_ns;
        pending->lock_ns += own.lock_ns;
        pending->arrived_ns += own.arrived_ns;
        pending->most_arrived_ns = fmax(pending->most_arrived_ns, own.arrived_ns);
    }
    for (size_t i = 0; i < teams->of_thread.count; i++)
        teams->pending.items[teams->of_thread.items[i]].current = (struct attendance){0};
    teams->of_thread.count = 0;
}

/* A thread that was left out of a team counts as waiting for its end. */
static void add_to_numbered(struct run_parallel *parallel, uint32_t number, const struct run_thread *own) {
    struct run_teams *teams = &parallel->teams;
    VEC_RESIZE(teams->threads, MAX(teams->threads.count, number + 1));
    struct run_thread *sum = &teams->threads.items[number];
    const double parallel_ns =
        (double)parallel->accounts.of.items[parallel->accounts.leader->root].parallel_ns;
    sum->ranks++;
    sum->work_ns += own->work_ns;
    sum->mpi_ns += own->mpi_ns;
    sum->barrier_ns += own->barrier_ns;
    sum->lock_ns += own->lock_ns;
    sum->end_ns += fmax(parallel_ns - own->work_ns - own->mpi_ns - own->barrier_ns - own->lock_ns, 0);
}

static void merge_thread(struct run *run, const struct merged_rank *rank,
                         const struct profile_thread *thread) {
    const struct accounts *accounts = &run->parallel.accounts;
    struct run_thread own = {0};
    for (uint32_t i = thread->root; i < thread->root + thread->node_count; i++) {
        const struct node_role *role = &accounts->roles.items[i];
        if (role->construct == NONE)
            continue;
        own.ranks = 1;
        *(role->is_in_mpi                    ? &own.mpi_ns
          : !kind_is_idle(role->kind)        ? &own.work_ns
          : role->kind >= CONSTRUCT_CRITICAL ? &own.lock_ns
                                             : &own.barrier_ns) +=
            (double)(rank->self_ns[i] - accounts->leader_idle_ns.items[i]);
        if (role->construct == i)
            add_arrival(run, rank, i);
        else if (kind_is_idle(role->kind) && !role->is_in_mpi)
            add_waiting(run, rank, i);
    }
    compare_with_other_threads(&run->parallel.teams, thread->number);
    if (own.ranks > 0 && thread->number < MOST_NUMBERED_THREADS)
        add_to_numbered(&run->parallel, thread->number, &own);
}

/* Forks and joins take the part of each instance in which not even its last thread was there. The profile has
 * only what the thread with the most work was idle. That is the same unless threads wait inside the region;
 * what those waits leave open counts as far as a fork and a join can plausibly take. */
static double fork_join_ns(const struct pending_wait *region) {
    if (region->elapsed_ns == 0)
        return 0;
    const double threads = region->thread_ns / region->elapsed_ns;
    const double most_ns =
        fmin(region->scheduling_ns, (region->elapsed_ns - region->most_arrived_ns) * threads);
    const double certain_ns = region->scheduling_ns - region->inner_waiting_ns * threads;
    return fmax(fmin(most_ns, fmax(certain_ns, region->instances * longest_fork_join_ns * threads)), 0);
}

static void merge_wait(struct run_wait *wait, const struct pending_wait *own, uint32_t rank) {
    const double absent_ns = fmax(own->thread_ns - own->arrived_ns - own->held_ns, 0);
    const double own_fork_join_ns = fmin(fork_join_ns(own), absent_ns);
    const double lateness_ns = own->latest.lateness_ns - own->lateness_ns / MAX(own->threads, 1);
    wait->threads = MAX(wait->threads, own->threads);
    wait->waiting_ns += absent_ns - own_fork_join_ns;
    wait->fork_join_ns += own_fork_join_ns;
    wait->instances += own->instances;
    wait->lateness_ns += lateness_ns;
    if (lateness_ns > wait->most_lateness_ns) {
        wait->most_lateness_ns = lateness_ns;
        wait->range_ns = own->latest.lateness_ns - own->least_lateness_ns;
        wait->lock_wait_ns = own->latest.lock_ns - own->lock_ns / own->threads;
        wait->latest_rank = rank;
        wait->latest_thread = own->latest_thread;
    }
}

void run_teams_merge(struct run *run, const struct merged_rank *rank) {
    struct run_teams *teams = &run->parallel.teams;
    const struct profile *profile = rank->profile;
    teams->of_rank.count = 0;
    for (size_t i = 0; i < profile->threads.count; i++)
        merge_thread(run, rank, &profile->threads.items[i]);
    for (size_t i = 0; i < profile->parallel.teams.count; i++) {
        const struct team *own = &profile->parallel.teams.items[i];
        if (run->parallel.accounts.roles.items[own->node].kind != CONSTRUCT_PARALLEL)
            continue;
        const uint32_t index = wait_for(run, rank, own->node);
        struct pending_wait *region = &teams->pending.items[index];
        region->instances += (double)profile->nodes.items[own->node].calls;
        region->elapsed_ns += (double)own->elapsed_ns;
        region->thread_ns += (double)own->thread_ns;
        region->scheduling_ns += (double)own->scheduling_ns;
    }
    for (size_t i = 0; i < teams->of_rank.count; i++) {
        const uint32_t index = teams->of_rank.items[i];
        merge_wait(&teams->waits.items[index], &teams->pending.items[index], profile->process.rank);
    }
}

void run_teams_free(struct run_teams *teams) {
    VEC_FREE(teams->waits);
    VEC_FREE(teams->threads);
    VEC_FREE(teams->pending);
    VEC_FREE(teams->of_rank);
    VEC_FREE(teams->of_thread);
    map_free(&teams->wait_index);
}
