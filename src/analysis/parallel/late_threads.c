#include "analysis/parallel/late_threads.h"

struct search {
    const struct run *run;
    const struct outline *outline;
    const struct run_wait *wait;
    uint32_t place; /* the node of the barrier; NONE for the region's end, which comes after all others */
};

/* A thread that did not run the node counts as zero. */
static bool explains(const struct search *search, uint32_t node) {
    const struct run *run = search->run;
    const struct run_node *region = &search->outline->run.nodes.items[node];
    const struct outline_node *detail = &search->outline->nodes.items[node];
    const double excess_ns =
        (double)region->time.busiest_total - (double)region->time.total / MAX(search->wait->threads, 1);
    if (region_is_waiting(&run->regions, region->name) || excess_ns < inner_part * search->wait->lateness_ns)
        return false;
    return detail->source < run->extremes.count && run->extremes.items[detail->source].most_ns > 0 &&
           run->extremes.items[detail->source].slowest_thread == search->wait->latest_thread;
}

/* Of several, the last before the place of waiting. */
static uint32_t explaining_child(const struct search *search, uint32_t parent) {
    const struct run_node *nodes = search->outline->run.nodes.items;
    uint32_t found = NONE;
    for (uint32_t child = nodes[parent].first_child; child != NONE; child = nodes[child].next_sibling)
        if ((found == NONE || child < search->place || found > search->place) && explains(search, child))
            found = child;
    return found;
}

static uint32_t most_uneven_part(const struct search *search, uint32_t node) {
    for (uint32_t child; (child = explaining_child(search, node)) != NONE;)
        node = child;
    return node;
}

/* At a critical section or a lock, each thread waits for whichever came before it. So one that is late for
 * having waited there is not to blame either. */
struct culprit culprit_among_threads(const struct run *run, const struct outline *outline,
                                     const struct loss_row *loss) {
    const struct run_node *nodes = outline->run.nodes.items;
    const struct run_wait *wait = run_wait_of(&run->parallel.teams, nodes[loss->node].name);
    if (!wait || region_kind(&run->regions, nodes[loss->node].name) >= CONSTRUCT_TASKWAIT)
        return NO_CULPRIT;
    if (wait->lateness_ns / run->parallel.ranks < explaining_part * loss->waiting_ns)
        return (struct culprit){NONE, NONE, NONE, .anonymity = CULPRIT_CHANGES, .is_thread = true};
    if (wait->lock_wait_ns >= explaining_part * wait->most_lateness_ns)
        return NO_CULPRIT;
    uint32_t region = loss->node;
    while (region != RUN_ROOT && region_kind(&run->regions, nodes[region].name) != CONSTRUCT_PARALLEL)
        region = nodes[region].parent;
    if (!slowest_stands_out(wait->most_lateness_ns, wait->range_ns))
        return (struct culprit){NONE, NONE, region, wait->most_lateness_ns, CULPRIT_SEVERAL, true};
    const struct search search = {run, outline, wait, loss->kind == LOSS_AT_END ? NONE : loss->node};
    return (struct culprit){run->ranks > 1 ? wait->latest_rank : NONE, wait->latest_thread,
                            most_uneven_part(&search, region), wait->most_lateness_ns, .is_thread = true};
}
