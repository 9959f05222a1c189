#include "analysis/imbalance.h"

struct imbalance imbalance_of(const struct run *run, uint32_t node) {
    const struct node_extremes *extremes = &run->extremes.items[node];
    const uint32_t ranks = run->nodes.items[node].ranks;
    const double most_ns = (double)extremes->most_ns;
    return (struct imbalance){
        .node = node,
        .first = node,
        .rank = extremes->slowest_rank,
        .is_alone = ranks == 1,
        .has_waits = true,
        .most_ns = most_ns,
        .lost_ns = fmax(most_ns - (double)run->nodes.items[node].time.busiest_total / run->ranks, 0),
        .range_ns = most_ns - (ranks < run->ranks ? 0 : (double)extremes->least_ns),
    };
}

static bool is_outermost(const struct outline *outline, const struct run *source, uint32_t node) {
    const uint32_t parent = source->nodes.items[node].parent;
    return parent == NONE || outline->node_of.items[parent] != outline->node_of.items[node];
}

/* The rank that accounts for most of the loss is found as a majority is: in one pass to name it, and one to
 * check. */
static struct imbalance sum_sources(const struct outline *outline, const struct run *source, uint32_t node,
                                    const index_vec *sources) {
    static const double nearly_all = 0.7;
    struct imbalance sum = {node, outline->nodes.items[node].source, NONE, .is_alone = true,
                            .has_waits = true};
    double lead_ns = 0, own_ns = 0;
    for (size_t i = 0; i < sources->count; i++) {
        const struct imbalance part = imbalance_of(source, sources->items[i]);
        sum.is_alone &= part.is_alone && (i == 0 || part.rank == sum.rank);
        sum.most_ns += part.most_ns;
        sum.lost_ns += part.lost_ns;
        sum.range_ns += part.range_ns;
        lead_ns += part.rank == sum.rank ? part.lost_ns : -part.lost_ns;
        if (lead_ns < 0 || i == 0) {
            sum.rank = part.rank;
            lead_ns = fabs(lead_ns);
        }
    }
    for (size_t i = 0; i < sources->count; i++) {
        const struct imbalance part = imbalance_of(source, sources->items[i]);
        own_ns += part.rank == sum.rank ? part.lost_ns : 0;
    }
    if (own_ns < nearly_all * sum.lost_ns)
        sum.rank = NONE;
    return sum;
}

/* As the blocks of a mesh are, and time steps are not. */
static bool is_divided(const struct run *source, const index_vec *members, const struct imbalance *sum) {
    size_t on_all = 0;
    for (size_t i = 0; i < members->count; i++)
        on_all += source->nodes.items[members->items[i]].ranks == source->ranks;
    return 2 * on_all < members->count && !sum->is_alone;
}

void imbalances_of_outline(imbalances *list, const struct outline *outline, const struct run *source) {
    static const double slack = 1.05;
    SCOPED_VEC index_vec sources = {0};
    list->count = 0;
    for (uint32_t node = 0; source->ranks > 1 && node < outline->nodes.count; node++) {
        sources.count = 0;
        for (uint32_t i = outline->nodes.items[node].source; i != NONE; i = outline->next_source.items[i])
            if (is_outermost(outline, source, i))
                VEC_PUSH(sources, i);
        struct imbalance sum = sum_sources(outline, source, node, &sources);
        const struct imbalance *parent =
            node == RUN_ROOT ? &sum : &list->items[outline->run.nodes.items[node].parent];
        const bool is_series = outline->nodes.items[node].members > 0;
        sum.is_by_step = is_series || parent->is_by_step;
        /* If they wait at each step, the slowest rank's steps fit into the region around them. */
        sum.has_waits = parent->has_waits && !(is_series && sum.most_ns > slack * parent->most_ns);
        if (parent->most_ns == 0 || (is_series && is_divided(source, &sources, &sum)))
            sum = (struct imbalance){node, sum.first, NONE};
        VEC_PUSH(*list, sum);
    }
}

bool is_named_for_waiting(struct text label) {
    static const char *const words[] = {"mpi_",     "barrier", "wait",      "sync",      "allreduce",
                                        "exchange", "halo",    "bcast",     "broadcast", "gather",
                                        "recv",     "receive", "communicat"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasestr(label.start, words[i]))
            return true;
    return false;
}

bool imbalance_is_named_for_waiting(const struct imbalance *suspect, const struct run *tree) {
    return !suspect->is_alone && is_named_for_waiting(run_label(tree, tree->nodes.items[suspect->node].name));
}

bool imbalance_may_be_waiting(const struct imbalance *imbalance, const struct run *tree) {
    static const double lost_share_of_few = 0.6; /* one of three ranks loses two thirds of the range */
    return imbalance->lost_ns < lost_share_of_few * imbalance->range_ns ||
           imbalance_is_named_for_waiting(imbalance, tree);
}

static bool lies_inside(const struct run *tree, uint32_t inner, uint32_t outer) {
    uint32_t node = inner;
    while (node > outer)
        node = tree->nodes.items[node].parent;
    return node == outer && inner != outer;
}

/* Waiting spans the same range as its cause. But there most ranks are slow, and here few; failing that, the
 * cause comes first. Of a region and one inside it that explains as much, the inner says more. */
static bool is_better_cause(const struct imbalance *ours, const struct imbalance *theirs,
                            const struct run *tree) {
    static const double clearly = 1.4;
    if (imbalance_is_named_for_waiting(ours, tree) != imbalance_is_named_for_waiting(theirs, tree))
        return imbalance_is_named_for_waiting(theirs, tree);
    if (ours->lost_ns > clearly * theirs->lost_ns || theirs->lost_ns > clearly * ours->lost_ns)
        return ours->lost_ns > theirs->lost_ns;
    if (lies_inside(tree, ours->node, theirs->node) || lies_inside(tree, theirs->node, ours->node))
        return ours->node > theirs->node;
    return ours->first < theirs->first;
}

const struct imbalance *imbalance_cause(const struct imbalance *suspects, size_t count,
                                        const struct run *tree) {
    double widest_ns = 0;
    for (size_t i = 0; i < count; i++)
        widest_ns = fmax(widest_ns, suspects[i].range_ns);
    const struct imbalance *cause = NULL;
    for (size_t i = 0; i < count; i++)
        if (suspects[i].range_ns >= widest_ns / 2 && (!cause || is_better_cause(&suspects[i], cause, tree)))
            cause = &suspects[i];
    return cause;
}
