#include "profile/run/accounts.h"

#include "profile/run/run.h"

static uint64_t less(uint64_t whole, uint64_t part) {
    return whole - MIN(whole, part);
}

static bool is_of(const struct profile_thread *thread, uint32_t node) {
    return node - thread->root < thread->node_count;
}

static void find_roles(struct accounts *accounts, const struct run *run, const struct merged_rank *rank) {
    const struct profile *profile = rank->profile;
    struct node_role *roles = accounts->roles.items;
    accounts->leader = profile->threads.items;
    accounts->threads = 0;
    for (const struct profile_thread *thread = profile->threads.items; thread <= &VEC_LAST(profile->threads);
         thread++) {
        bool is_in_a_team = false;
        roles[thread->root] = (struct node_role){NONE, NONE, NONE};
        for (uint32_t i = thread->root + 1; is_of(thread, i); i++) {
            const struct profile_node *node = &profile->nodes.items[i];
            const uint32_t enclosing =
                node->parent == thread->root ? profile_details(profile, i).enclosing : NONE;
            const uint32_t parent = enclosing != NONE ? enclosing : node->parent;
            const uint32_t kind = node->flags & (NODE_MPI | NODE_OPENMP)
                                      ? region_kind(&run->regions, rank->names[node->name])
                                      : NONE;
            roles[i] =
                (struct node_role){parent, kind, kind == CONSTRUCT_PARALLEL ? i : roles[parent].construct,
                                   kind_is_call(kind) || roles[parent].is_in_mpi};
            is_in_a_team |= kind == CONSTRUCT_PARALLEL;
            accounts->leader = kind == CALL_SETUP ? thread : accounts->leader;
        }
        accounts->threads += is_in_a_team;
    }
    accounts->threads = MAX(accounts->threads, 1);
}

static void add_waiting(struct accounts *accounts, const struct merged_rank *rank) {
    const struct profile *profile = rank->profile;
    const struct node_role *roles = accounts->roles.items;
    uint64_t *waiting_ns = accounts->waiting_ns.items;
    for (uint32_t i = (uint32_t)profile->nodes.count; i-- > 0;) {
        const uint32_t parent = profile->nodes.items[i].parent;
        if (roles[i].is_in_mpi || (kind_is_idle(roles[i].kind) && roles[i].construct != NONE))
            waiting_ns[i] += rank->self_ns[i];
        waiting_ns[i] += accounts->leader_idle_ns.items[i];
        if (parent == NONE)
            continue;
        /* Outside the team, a thread that waited for another only shows how long the rank took. */
        waiting_ns[parent] += roles[parent].construct != NONE || roles[i].construct == NONE
                                  ? waiting_ns[i]
                                  : accounts->of.items[i].mpi_ns;
    }
}

/* A nested team adds only its workers to the threads of the team around it. */
static void add_team(struct accounts *accounts, const struct merged_rank *rank, const struct team *team) {
    const struct node_role *role = &accounts->roles.items[team->node];
    if (role->kind != CONSTRUCT_PARALLEL || role->is_in_mpi)
        return;
    const bool is_nested = accounts->roles.items[role->parent].construct != NONE;
    struct account *account = &accounts->of.items[team->node];
    accounts->team_elapsed_ns.items[team->node] += team->elapsed_ns;
    uint64_t *idle_ns = &accounts->leader_idle_ns.items[team->node];
    *idle_ns += MIN(team->leader_idle_ns, rank->self_ns[team->node] - *idle_ns);
    account->team_ns += is_nested ? less(team->thread_ns, team->elapsed_ns) : team->thread_ns;
    account->scheduling_ns += team->scheduling_ns;
}

static void add_own_time(struct accounts *accounts, const struct merged_rank *rank, uint32_t node) {
    const struct node_role *role = &accounts->roles.items[node];
    struct account *account = &accounts->of.items[node];
    const uint64_t self_ns = rank->self_ns[node], total_ns = rank->profile->nodes.items[node].total_ns;
    if (role->construct != NONE && !role->is_in_mpi && !kind_is_idle(role->kind))
        account->work_ns += self_ns - accounts->leader_idle_ns.items[node];
    if (!is_of(accounts->leader, node))
        return;
    account->elapsed_ns += self_ns;
    if (role->kind == CALL_SETUP)
        *account = (struct account){0};
    else if (role->is_in_mpi)
        account->mpi_ns += self_ns;
    account->serial_mpi_ns = role->construct != NONE ? 0
                             : role->is_in_mpi       ? account->mpi_ns
                                                     : account->serial_mpi_ns;
    if (role->construct == node && accounts->roles.items[role->parent].construct == NONE) {
        /* A team that was still running has no record. */
        const uint64_t unrecorded_ns = less(total_ns, accounts->team_elapsed_ns.items[node]);
        account->parallel_ns = total_ns;
        account->team_ns += unrecorded_ns * accounts->threads;
    }
}

void account_add(struct account *into, const struct account *other) {
    into->elapsed_ns += other->elapsed_ns;
    into->mpi_ns += other->mpi_ns;
    into->serial_mpi_ns += other->serial_mpi_ns;
    into->parallel_ns += other->parallel_ns;
    into->team_ns += other->team_ns;
    into->work_ns += other->work_ns;
    into->scheduling_ns += other->scheduling_ns;
}

static void add_up(struct accounts *accounts, const struct merged_rank *rank) {
    const struct profile *profile = rank->profile;
    struct account *of = accounts->of.items, rootless = {0};
    for (uint32_t i = (uint32_t)profile->nodes.count; i-- > 0;) {
        const uint32_t parent = accounts->roles.items[i].parent;
        add_own_time(accounts, rank, i);
        if (parent != NONE)
            account_add(&of[parent], &of[i]);
        else if (i != accounts->leader->root)
            account_add(&rootless, &of[i]);
    }
    struct account *whole = &of[accounts->leader->root];
    account_add(whole, &rootless);
    if (profile->process.mpi_span_ns > 0)
        whole->elapsed_ns = MIN(whole->elapsed_ns, profile->process.mpi_span_ns);
}

#define RESET(list, size) ((list).count = 0, VEC_RESIZE(list, size))

void accounts_draw_up(struct accounts *accounts, const struct run *run, const struct merged_rank *rank) {
    const struct profile *profile = rank->profile;
    RESET(accounts->roles, profile->nodes.count);
    RESET(accounts->of, profile->nodes.count);
    RESET(accounts->waiting_ns, profile->nodes.count);
    RESET(accounts->team_elapsed_ns, profile->nodes.count);
    RESET(accounts->leader_idle_ns, profile->nodes.count);
    find_roles(accounts, run, rank);
    for (size_t i = 0; i < profile->parallel.teams.count; i++)
        add_team(accounts, rank, &profile->parallel.teams.items[i]);
    add_up(accounts, rank);
    add_waiting(accounts, rank);
}

void accounts_free(struct accounts *accounts) {
    VEC_FREE(accounts->roles);
    VEC_FREE(accounts->of);
    VEC_FREE(accounts->waiting_ns);
    VEC_FREE(accounts->team_elapsed_ns);
    VEC_FREE(accounts->leader_idle_ns);
}

/* Imbalance is what is left, so the parts add up even where threads compute during the leader's MPI. */
struct thread_times account_thread_times(const struct account *account, uint32_t threads) {
    const double all_ns = (double)less(account->elapsed_ns, account->mpi_ns) * threads;
    const double alone_ns =
        (double)less(less(account->elapsed_ns, account->parallel_ns), account->serial_mpi_ns);
    const double left_out_ns = fmax((double)account->parallel_ns * threads - (double)account->team_ns, 0);
    struct thread_times times = {fmin(alone_ns + (double)account->work_ns, all_ns)};
    times.serial_ns = fmin(alone_ns * (threads - 1) + left_out_ns, all_ns - times.work_ns);
    times.scheduling_ns = fmin((double)account->scheduling_ns, all_ns - times.work_ns - times.serial_ns);
    times.imbalance_ns = fmax(all_ns - times.work_ns - times.serial_ns - times.scheduling_ns, 0);
    return times;
}
