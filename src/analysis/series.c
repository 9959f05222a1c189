#include "analysis/series.h"

#include "analysis/imbalance.h"
#include "analysis/sums.h"

#include <math.h>
#include <stdlib.h>

/* One of the source's nodes. A name has several if the series' parent is itself part of a series. */
struct member {
    double number;
    uint32_t name;
    uint32_t source;
};

struct builder {
    struct series *series;
    const struct outline *outline;
    const struct run *source;
    uint32_t node;
    VEC(struct member) members; /* in numeric order; those of one point stand together */
    index_vec first_member;     /* by point, and one more */
    index_vec pending;
};

static int by_number(const void *a, const void *b) {
    const struct member *ours = a, *theirs = b;
    if (ours->number != theirs->number)
        return ours->number < theirs->number ? -1 : 1;
    return ORDER(ours->name, theirs->name);
}

static void list_members(struct builder *builder) {
    const struct outline *outline = builder->outline;
    bool is_sorted = true;
    for (uint32_t source = outline->nodes.items[builder->node].source; source != NONE;
         source = outline->next_source.items[source]) {
        const struct run_node *node = &builder->source->nodes.items[source];
        if (outline->node_of.items[node->parent] == builder->node)
            continue;
        const struct member member = {outline->run.regions.by_name.items[node->name].number, node->name,
                                      source};
        is_sorted &= builder->members.count == 0 || by_number(&VEC_LAST(builder->members), &member) <= 0;
        VEC_PUSH(builder->members, member);
    }
    if (!is_sorted)
        qsort(builder->members.items, builder->members.count, sizeof *builder->members.items, by_number);
}

static void list_points(struct builder *builder) {
    struct series *series = builder->series;
    for (uint32_t i = 0; i < builder->members.count; i++) {
        const struct member *member = &builder->members.items[i];
        if (i == 0 || member->name != member[-1].name) {
            VEC_PUSH(series->points, {.name = member->name, .number = member->number});
            VEC_PUSH(builder->first_member, i);
        }
        VEC_LAST(series->points).calls += builder->source->nodes.items[member->source].calls;
        VEC_LAST(series->points).ns += builder->source->nodes.items[member->source].time.busiest_total;
    }
    VEC_PUSH(builder->first_member, (uint32_t)builder->members.count);
}

/* Gaps under a microsecond a rank are the jitter of the clock and the caches. */
static void find_outliers(struct series *series, uint32_t ranks, size_t most) {
    const double least_gap_ns = 1000.0 * ranks;
    SCOPED_VEC VEC(double) values = {0};
    SCOPED_VEC candidate_vec outliers = {0};
    VEC_RESIZE(values, series->points.count);
    for (size_t i = 0; i < values.count; i++) {
        values.items[i] = (double)series->points.items[i].ns;
        statistics_add(&series->ns, values.items[i]);
    }
    series->trend = trend_fit(values.items, values.count);
    for (uint32_t i = 0; i < values.count; i++) {
        const double gap_ns = fabs(values.items[i] - trend_at(&series->trend, i));
        series->points.items[i].is_outlier =
            gap_ns > least_gap_ns && trend_is_outlier(&series->trend, i, values.items[i]);
        if (series->points.items[i].is_outlier)
            VEC_PUSH(outliers, {i, i, .weight = gap_ns});
    }
    series->outlier_count = outliers.count;
    const size_t shown = choose_rows(&outliers, &USUAL_VIEW_OPTIONS, MAX(MIN(most, outliers.count), 1));
    for (size_t i = 0; i < shown; i++) {
        const uint32_t point = outliers.items[i].item;
        VEC_PUSH(series->outliers,
                 {point, NONE, values.items[point] - trend_at(&series->trend, point), .slow_rank = NONE});
    }
}

/* Lists a point's nodes and all in them, less those that lie inside one that the outline merges them with. */
static void list_sources(struct builder *builder, size_t point, index_vec *list) {
    const struct run_node *sources = builder->source->nodes.items;
    const uint32_t *node_of = builder->outline->node_of.items;
    list->count = 0;
    for (uint32_t i = builder->first_member.items[point]; i < builder->first_member.items[point + 1]; i++)
        VEC_PUSH(builder->pending, builder->members.items[i].source);
    while (builder->pending.count > 0) {
        const uint32_t source = builder->pending.items[--builder->pending.count];
        if (node_of[source] != node_of[sources[source].parent])
            VEC_PUSH(*list, source);
        for (uint32_t child = sources[source].first_child; child != NONE; child = sources[child].next_sibling)
            VEC_PUSH(builder->pending, child);
    }
}

/* Adds, by the outline's node, the elapsed times of a point and their ranges over the ranks. */
static void add_times(struct builder *builder, size_t point, struct sums *times, struct sums *ranges) {
    const struct run *source = builder->source;
    SCOPED_VEC index_vec list = {0};
    list_sources(builder, point, &list);
    for (size_t i = 0; i < list.count; i++) {
        const uint32_t node = builder->outline->node_of.items[list.items[i]];
        sums_add(times, node, source->nodes.items[list.items[i]].time.busiest_total);
        if (ranges && source->ranks > 1)
            sums_add(ranges, node, (uint128)imbalance_of(source, list.items[i]).range_ns);
    }
}

/* An outlier beside ordinary neighbours, which also follow the trend of each child. */
struct comparison {
    struct sums own;
    struct sums ordinary;
    struct sums ordinary_ranges;
    size_t ordinary_points;
};

static void compare_with_neighbours(struct builder *builder, size_t point, struct comparison *comparison) {
    enum { NEIGHBOURS = 8, FARTHEST = 1000 };
    const struct series_point *points = builder->series->points.items;
    add_times(builder, point, &comparison->own, NULL);
    for (size_t gap = 1; gap <= FARTHEST && comparison->ordinary_points < NEIGHBOURS; gap++) {
        const size_t sides[] = {point - gap, point + gap};
        for (size_t i = 0; i < COUNT_OF(sides); i++) {
            if (sides[i] < builder->series->points.count && !points[sides[i]].is_outlier) {
                add_times(builder, sides[i], &comparison->ordinary, &comparison->ordinary_ranges);
                comparison->ordinary_points++;
            }
        }
    }
}

static double excess_in(const struct comparison *comparison, uint32_t node) {
    return (double)sums_at(&comparison->own, node) -
           (double)sums_at(&comparison->ordinary, node) / (double)MAX(comparison->ordinary_points, 1);
}

/* Adds the nodes of a point in which the ranks lay further apart than usual, by half of `excess_ns` or more.
 */
static void add_suspects(struct builder *builder, size_t point, const struct comparison *comparison,
                         double excess_ns, imbalances *suspects) {
    SCOPED_VEC index_vec list = {0};
    list_sources(builder, point, &list);
    for (size_t i = 0; i < list.count; i++) {
        struct imbalance suspect = imbalance_of(builder->source, list.items[i]);
        const double usual_ns =
            (double)sums_at(&comparison->ordinary_ranges, builder->outline->node_of.items[suspect.node]) /
            (double)MAX(comparison->ordinary_points, 1);
        suspect.range_ns -= usual_ns;
        if (suspect.range_ns >= excess_ns / 2)
            VEC_PUSH(*suspects, suspect);
    }
}

/* The others may wait for a slow rank only as the next step begins. */
static void blame_rank(struct builder *builder, struct series_outlier *outlier,
                       const struct comparison *comparison) {
    const struct run *source = builder->source;
    const double excess_ns = outlier->excess_ns / source->ranks;
    SCOPED_VEC imbalances suspects = {0};
    add_suspects(builder, outlier->point, comparison, excess_ns, &suspects);
    const size_t own_count = suspects.count;
    if (own_count > 0 && outlier->point > 0)
        add_suspects(builder, outlier->point - 1, comparison, excess_ns, &suspects);
    const struct imbalance *cause = imbalance_cause(suspects.items, own_count, source);
    if (cause && imbalance_may_be_waiting(cause, source))
        cause = imbalance_cause(suspects.items, suspects.count, source);
    if (!cause || (imbalance_signs_of_waiting(cause, source) & SIGN_NAME))
        return;
    outlier->cause = builder->outline->node_of.items[cause->node];
    outlier->cause_excess_ns = cause->range_ns * source->ranks;
    outlier->slow_rank = cause->rank;
    outlier->slow_point = outlier->point - (cause >= suspects.items + own_count);
}

/* Goes down for as long as one child accounts for more than half of the excess. */
static void explain(struct builder *builder, struct series_outlier *outlier) {
    const struct run_node *nodes = builder->outline->run.nodes.items;
    struct comparison comparison = {0};
    compare_with_neighbours(builder, outlier->point, &comparison);
    const double whole = excess_in(&comparison, builder->node);
    double unexplained = whole;
    for (uint32_t child = nodes[builder->node].first_child; child != NONE; child = nodes[child].next_sibling)
        unexplained -= excess_in(&comparison, child);
    if (whole != 0 && unexplained / whole >= 0.5) {
        outlier->cause = builder->node;
        outlier->cause_excess_ns = unexplained;
    }
    for (uint32_t node = nodes[builder->node].first_child; whole != 0 && node != NONE;) {
        const double excess = excess_in(&comparison, node);
        const bool explains = excess / whole > 0.5;
        if (explains) {
            outlier->cause = node;
            outlier->cause_excess_ns = excess;
        }
        node = explains ? nodes[node].first_child : nodes[node].next_sibling;
    }
    if (builder->source->ranks > 1 && outlier->excess_ns > 0)
        blame_rank(builder, outlier, &comparison);
    sums_free(&comparison.ordinary_ranges);
    sums_free(&comparison.own);
    sums_free(&comparison.ordinary);
}

static bool has_matching_member(const struct outline *outline, const struct run *source, uint32_t node,
                                const struct view_options *options) {
    bool matches = outline_node_matches(outline, node, options);
    for (uint32_t i = outline->nodes.items[node].source; !matches && i != NONE;
         i = outline->next_source.items[i])
        matches = name_matches(options, run_text(source, source->nodes.items[i].name).start);
    return matches;
}

void series_list(const struct outline *outline, const struct run *source, const struct view_options *options,
                 candidate_vec *list) {
    const struct run *tree = &outline->run;
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        const struct outline_node *detail = &outline->nodes.items[i];
        const struct run_node *node = &tree->nodes.items[i];
        if (detail->members > 0 && node_ran(node) && detail->depth <= options->depth &&
            has_matching_member(outline, source, i, options))
            VEC_PUSH(*list,
                     {i, detail->source, tree->names.items[node->name], node_weight(node, options->sort),
                      percent_of_run(tree, node->time.busiest_total)});
    }
}

void series_build(struct series *series, const struct outline *outline, const struct run *source,
                  uint32_t node, size_t most_outliers) {
    struct builder builder = {series, outline, source, node};
    list_members(&builder);
    list_points(&builder);
    find_outliers(series, source->ranks, most_outliers);
    for (size_t i = 0; i < series->outliers.count; i++)
        explain(&builder, &series->outliers.items[i]);
    VEC_FREE(builder.members);
    VEC_FREE(builder.first_member);
    VEC_FREE(builder.pending);
}

void series_free(struct series *series) {
    VEC_FREE(series->points);
    VEC_FREE(series->outliers);
}
