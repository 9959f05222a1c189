#include "profile/run/accounts.h"

#include "profile/run/run.h"

static uint64_t less(uint64_t whole, uint64_t part) {
    return whole - MIN(whole, part);
}

static bool is_of(const struct profile_thread *thread, uint32_t node) {
    return node - thread->root < thread->node_count;
}

static uint32_t member_for(struct accounts *accounts, const struct profile_thread *thread, uint32_t team) {
    struct team_account *known = &accounts->teams.items[team];
    if (known->members == 0 || known->last_root != thread->root) {
        known->members++;
        known->last_root = thread->root;
        known->last_member = (uint32_t)accounts->members.count;
        VEC_PUSH(accounts->members, {team});
    }
    return known->last_member;
}

static uint32_t team_for(struct accounts *accounts, const struct merged_rank *rank, uint32_t node) {
    uint32_t *team = &accounts->team_of.items[rank->nodes[node]];
    if (*team >= accounts->teams.count || accounts->teams.items[*team].run_node != rank->nodes[node]) {
        *team = (uint32_t)accounts->teams.count;
        VEC_PUSH(accounts->teams, {node, rank->nodes[node]});
    }
    return *team;
}

/* A worker may have a timer open from an earlier parallel region. Its work still belongs to what is open on
 * the thread that leads the team. */
static void join_team(struct accounts *accounts, const struct merged_rank *rank,
                      const struct profile_thread *thread, uint32_t node) {
    struct node_role *roles = accounts->roles.items, *role = &roles[node];
    const uint32_t outer = roles[role->parent].member;
    const uint32_t team =
        outer != NONE ? accounts->members.items[outer].team : team_for(accounts, rank, node);
    role->member = member_for(accounts, thread, team);
    if (outer == NONE && thread != accounts->leader && role->parent != thread->root)
        role->parent = roles[accounts->teams.items[team].node].parent;
}

static void find_roles(struct accounts *accounts, const struct run *run, const struct merged_rank *rank) {
    const struct profile *profile = rank->profile;
    struct node_role *roles = accounts->roles.items;
    accounts->leader = profile->threads.items;
    accounts->threads = 0;
    accounts->has_finished = profile->process.ending == ENDING_EXIT;
    for (const struct profile_thread *thread = profile->threads.items; thread <= &VEC_LAST(profile->threads);
         thread++) {
        bool is_in_a_team = false;
        roles[thread->root] = (struct node_role){NONE, NONE, NONE, .member = NONE};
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
                                   kind_is_call(kind) || roles[parent].is_in_mpi, NONE};
            if (roles[i].construct != NONE)
                join_team(accounts, rank, thread, i);
            is_in_a_team |= kind == CONSTRUCT_PARALLEL;
            accounts->has_finished |=
                kind == CALL_SETUP && is_named_finalize(profile_text(profile, node->name));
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
        accounts->own_mpi_ns.items[i] += roles[i].is_in_mpi ? rank->self_ns[i] : 0;
        if (parent == NONE)
            continue;
        accounts->own_mpi_ns.items[parent] += accounts->own_mpi_ns.items[i];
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

static uint64_t own_work_ns(const struct accounts *accounts, const struct merged_rank *rank, uint32_t node) {
    const struct node_role *role = &accounts->roles.items[node];
    return role->construct == NONE || role->is_in_mpi || kind_is_idle(role->kind)
               ? 0
               : rank->self_ns[node] - accounts->leader_idle_ns.items[node];
}

static void add_to_members(struct accounts *accounts, const struct merged_rank *rank) {
    for (uint32_t i = 0; i < accounts->roles.count; i++) {
        const struct node_role *role = &accounts->roles.items[i];
        if (role->member == NONE)
            continue;
        struct member_account *member = &accounts->members.items[role->member];
        struct team_account *team = &accounts->teams.items[member->team];
        const uint64_t mpi_ns = role->is_in_mpi && role->kind != CALL_SETUP ? rank->self_ns[i] : 0;
        member->work_ns += own_work_ns(accounts, rank, i);
        member->mpi_ns += mpi_ns;
        team->mpi_ns += mpi_ns;
        team->most_mpi_ns = MAX(team->most_mpi_ns, member->mpi_ns);
    }
}

/* Threads that were left out of a team were idle all through its MPI calls. */
static void find_idleness_for_mpi(struct accounts *accounts, const struct merged_rank *rank) {
    for (size_t i = 0; i < accounts->members.count; i++) {
        struct member_account *member = &accounts->members.items[i];
        struct team_account *team = &accounts->teams.items[member->team];
        const uint64_t idle_ns =
            less(rank->profile->nodes.items[team->node].total_ns, member->work_ns + member->mpi_ns);
        const uint64_t held_ns = MIN(idle_ns, team->most_mpi_ns - member->mpi_ns);
        member->held_part = idle_ns > 0 ? (double)held_ns / (double)idle_ns : 0;
        team->held_ns += (double)held_ns;
    }
    for (size_t i = 0; i < accounts->teams.count; i++) {
        struct team_account *team = &accounts->teams.items[i];
        team->held_ns += (double)less(accounts->threads, team->members) * (double)team->most_mpi_ns;
    }
}

static const struct team_account *team_around(const struct accounts *accounts, uint32_t node) {
    const uint32_t member = accounts->roles.items[node].member;
    return member == NONE ? NULL : &accounts->teams.items[accounts->members.items[member].team];
}

double accounts_cost_of_call(const struct accounts *accounts, uint32_t node) {
    const struct team_account *team = team_around(accounts, node);
    if (!team)
        return is_of(accounts->leader, node) ? accounts->threads : 0;
    if (team->mpi_ns == 0)
        return accounts->threads;
    return 1 + team->held_ns / (double)team->mpi_ns;
}

static void add_own_time(struct accounts *accounts, const struct merged_rank *rank, uint32_t node) {
    const struct node_role *role = &accounts->roles.items[node];
    struct account *account = &accounts->of.items[node];
    const uint64_t self_ns = rank->self_ns[node], total_ns = rank->profile->nodes.items[node].total_ns;
    account->work_ns += own_work_ns(accounts, rank, node);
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
        const struct team_account *team = team_around(accounts, node);
        account->mpi_ns = (uint64_t)fmin(((double)team->mpi_ns + team->held_ns) / accounts->threads,
                                         (double)MIN(total_ns, (uint64_t)INT64_MAX));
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
    RESET(accounts->own_mpi_ns, profile->nodes.count);
    RESET(accounts->team_elapsed_ns, profile->nodes.count);
    RESET(accounts->leader_idle_ns, profile->nodes.count);
    accounts->members.count = accounts->teams.count = 0;
    VEC_RESIZE(accounts->team_of, run->nodes.count);
    find_roles(accounts, run, rank);
    for (size_t i = 0; i < profile->parallel.teams.count; i++)
        add_team(accounts, rank, &profile->parallel.teams.items[i]);
    add_to_members(accounts, rank);
    find_idleness_for_mpi(accounts, rank);
    add_up(accounts, rank);
    add_waiting(accounts, rank);
}

void accounts_free(struct accounts *accounts) {
    VEC_FREE(accounts->roles);
    VEC_FREE(accounts->of);
    VEC_FREE(accounts->waiting_ns);
    VEC_FREE(accounts->own_mpi_ns);
    VEC_FREE(accounts->team_elapsed_ns);
    VEC_FREE(accounts->leader_idle_ns);
    VEC_FREE(accounts->members);
    VEC_FREE(accounts->teams);
    VEC_FREE(accounts->team_of);
}

/* Imbalance is what is left, so the parts always add up. */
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
