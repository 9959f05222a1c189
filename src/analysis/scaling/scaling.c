#include "analysis/scaling/scaling.h"

#include "analysis/outline.h"

#include <stdlib.h>

struct scaling_reader scaling_reader_for(const struct view_options *options) {
    return (struct scaling_reader){.totals.names.depth = options->depth,
                                   .selves.names = {.of_self_time = true, .depth = options->depth}};
}

void scaling_see_rank(const struct run *run, const struct merged_rank *rank, void *context) {
    struct scaling_reader *reader = context;
    spreads_add_rank(&reader->totals, run, rank);
    spreads_add_rank(&reader->selves, run, rank);
    reader->ranks = MAX(reader->ranks, ranks_implied_by(&rank->profile->process));
}

void scaling_reader_free(struct scaling_reader *reader) {
    spreads_free(&reader->totals);
    spreads_free(&reader->selves);
}

/* NONE if the node never ran. */
static uint32_t region_of(const struct scaling *scaling, const struct outline *outline, uint32_t node) {
    const struct text label = run_label(&outline->run, outline->run.nodes.items[node].name);
    const struct name *name = names_find(&scaling->comparison.names, label.start, label.length);
    return name ? name->id : NONE;
}

static struct rank_times rank_times_of(const struct scaling_reader *reader, const struct outline *outline,
                                       uint32_t node) {
    const struct outline_node *detail = &outline->nodes.items[node];
    const bool is_series = detail->members > 0;
    const spread_rows *rows =
        is_series ? &reader->selves.series.over_ranks : &reader->selves.names.over_ranks;
    const uint32_t row = is_series ? outline->run.regions.by_name.items[detail->lowest].first_alike
                                   : outline->run.nodes.items[node].name;
    const struct statistics ns = row < rows->count ? rows->items[row].ns : (struct statistics){0};
    return (struct rank_times){ns.max, ns.sum / outline->run.ranks};
}

/* In an OpenMP construct, threads either run the program's own code or wait. */
enum construct_role { NO_CONSTRUCT, CONSTRUCT_WORKS, CONSTRUCT_WAITS };

static enum construct_role role_of(const struct outline *outline, const struct run_node *node) {
    const uint32_t kind = region_kind(&outline->run.regions, node->name);
    return kind == NONE || kind_is_call(kind) ? NO_CONSTRUCT
           : kind_is_idle(kind)               ? CONSTRUCT_WAITS
                                              : CONSTRUCT_WORKS;
}

static void adjust(struct scaling *scaling, size_t run, uint32_t region, uint32_t measure, double change) {
    if (region == NONE)
        return;
    struct compared_run *compared = &scaling->comparison.runs.items[run];
    VEC_RESIZE(compared->of[measure], scaling->comparison.regions.count);
    compared->of[measure].items[region] = fmax(compared->of[measure].items[region] + change, 0);
}

/* The busiest thread of a barrier is the one that had the least work. Its wait would overstate the loss, and
 * leave the region around the barrier with only that thread's work. The team's mean wait is what was lost. */
static void average_waits_in(struct scaling *scaling, struct outline *outline, uint32_t index) {
    const size_t run = scaling->runs.count - 1;
    struct run_node *nodes = outline->run.nodes.items, *parent = &nodes[index];
    uint128 in_children = 0;
    bool has_waits = false;
    for (uint32_t i = parent->first_child; i != NONE; i = nodes[i].next_sibling) {
        const struct amounts *time = &nodes[i].time;
        in_children += time->busiest_total;
        if (role_of(outline, &nodes[i]) != CONSTRUCT_WAITS || !node_ran(&nodes[i]))
            continue;
        const uint128 mean = time->self / MAX(MAX(nodes[i].threads, parent->threads), 1);
        const uint128 excess = time->busiest_self - MIN(mean, time->busiest_self);
        for (uint32_t measure = MEASURE_TOTAL; measure <= MEASURE_SELF; measure++)
            adjust(scaling, run, region_of(scaling, outline, i), measure,
                   -(double)excess / outline->run.ranks);
        in_children -= MIN(excess, in_children);
        has_waits = true;
    }
    if (!has_waits || in_children >= time_in_children(parent))
        return;
    const uint128 gain = time_in_children(parent) - in_children;
    parent->time.busiest_self += gain;
    adjust(scaling, run, region_of(scaling, outline, index), MEASURE_SELF, (double)gain / outline->run.ranks);
}

/* Finds what a comparison does not keep, for the run that was added last. */
static void study_outline(struct scaling *scaling, const struct outline *outline,
                          const struct scaling_reader *reader) {
    struct scaled_run *kept = &VEC_LAST(scaling->runs);
    SCOPED_VEC index_vec around = {0}; /* by node: its own region, or for teamwork the one around it */
    VEC_RESIZE(kept->over_ranks, scaling->comparison.regions.count);
    for (uint32_t i = RUN_ROOT; i < outline->nodes.count; i++) {
        const struct run_node *node = &outline->run.nodes.items[i];
        const uint32_t region = region_of(scaling, outline, i);
        const uint32_t above = i == RUN_ROOT ? WHOLE_PROGRAM : around.items[node->parent];
        const bool is_teamwork = role_of(outline, node) == CONSTRUCT_WORKS;
        VEC_PUSH(around, is_teamwork || region == NONE ? above : region);
        if (region == NONE)
            continue;
        kept->over_ranks.items[region] = rank_times_of(reader, outline, i);
        if (is_teamwork)
            VEC_PUSH(scaling->teamwork, {(uint32_t)scaling->runs.count - 1, region, above,
                                         (double)node->time.busiest_self / outline->run.ranks});
    }
}

void scaling_add(struct scaling *scaling, const char *folder, struct run_size stated, const struct run *run,
                 const struct scaling_reader *reader, const struct view_options *options) {
    const struct run_size found = {MAX(run->ranks, reader->ranks), threads_of(run)};
    comparison_add(&scaling->comparison, scaling->runs.count == 0 ? BEFORE : AFTER, run, &reader->totals,
                   options);
    VEC_PUSH(
        scaling->runs,
        {.folder = folder,
         .size = stated.ranks > 0 ? stated : found,
         .is_size_stated = stated.ranks > 0,
         .in_profile = {run->ranks, run->threads},
         .busy_cores = busy_cores(run),
         .slowest_rank_ns = run->extremes.count > 0 ? (double)run->extremes.items[RUN_ROOT].most_ns : 0});
    struct outline outline = {0};
    outline_build(&outline, run, usual_outline_rules(options));
    for (uint32_t i = RUN_ROOT; i < outline.nodes.count; i++)
        average_waits_in(scaling, &outline, i);
    study_outline(scaling, &outline, reader);
    outline_free(&outline);
}

static int smallest_first(const void *a, const void *b) {
    return size_order(((const struct scaling_point *)a)->size, ((const struct scaling_point *)b)->size);
}

/* The number of points if there is none of that size. */
static uint32_t point_of(const struct scaling *scaling, struct run_size size) {
    uint32_t point = 0;
    while (point < scaling->points.count && size_order(scaling->points.items[point].size, size) != 0)
        point++;
    return point;
}

static void make_points(struct scaling *scaling) {
    for (size_t i = 0; i < scaling->runs.count; i++)
        if (point_of(scaling, scaling->runs.items[i].size) == scaling->points.count)
            VEC_PUSH(scaling->points, {scaling->runs.items[i].size, .least_ns = INFINITY});
    qsort(scaling->points.items, scaling->points.count, sizeof *scaling->points.items, smallest_first);
    for (size_t i = 0; i < scaling->runs.count; i++) {
        struct scaled_run *run = &scaling->runs.items[i];
        run->point = point_of(scaling, run->size);
        struct scaling_point *point = &scaling->points.items[run->point];
        const double ns = measured_in_run(scaling, i, WHOLE_PROGRAM, MEASURE_TOTAL);
        point->runs++;
        point->least_ns = MIN(point->least_ns, ns);
        point->most_ns = MAX(point->most_ns, ns);
    }
}

/* A base that was built without OpenMP, or run without --parallel, has the work of a construct in the self
 * time of the region around it. Left apart, the construct would seem to be all loss, however well it scales.
 */
static void dissolve_new_constructs(struct scaling *scaling) {
    for (size_t i = 0; i < scaling->teamwork.count; i++) {
        const struct teamwork *work = &scaling->teamwork.items[i];
        if (ran_at(scaling, BASE_POINT, work->construct))
            continue;
        for (uint32_t measure = MEASURE_TOTAL; measure <= MEASURE_CALLS; measure++)
            adjust(scaling, work->run, work->construct, measure,
                   -measured_in_run(scaling, work->run, work->construct, measure));
        adjust(scaling, work->run, work->around, MEASURE_SELF, work->ns);
        scaling->has_dissolved_constructs = true;
    }
}

void scaling_finish(struct scaling *scaling) {
    make_points(scaling);
    dissolve_new_constructs(scaling);
    comparison_finish(&scaling->comparison);
}

void scaling_free(struct scaling *scaling) {
    for (size_t i = 0; i < scaling->runs.count; i++)
        VEC_FREE(scaling->runs.items[i].over_ranks);
    VEC_FREE(scaling->runs);
    VEC_FREE(scaling->points);
    VEC_FREE(scaling->teamwork);
    comparison_free(&scaling->comparison);
}

double measured_in_run(const struct scaling *scaling, size_t run, uint32_t region, uint32_t measure) {
    const struct compared_run *compared = &scaling->comparison.runs.items[run];
    return region < compared->of[measure].count ? compared->of[measure].items[region] : 0;
}

double measured_at(const struct scaling *scaling, uint32_t point, uint32_t region, uint32_t measure) {
    double sum = 0;
    for (size_t i = 0; i < scaling->runs.count; i++)
        if (scaling->runs.items[i].point == point)
            sum += measured_in_run(scaling, i, region, measure);
    return sum / scaling->points.items[point].runs;
}

bool ran_at(const struct scaling *scaling, uint32_t point, uint32_t region) {
    return measured_at(scaling, point, region, MEASURE_CALLS) > 0 ||
           measured_at(scaling, point, region, MEASURE_TOTAL) > 0;
}
