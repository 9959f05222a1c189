#include "analysis/parallel/culprits.h"

/* A cause must account for the first part of the waiting. One inside it says more if it has the second part
 * of the cause's own excess. */
static const double explaining_part = 0.4, inner_part = 0.6;

/* In a collective call, the rank that comes last spends the least time. NONE if none stands out. */
static uint32_t latecomer_of(const struct run *run, const struct call_site *site) {
    const uint32_t kind = region_kind(&run->regions, site->name);
    const bool is_collective = kind == CALL_COLLECTIVE || kind == CALL_TO_EACH || kind == CALL_TOGETHER;
    return is_collective && site->ranks == run->ranks && 3 * site->least_ns < site->total_ns / site->ranks
               ? site->quickest_rank
               : NONE;
}

struct search {
    const struct run *tree;
    const imbalances *all;
    const struct call_site *site;
    uint32_t latecomer;
};

/* The rank that waits the longest is not the one that is waited for. */
static double weight_of(const struct search *search, const struct imbalance *imbalance) {
    static const double favour = 2;
    if (imbalance->rank == search->site->slowest_rank && search->site->ranks > 1 &&
        2 * search->site->least_ns < search->site->most_ns)
        return 0;
    return imbalance->lost_ns *
           (search->latecomer != NONE && imbalance->rank == search->latecomer ? favour : 1);
}

static const struct imbalance *worst_child(const struct search *search, uint32_t parent, uint32_t skipped) {
    const struct run_node *nodes = search->tree->nodes.items;
    const struct imbalance *worst = NULL;
    for (uint32_t child = nodes[parent].first_child; child != NONE; child = nodes[child].next_sibling)
        if (child != skipped &&
            weight_of(search, &search->all->items[child]) > (worst ? weight_of(search, worst) : 0))
            worst = &search->all->items[child];
    return worst;
}

static const struct imbalance *innermost_cause(const struct search *search, const struct imbalance *cause) {
    for (const struct imbalance *inner; (inner = worst_child(search, cause->node, NONE)) &&
                                        inner->lost_ns >= inner_part * cause->lost_ns &&
                                        (inner->rank == cause->rank || cause->rank == NONE);)
        cause = inner;
    return cause;
}

/* Looks beside the call, then at the region around it, and so on outwards. */
static const struct imbalance *nearest_cause(const struct search *search, uint32_t call, double waiting_ns) {
    for (uint32_t node = call; node != RUN_ROOT; node = search->tree->nodes.items[node].parent) {
        const struct imbalance *parent = &search->all->items[search->tree->nodes.items[node].parent];
        const struct imbalance *beside = worst_child(search, parent->node, node);
        if (beside && beside->lost_ns >= explaining_part * waiting_ns)
            return beside;
        if (weight_of(search, parent) > 0 && parent->lost_ns >= explaining_part * waiting_ns)
            return parent;
    }
    return NULL;
}

struct culprit culprit_among_ranks(const struct run *run, const struct outline *outline,
                                   const imbalances *all, const struct loss_row *loss) {
    if (all->count == 0 || 2 * loss->waiting_ns < loss->lost_ns)
        return NO_CULPRIT;
    const struct search search = {&outline->run, all, loss->site, latecomer_of(run, loss->site)};
    const struct imbalance *cause = nearest_cause(&search, loss->node, loss->waiting_ns);
    if (!cause)
        return (struct culprit){search.latecomer, NONE, NONE};
    cause = innermost_cause(&search, cause);
    return (struct culprit){cause->rank, NONE, cause->node, cause->lost_ns, cause->rank == NONE};
}

/* A thread that did not run the node counts as zero. */
static double excess_in(const struct run *tree, uint32_t node, uint32_t threads) {
    const struct run_node *region = &tree->nodes.items[node];
    const bool is_waiting = (region->flags & NODE_OPENMP) && region_is_waiting(&tree->regions, region->name);
    return is_waiting ? 0 : (double)region->time.busiest_total - (double)region->time.total / threads;
}

static uint32_t most_uneven_part(const struct run *tree, uint32_t node, const struct run_team *team) {
    for (uint32_t child = tree->nodes.items[node].first_child; child != NONE;) {
        const bool explains = excess_in(tree, child, MAX(team->threads, 1)) >= inner_part * team->excess_ns;
        node = explains ? child : node;
        child = explains ? tree->nodes.items[child].first_child : tree->nodes.items[child].next_sibling;
    }
    return node;
}

/* At a critical section or a lock, each thread waits for whichever came before it. */
struct culprit culprit_among_threads(const struct run *run, const struct outline *outline,
                                     const struct loss_row *loss) {
    const struct run *tree = &outline->run;
    uint32_t node = loss->node;
    if (region_kind(&run->regions, tree->nodes.items[node].name) >= CONSTRUCT_TASKWAIT)
        return NO_CULPRIT;
    while (node != RUN_ROOT && region_kind(&run->regions, tree->nodes.items[node].name) != CONSTRUCT_PARALLEL)
        node = tree->nodes.items[node].parent;
    const struct run_team *team = parallel_team_of(&run->parallel, tree->nodes.items[node].name);
    if (!team)
        return NO_CULPRIT;
    const double excess_ns = team->excess_ns / run->parallel.ranks;
    if (excess_ns < explaining_part * loss->waiting_ns)
        return (struct culprit){NONE, NONE, NONE, .changes = true};
    return (struct culprit){run->ranks > 1 ? team->busiest_rank : NONE, team->busiest_thread,
                            most_uneven_part(tree, node, team), team->most_excess_ns};
}
