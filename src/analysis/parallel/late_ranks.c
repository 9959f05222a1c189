#include "analysis/parallel/late_ranks.h"

/* What the ranks of one band have to do with the call. */
struct involvement {
    bool is_caller;      /* from that line */
    bool calls_function; /* from any line */
    double total_ns;     /* at that line */
};

struct search {
    const struct suspects *suspects;
    const struct run *run;
    const struct run_node *nodes; /* the outline's */
    const struct loss_row *loss;
    uint32_t kind;
    uint32_t latecomer;
    bool is_unfinished;
    bool is_among_callers; /* or else among the other ranks */
    struct involvement bands[MOST_BANDS];
};

/* Whether a region runs between the last fence and the call. */
enum timing { TIMING_BEFORE, TIMING_UNSURE, TIMING_APART };

/* The regions that a search has passed, going back from the call. */
struct walk {
    double fence_calls; /* the most of any fence on the way */
    double apart_ns;    /* the excess of those that cannot be the cause */
    const struct imbalance *best;
    double best_weight;
    bool has_rivals; /* those of several ranks would explain the waiting */
};

static double calls_per_rank(const struct run_node *node) {
    return (double)node->calls / MAX(node->ranks, 1);
}

static bool is_collective(uint32_t kind) {
    return kind == CALL_COLLECTIVE || kind == CALL_TO_EACH || kind == CALL_TOGETHER;
}

static bool is_fence(const struct run *run, const struct run_node *node) {
    return (node->flags & NODE_MPI) && node->ranks == run->ranks &&
           (text_begins(run_text(run, node->name), "MPI_Barrier") ||
            text_begins(run_text(run, node->name), "MPI_All"));
}

void suspects_build(struct suspects *suspects, const struct run *run, const struct outline *outline) {
    *suspects = (struct suspects){run, outline};
    imbalances_of_outline(&suspects->imbalances, outline, run);
    VEC_RESIZE(suspects->fences, outline->nodes.count);
    for (size_t i = outline->nodes.count; --i > RUN_ROOT;) {
        const struct run_node *node = &outline->run.nodes.items[i];
        struct fences *own = &suspects->fences.items[i], *outer = &suspects->fences.items[node->parent];
        if (is_fence(run, node))
            *own = (struct fences){1, calls_per_rank(node)};
        outer->count += own->count;
        outer->most_calls = fmax(outer->most_calls, own->most_calls);
    }
}

void suspects_free(struct suspects *suspects) {
    VEC_FREE(suspects->imbalances);
    VEC_FREE(suspects->fences);
}

/* In a collective call, the rank that comes last spends the least time. NONE if none stands out. */
static uint32_t latecomer_of(const struct run *run, const struct call_site *site, uint32_t kind) {
    const struct parallel_sums *whole =
        parallel_sums_of(&run->parallel, run->nodes.items[RUN_ROOT].name, false);
    if (kind == CALL_SETUP)
        return whole ? whole->longest_rank : NONE;
    return is_collective(kind) && site->ranks == run->ranks &&
                   3 * site->least_ns < site->total_ns / site->ranks
               ? site->quickest_rank
               : NONE;
}

static void find_involvement(struct search *search) {
    const struct run_parallel *parallel = &search->run->parallel;
    for (size_t i = 0; i < parallel->band_calls.count; i++) {
        const struct run_call *call = &parallel->band_calls.items[i];
        const struct call_site *site = &parallel->sites.items[parallel->groups.items[call->group].site];
        struct involvement *band = &search->bands[call->owner];
        band->calls_function |= site->name == search->loss->site->name;
        band->is_caller |= site == search->loss->site;
        band->total_ns += site == search->loss->site ? call->total_ns : 0;
    }
}

/* A rank that waits there longer than most is not the one that is waited for. A collective waits only for
 * those that make it, though from any line; one that never ended waits for those that did not. */
static bool may_be_waited_for(const struct search *search, uint32_t rank) {
    const struct run_parallel *parallel = &search->run->parallel;
    const struct call_site *site = search->loss->site;
    const bool is_uneven = 2 * site->least_ns < site->most_ns;
    if (rank == NONE)
        return true;
    if (rank == site->slowest_rank && (is_uneven || site->ranks == 1))
        return false;
    if (search->kind == CALL_SETUP)
        return search->is_among_callers;
    size_t at = 0;
    while (at + 1 < parallel->bands.count && parallel->bands.items[at].last_rank < rank)
        at++;
    const struct involvement *band = &search->bands[at];
    const bool is_alone = parallel->bands.items[at].sums.ranks == 1;
    if (!search->is_among_callers)
        return (!band->is_caller || !is_alone) &&
               (band->calls_function || !is_collective(search->kind) || search->is_unfinished);
    const bool waits_long = is_uneven ? band->total_ns > site->total_ns / site->ranks : search->is_unfinished;
    return band->is_caller && !(is_alone && waits_long);
}

/* Where only some ranks run a region and make the call, they are compared with one another. */
static struct imbalance as_the_call_sees(const struct search *search, const struct imbalance *imbalance) {
    const uint32_t ranks = search->run->ranks, runners = search->nodes[imbalance->node].ranks;
    struct imbalance seen = *imbalance;
    if (search->is_among_callers && runners > 1 && runners < ranks && runners == search->loss->site->ranks) {
        seen.lost_ns = fmax(seen.most_ns - (seen.most_ns - seen.lost_ns) * ranks / runners, 0);
        seen.range_ns = 0;
    }
    return seen;
}

/* Zero for what cannot be the cause. */
static double weight_of(const struct search *search, const struct imbalance *imbalance) {
    static const double favour = 2;
    const double lost_ns = as_the_call_sees(search, imbalance).lost_ns;
    if (lost_ns <= 0 || !may_be_waited_for(search, imbalance->rank))
        return 0;
    return lost_ns * (search->latecomer != NONE && imbalance->rank == search->latecomer ? favour : 1);
}

static bool explains(const struct search *search, const struct imbalance *imbalance) {
    return as_the_call_sees(search, imbalance).lost_ns >= explaining_part * search->loss->waiting_ns &&
           weight_of(search, imbalance) > 0;
}

/* `assumed` is what holds if its place in the order is true, and no fence is in the way. That place is only
 * where it first ran, and on the first rank that ran it. */
static enum timing timing_of(const struct search *search, const struct walk *walk, uint32_t node,
                             enum timing assumed, bool stands_after) {
    const struct run_node *region = &search->nodes[node];
    const double calls = calls_per_rank(region),
                 own_calls = calls_per_rank(&search->nodes[search->loss->node]);
    const bool is_misplaced = stands_after && (region->ranks < search->run->ranks || calls < own_calls);
    if (search->is_unfinished && (region->flags & NODE_OPEN))
        return TIMING_BEFORE;
    if (walk->fence_calls == 0 || (walk->fence_calls < own_calls && walk->fence_calls < calls))
        return stands_after && region->ranks < search->run->ranks ? TIMING_BEFORE : assumed;
    return is_misplaced || calls > walk->fence_calls ? TIMING_UNSURE : TIMING_APART;
}

static void pass(const struct search *search, struct walk *walk, uint32_t node, enum timing assumed,
                 bool stands_after) {
    const struct imbalance *imbalance = &search->suspects->imbalances.items[node];
    if (search->nodes[node].flags & NODE_MPI) {
        walk->fence_calls = fmax(walk->fence_calls, search->suspects->fences.items[node].most_calls);
        return;
    }
    const enum timing timing = timing_of(search, walk, node, assumed, stands_after);
    if (timing == TIMING_APART ||
        (timing == TIMING_UNSURE && (search->latecomer == NONE || imbalance->rank != search->latecomer))) {
        walk->apart_ns += imbalance->lost_ns;
    } else if (explains(search, imbalance)) {
        walk->has_rivals |= walk->best && walk->best->rank != imbalance->rank;
        const double weight = weight_of(search, imbalance);
        walk->best = weight > walk->best_weight ? imbalance : walk->best;
        walk->best_weight = fmax(weight, walk->best_weight);
    }
}

/* Lists in order what stands beside `node`, with the parts of a region that holds a fence in its place. Gives
 * how many come before the node. */
static size_t list_neighbours(const struct search *search, uint32_t node, index_vec *list) {
    const struct run_node *nodes = search->nodes;
    const uint32_t parent = nodes[node].parent;
    size_t before = 0;
    list->count = 0;
    for (uint32_t at = nodes[parent].first_child; at != NONE;) {
        if (at == node) {
            before = list->count;
        } else if (search->suspects->fences.items[at].count > 0 && !(nodes[at].flags & NODE_MPI)) {
            at = nodes[at].first_child;
            continue;
        } else {
            VEC_PUSH(*list, at);
        }
        while (nodes[at].next_sibling == NONE && nodes[at].parent != parent)
            at = nodes[at].parent;
        at = nodes[at].next_sibling;
    }
    return before;
}

/* What follows a call in a loop also comes before its next turn. If that loop is further out, a fence there
 * may lie between. */
static enum timing timing_of_later_ones(const struct search *search, uint32_t node) {
    const struct run_node *nodes = search->nodes;
    const struct fences *fences = search->suspects->fences.items;
    const uint32_t parent = nodes[node].parent;
    if (calls_per_rank(&nodes[node]) > calls_per_rank(&nodes[parent]))
        return TIMING_BEFORE;
    if (calls_per_rank(&nodes[parent]) <= 1)
        return TIMING_APART;
    return fences[RUN_ROOT].count > fences[parent].count ? TIMING_UNSURE : TIMING_BEFORE;
}

static struct imbalance innermost_cause(const struct search *search, const struct imbalance *cause) {
    const struct imbalance *all = search->suspects->imbalances.items;
    for (;;) {
        const struct imbalance *inner = NULL;
        for (uint32_t i = search->nodes[cause->node].first_child; i != NONE;
             i = search->nodes[i].next_sibling)
            if (weight_of(search, &all[i]) > (inner ? weight_of(search, inner) : 0))
                inner = &all[i];
        const struct imbalance seen = as_the_call_sees(search, cause);
        if (!inner || as_the_call_sees(search, inner).lost_ns < inner_part * seen.lost_ns ||
            (inner->rank != cause->rank && cause->rank != NONE))
            return seen;
        cause = inner;
    }
}

/* Looks back from the call, then at the region around it, and so on outwards. Nothing says which of the ranks
 * that do not make the call is its partner, so one of those is named only if it has no rival. */
static struct imbalance nearest_cause(const struct search *search) {
    const struct imbalance nobody = {NONE};
    SCOPED_VEC index_vec neighbours = {0};
    struct walk walk = {0};
    for (uint32_t node = search->loss->node; node != RUN_ROOT; node = search->nodes[node].parent) {
        const size_t before = list_neighbours(search, node, &neighbours);
        for (size_t i = before; i-- > 0;)
            pass(search, &walk, neighbours.items[i], TIMING_BEFORE, false);
        const double fence_calls = walk.fence_calls;
        for (size_t i = neighbours.count; i-- > before;)
            pass(search, &walk, neighbours.items[i], timing_of_later_ones(search, node), true);
        walk.fence_calls = fence_calls;
        if (walk.best)
            return walk.has_rivals && !search->is_among_callers ? nobody : innermost_cause(search, walk.best);
        const struct imbalance *parent = &search->suspects->imbalances.items[search->nodes[node].parent];
        struct imbalance rest = *parent;
        rest.lost_ns -= walk.apart_ns;
        if (explains(search, &rest))
            return as_the_call_sees(search, parent);
    }
    return nobody;
}

struct culprit culprit_among_ranks(const struct suspects *suspects, const struct loss_row *loss) {
    if (suspects->imbalances.count == 0 || 2 * loss->waiting_ns < loss->lost_ns)
        return NO_CULPRIT;
    const struct run *run = suspects->run;
    const struct run_node *nodes = suspects->outline->run.nodes.items;
    const uint32_t kind = region_kind(&run->regions, loss->site->name);
    struct search search = {suspects,
                            run,
                            nodes,
                            loss,
                            kind,
                            latecomer_of(run, loss->site, kind),
                            .is_unfinished = kind != CALL_SETUP && (nodes[loss->node].flags & NODE_OPEN),
                            .is_among_callers = true};
    find_involvement(&search);
    struct imbalance cause = nearest_cause(&search);
    search.is_among_callers = false;
    if (cause.node == NONE && loss->site->ranks < run->ranks)
        cause = nearest_cause(&search);
    if (cause.node == NONE)
        return (struct culprit){search.latecomer, NONE, NONE};
    if (cause.rank == NONE)
        return (struct culprit){NONE, NONE, cause.node, cause.lost_ns, CULPRIT_CHANGES};
    if (!slowest_stands_out(cause.lost_ns, cause.range_ns))
        return (struct culprit){NONE, NONE, cause.node, cause.lost_ns, CULPRIT_SEVERAL};
    return (struct culprit){cause.rank, NONE, cause.node, cause.lost_ns};
}

/* Then a rank that comes last has a short call, and the others' work is enough to fill the waiting. */
bool ranks_wait_for_each_other(const struct run *run, const struct loss_row *loss) {
    static const double slack = 1.25, short_part = 0.25;
    const struct run_parallel *parallel = &run->parallel;
    const struct parallel_sums *whole = parallel_sums_of(parallel, run->nodes.items[RUN_ROOT].name, false);
    if (!whole || loss->site->ranks < 2 || parallel->ranks < parallel->launched_ranks ||
        loss->waiting_ns > slack * (parallel->ranks - 1) * whole->most_useful_ns)
        return false;
    double at_shortest_ns = 0;
    for (size_t i = 0; i < parallel->calls.count; i++) {
        const struct run_call *call = &parallel->calls.items[i];
        const struct call_group *group = &parallel->groups.items[call->group];
        if (&parallel->sites.items[group->site] == loss->site)
            at_shortest_ns +=
                group->size_class == NONE ? call->total_ns : call->calls * (double)group->shortest_ns;
    }
    return at_shortest_ns < short_part * loss->site->total_ns;
}
