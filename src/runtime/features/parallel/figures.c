#include "runtime/features/parallel/figures.h"

#include "runtime/core/entry.h"
#include "runtime/core/ledger.h"
#include "runtime/process/modules.h"

enum { MAX_RECORDS = 4000000, RECENT_BITS = 8 };

struct origin {
    const struct node *node;
    const void *site;
    uint32_t size_class;
};

struct calls {
    struct origin origin;
    struct place place;
    uint64_t count;
    int64_t ticks;
    int64_t shortest;
    uint64_t bytes_sent;
};

struct teams {
    struct origin origin;
    int64_t elapsed;
    int64_t thread_ticks;
    int64_t scheduling;
};

/* Spares most calls the way into the library, and the ledger's hash table. */
struct recent {
    struct origin *at[1 << RECENT_BITS];
};

static struct recent nothing_recent;
static THREAD_LOCAL struct recent *recent = &nothing_recent;

static void purge_calls(void *record) {
    struct calls *calls = record;
    STORE(calls->count, 0);
    STORE(calls->ticks, 0);
    STORE(calls->shortest, INT64_MAX);
    STORE(calls->bytes_sent, 0);
}

static void purge_teams(void *record) {
    struct teams *teams = record;
    STORE(teams->elapsed, 0);
    STORE(teams->thread_ticks, 0);
    STORE(teams->scheduling, 0);
}

static struct ledger call_ledger = {
    sizeof(struct calls), MAX_RECORDS, purge_calls,
    .refused = {"MPI calls were timed, but there was no room for their line, bytes and waiting"}};
REGISTER(ledger, call_ledger);
static struct ledger team_ledger = {
    sizeof(struct teams), MAX_RECORDS, purge_teams,
    .refused = {"OpenMP regions were timed, but there was no room for the waiting at their end"}};
REGISTER(ledger, team_ledger);

ALWAYS_INLINE uint64_t hash_of(struct origin origin) {
    return hash_pair((uintptr_t)origin.node + origin.size_class, (uintptr_t)origin.site);
}

ALWAYS_INLINE struct origin **recent_slot(struct origin origin) {
    return &recent->at[hash_of(origin) >> (64 - RECENT_BITS)];
}

ALWAYS_INLINE void *find_recent(struct origin origin) {
    struct origin *found = *recent_slot(origin);
    return found && found->node == origin.node && found->site == origin.site &&
                   found->size_class == origin.size_class
               ? found
               : NULL;
}

/* `initial` begins with its origin. Call it between thread_enter and thread_leave. */
static void *record_for(struct ledger *ledger, struct thread *thread, const struct origin *initial) {
    struct origin *record = ledger_record(ledger, thread, hash_of(*initial), initial);
    struct recent *own = thread_block(thread, &nothing_recent, sizeof *own);
    if (own) {
        recent = own;
        *recent_slot(*initial) = record;
    }
    return record;
}

static NEVER_INLINE struct calls *find_calls(struct origin origin) {
    struct thread *thread = thread_enter();
    if (!thread)
        return NULL;
    struct calls initial = {origin, .shortest = INT64_MAX};
    if (!ledger_find(&call_ledger, thread, hash_of(origin)))
        initial.place = modules_locate_call(origin.site);
    struct calls *calls = record_for(&call_ledger, thread, &initial.origin);
    thread_leave();
    return calls;
}

void probe_count_call(void *frame, const void *site, int64_t duration, struct probe_message message) {
    const struct origin origin = {frame, site,
                                  message.size ? 64U - (uint32_t)__builtin_clzll(message.size) : 0};
    struct calls *calls = find_recent(origin);
    if (UNLIKELY(!calls) && !(calls = find_calls(origin)))
        return;
    QUICK_ADD(calls->count, 1);
    QUICK_ADD(calls->ticks, duration);
    QUICK_ADD(calls->bytes_sent, message.bytes_sent);
    if (UNLIKELY(duration < calls->shortest))
        STORE(calls->shortest, duration);
}

int64_t probe_fork(void) {
    if (LIKELY(!gate_is_shut_for_all(LOAD(runtime_gate)) && this_thread->root))
        return clock_cycles();
    if (!thread_enter())
        return 0;
    thread_leave();
    return clock_ticks();
}

static NEVER_INLINE struct teams *find_teams(struct origin origin) {
    struct thread *thread = thread_enter();
    if (!thread)
        return NULL;
    /* In the child of a fork inside the region, the frame was the parent's. */
    const uint32_t index = origin.node->index;
    const bool is_own = index < thread->tree.nodes.count && tree_node(&thread->tree, index) == origin.node;
    struct teams *teams = is_own ? record_for(&team_ledger, thread, &(struct teams){origin}.origin) : NULL;
    thread_leave();
    return teams;
}

void probe_join(void *frame, int64_t forked, uint32_t threads, int64_t most_work) {
    const int64_t elapsed = MAX(clock_ticks() - MAX(forked, this_thread->purged_at), 0);
    const struct origin origin = {frame};
    struct teams *teams = find_recent(origin);
    if (UNLIKELY(!teams) && !(teams = find_teams(origin)))
        return;
    QUICK_ADD(teams->elapsed, elapsed);
    QUICK_ADD(teams->thread_ticks, elapsed * threads);
    QUICK_ADD(teams->scheduling, (elapsed - MIN(most_work, elapsed)) * threads);
}

/* A leader's frame lies inside its team. The rest of the way from fork to join is its node's too, and not
 * that of the region around it. */
static bool add_team(const struct snapshot *snapshot, uint32_t node, const struct teams *teams) {
    const uint64_t elapsed_ns = clock_to_ns(snapshot->rate, LOAD(teams->elapsed));
    uint64_t *total_ns = &snapshot->profile->nodes.items[node].total_ns;
    const uint64_t leader_idle_ns = elapsed_ns - MIN(*total_ns, elapsed_ns);
    *total_ns += leader_idle_ns;
    return VEC_PUSH(snapshot->profile->parallel.teams,
                    {node, elapsed_ns, clock_to_ns(snapshot->rate, LOAD(teams->thread_ticks)),
                     clock_to_ns(snapshot->rate, LOAD(teams->scheduling)), leader_idle_ns});
}

/* Call it after the finished calls were copied: one that is still open then is not among them. */
static bool add_open_call(const struct snapshot *snapshot, const struct thread *thread) {
    for (const struct node *node = stack_top(thread); node->depth > 0; node = node->parent) {
        const uint32_t index = snapshot_node(snapshot, thread, node);
        const struct profile_node *copy = index == NONE ? NULL : &snapshot->profile->nodes.items[index];
        if (!copy || !(copy->flags & NODE_MPI) || !(copy->flags & NODE_OPEN) || node_is_folded(node))
            continue;
        const void *site = LOAD(node->site);
        const int64_t elapsed = snapshot->now - LOAD(node->started);
        if (LOAD(node->ticks) >= 0 || LOAD(node->calls) != copy->calls)
            return true;
        const uint64_t elapsed_ns = clock_to_ns(snapshot->rate, MAX(elapsed, 0));
        return VEC_PUSH(snapshot->profile->parallel.calls,
                        {index, modules_locate_call(site), .calls = 1,
                         .total_ns = MIN(elapsed_ns, copy->total_ns), .shortest_ns = UNAVAILABLE});
    }
    return true;
}

static bool add_figures(struct snapshot *snapshot) {
    struct parallel_records *records = &snapshot->profile->parallel;
    const struct clock_rate rate = snapshot->rate;
    for (struct ledger_cursor at = {&call_ledger, snapshot}; ledger_next(&at);) {
        const struct calls *calls = at.record;
        const uint64_t count = LOAD(calls->count);
        const int64_t ticks = LOAD(calls->ticks), shortest = LOAD(calls->shortest);
        if (count > 0 &&
            !VEC_PUSH(records->calls,
                      {at.node, calls->place, calls->origin.size_class, count, clock_to_ns(rate, ticks),
                       clock_to_ns(rate, MIN(shortest, ticks)), LOAD(calls->bytes_sent)}))
            return false;
    }
    for (uint32_t i = 0; i < snapshot->thread_count; i++)
        if (!add_open_call(snapshot, threads_at(i)))
            return false;
    for (struct ledger_cursor at = {&team_ledger, snapshot}; ledger_next(&at);) {
        const struct teams *teams = at.record;
        if (!add_team(snapshot, at.node, teams))
            return false;
    }
    return records->teams.count == 0 || snapshot_cover_children(snapshot->profile, WALL_TIME);
}

static void forget_recent(void) {
    recent = &nothing_recent;
}

static void leave_seat(struct thread *thread) {
    forget_recent();
}

const struct feature parallel_figures_feature = {
    .after_fork = forget_recent,
    .thread_end = leave_seat,
    .snapshot = add_figures,
    .losses = {&call_ledger.refused, &team_ledger.refused},
};
