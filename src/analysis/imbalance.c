#include "analysis/imbalance.h"

#include "analysis/sums.h"

struct imbalance imbalance_of(const struct run *run, uint32_t node) {
    const struct node_extremes *extremes = &run->extremes.items[node];
    const uint32_t ranks = run->nodes.items[node].ranks;
    const double most_ns = (double)extremes->most_ns;
    return (struct imbalance){
        .node = node,
        .first = node,
        .rank = extremes->slowest_rank,
        .is_alone = ranks == 1,
        .is_on_all = ranks == run->ranks,
        .has_waits = true,
        .most_ns = most_ns,
        .lost_ns = fmax(most_ns - (double)time_outside_mpi(run, node) / run->ranks, 0),
        .range_ns = most_ns - (ranks < run->ranks ? 0 : (double)extremes->least_ns),
    };
}

static bool is_outermost(const struct outline *outline, const struct run *source, uint32_t node) {
    const uint32_t parent = source->nodes.items[node].parent;
    return parent == NONE || outline->node_of.items[parent] != outline->node_of.items[node];
}

/* Ranks that are equally slow come first by turns, so the load moves only if more ranks do so than are slow
 * at once. */
static uint32_t slowest_of(const struct run *source, const index_vec *sources, const struct imbalance *sum) {
    static const double nearly_all = 0.7;
    struct sums lost_by_rank = {0};
    uint32_t slowest = source->extremes.items[sources->items[0]].slowest_rank;
    for (size_t i = 0; sources->count > 1 && i < sources->count; i++) {
        const struct imbalance part = imbalance_of(source, sources->items[i]);
        if (4 * part.lost_ns * (double)sources->count < sum->lost_ns)
            continue;
        sums_add(&lost_by_rank, part.rank, (uint128)part.lost_ns);
        slowest = sums_at(&lost_by_rank, part.rank) > sums_at(&lost_by_rank, slowest) ? part.rank : slowest;
    }
    const double slow_at_once = source->ranks * (1 - sum->lost_ns / fmax(sum->range_ns, 1));
    const bool moves = sources->count > 1 && (double)lost_by_rank.values.count > slow_at_once + 0.5 &&
                       (double)sums_at(&lost_by_rank, slowest) < nearly_all * sum->lost_ns;
    sums_free(&lost_by_rank);
    return moves ? NONE : slowest;
}

static struct imbalance sum_sources(const struct run *source, uint32_t node, const index_vec *sources) {
    struct imbalance sum = imbalance_of(source, sources->items[0]);
    for (size_t i = 1; i < sources->count; i++) {
        const struct imbalance part = imbalance_of(source, sources->items[i]);
        sum.is_alone &= part.is_alone && part.rank == sum.rank;
        sum.is_on_all &= part.is_on_all;
        sum.most_ns += part.most_ns;
        sum.lost_ns += part.lost_ns;
        sum.range_ns += part.range_ns;
    }
    sum.node = node;
    sum.rank = slowest_of(source, sources, &sum);
    return sum;
}

/* What its parent has for a series: all but the regions beside it that cannot be waits between its steps. */
static double room_for_steps(const struct outline *outline, uint32_t series, double parent_ns) {
    const struct run_node *nodes = outline->run.nodes.items;
    for (uint32_t i = nodes[nodes[series].parent].first_child; i != NONE; i = nodes[i].next_sibling)
        if (2 * nodes[i].calls < (uint64_t)outline->nodes.items[series].members * outline->run.ranks &&
            nodes[i].ranks == outline->run.ranks && i != series)
            parent_ns -= (double)nodes[i].time.busiest_total / outline->run.ranks;
    return parent_ns;
}

/* The slowest rank's time leaves out what was measured in MPI. */
static double elapsed_of(const struct outline *outline, const struct imbalance *imbalance) {
    return fmax(imbalance->most_ns,
                (double)outline->run.nodes.items[imbalance->node].time.busiest_total / outline->run.ranks);
}

/* As the blocks of a mesh are, and time steps are not. */
static bool is_divided(const struct run *source, const index_vec *members, const struct imbalance *sum) {
    size_t on_all = 0;
    for (size_t i = 0; i < members->count; i++)
        on_all += source->nodes.items[members->items[i]].ranks == source->ranks;
    return 2 * on_all < members->count && !sum->is_alone;
}

void imbalances_of_outline(imbalances *list, const struct outline *outline, const struct run *source) {
    static const double slack = 1.02;
    SCOPED_VEC index_vec sources = {0};
    list->count = 0;
    for (uint32_t node = 0; source->ranks > 1 && node < outline->nodes.count; node++) {
        sources.count = 0;
        for (uint32_t i = outline->nodes.items[node].source; i != NONE; i = outline->next_source.items[i])
            if (is_outermost(outline, source, i))
                VEC_PUSH(sources, i);
        struct imbalance sum = sum_sources(source, node, &sources);
        const struct imbalance *parent =
            node == RUN_ROOT ? &sum : &list->items[outline->run.nodes.items[node].parent];
        const bool is_series = outline->nodes.items[node].members > 0;
        sum.is_by_step = is_series || parent->is_by_step;
        /* If they wait at each step, the slowest rank's steps fit into the region around them. */
        sum.has_waits =
            parent->has_waits &&
            !(is_series && sum.most_ns > slack * room_for_steps(outline, node, elapsed_of(outline, parent)));
        if (parent->most_ns == 0 || (is_series && is_divided(source, &sources, &sum)))
            sum = (struct imbalance){node, sum.first, NONE};
        VEC_PUSH(*list, sum);
    }
}

/* Members of a series may go to different threads by design. */
void imbalances_of_threads(imbalances *list, const struct outline *outline) {
    list->count = 0;
    for (uint32_t node = 0; node < outline->nodes.count; node++) {
        const struct run_node *region = &outline->run.nodes.items[node];
        const struct outline_node *detail = &outline->nodes.items[node];
        struct imbalance imbalance = {node, detail->source, NONE};
        imbalance.is_by_step =
            detail->members > 0 || (node != RUN_ROOT && list->items[region->parent].is_by_step);
        if (region->threads > 1 && !detail->is_shared &&
            !region_is_waiting(&outline->run.regions, region->name)) {
            imbalance.most_ns = (double)region->time.busiest_total / outline->run.ranks;
            imbalance.lost_ns = fmax(
                imbalance.most_ns - (double)region->time.total / region->threads / outline->run.ranks, 0);
        }
        VEC_PUSH(*list, imbalance);
    }
}

static bool has_any_word(struct text label, const char *const *words) {
    for (; *words; words++)
        if (strcasestr(label.start, *words))
            return true;
    return false;
}

bool is_named_as_barrier(struct text label) {
    return has_any_word(label, (const char *const[]){"barrier", "wait", "allreduce", NULL});
}

/* The slowest rank waits for nobody, so it leaves such a region at once. That counts for more than a name: an
 * "exchange" may well be physics. */
uint32_t imbalance_signs_of_waiting(const struct imbalance *imbalance, const struct run *tree) {
    static const char *const messages[] = {"mpi_",   "sync", "exchange", "halo",       "bcast", "broadcast",
                                           "gather", "recv", "receive",  "communicat", NULL};
    const struct text label = run_label(tree, tree->nodes.items[imbalance->node].name);
    const bool is_named =
        is_named_as_barrier(label) || (!imbalance->is_alone && has_any_word(label, messages));
    const bool has_no_floor =
        imbalance->is_on_all && 10 * (imbalance->most_ns - imbalance->range_ns) < imbalance->range_ns;
    return (has_no_floor ? SIGN_NO_FLOOR : 0U) | (is_named ? SIGN_NAME : 0U);
}

bool imbalance_may_be_waiting(const struct imbalance *imbalance, const struct run *tree) {
    static const double lost_share_of_few = 0.6; /* one of three ranks loses two thirds of the range */
    return imbalance->lost_ns < lost_share_of_few * imbalance->range_ns ||
           imbalance_signs_of_waiting(imbalance, tree) > 0;
}

bool imbalances_overlap(const struct imbalance *a, const struct imbalance *b, const struct run *tree) {
    const uint32_t outer = MIN(a->node, b->node);
    uint32_t node = MAX(a->node, b->node);
    while (node > outer)
        node = tree->nodes.items[node].parent;
    return node == outer;
}

/* Of a region and one inside it that explains as much, the inner says more. Between others with the same
 * signs, the cause is where few ranks are slow; failing that, it comes first. */
static bool is_better_cause(const struct imbalance *ours, const struct imbalance *theirs,
                            const struct run *tree) {
    static const double clearly = 1.4;
    const bool is_clear =
        ours->lost_ns > clearly * theirs->lost_ns || theirs->lost_ns > clearly * ours->lost_ns;
    const bool overlap = imbalances_overlap(ours, theirs, tree);
    if (overlap && !is_clear)
        return ours->node > theirs->node;
    const uint32_t our_signs = imbalance_signs_of_waiting(ours, tree),
                   their_signs = imbalance_signs_of_waiting(theirs, tree);
    if (!overlap && our_signs != their_signs)
        return our_signs < their_signs;
    return is_clear ? ours->lost_ns > theirs->lost_ns : ours->first < theirs->first;
}

/* One wait may have several causes, so each spans only a part of its range. */
const struct imbalance *imbalance_cause(const struct imbalance *suspects, size_t count,
                                        const struct run *tree) {
    double widest_ns = 0;
    for (size_t i = 0; i < count; i++)
        widest_ns = fmax(widest_ns, suspects[i].range_ns);
    const struct imbalance *cause = NULL;
    for (size_t i = 0; i < count; i++)
        if (suspects[i].range_ns >= widest_ns / 4 && (!cause || is_better_cause(&suspects[i], cause, tree)))
            cause = &suspects[i];
    return cause;
}

const struct imbalance *imbalance_mirror(const struct imbalance *cause, const struct imbalance *suspects,
                                         size_t count, const struct run *tree) {
    const struct imbalance *mirror = NULL;
    for (const struct imbalance *other = suspects; other < suspects + count; other++) {
        if (imbalances_overlap(other, cause, tree) || other->range_ns < cause->range_ns / 2 ||
            (other->rank == cause->rank && cause->rank != NONE))
            continue;
        if (!mirror || imbalance_signs_of_waiting(other, tree) >= imbalance_signs_of_waiting(mirror, tree))
            mirror = other;
    }
    return mirror;
}
