#include "analysis/comparison.h"

#include "analysis/flat.h"
#include "profile/run/numbering.h"

static uint32_t region_named(struct comparison *comparison, struct text text) {
    const struct name *name = names_intern(&comparison->names, text);
    if (name->id == comparison->regions.count)
        VEC_PUSH(comparison->regions, {name});
    return name->id;
}

static double value_in(const struct compared_run *run, uint32_t measure, size_t region) {
    return region < run->of[measure].count ? run->of[measure].items[region] : 0;
}

static void add_value(struct compared_run *run, uint32_t measure, size_t region, double value) {
    if (region >= run->of[measure].count)
        VEC_RESIZE(run->of[measure], region + 1);
    run->of[measure].items[region] += value;
}

double *comparison_figure(struct comparison *comparison, struct text name) {
    struct compared_run *run = &VEC_LAST(comparison->runs);
    const uint32_t row = region_named(comparison, name);
    add_value(run, MEASURE_TOTAL, row, 0);
    return &run->of[MEASURE_TOTAL].items[row];
}

/* The first run names the metrics. Gives NONE for one that it lacks. */
static uint32_t measure_for(struct comparison *comparison, const struct run *run,
                            const struct metric *metric) {
    const struct text name = run_text(run, metric->name), title = run_text(run, metric->title);
    if (comparison->runs.count == 0)
        VEC_PUSH(comparison->metrics,
                 {name_new(&comparison->storage, name.start, name.length, 0),
                  name_new(&comparison->storage, title.start, title.length, 0), metric->unit});
    for (uint32_t i = 0; i < comparison->metrics.count; i++) {
        if (text_is(name, comparison->metrics.items[i].name->text)) {
            comparison->metrics.items[i].runs++;
            return MEASURE_METRICS + i;
        }
    }
    return NONE;
}

/* The part of `added_ns` that the busiest threads had. */
static double busiest_share(const struct spread *spread, uint32_t row, uint128 added_ns) {
    const struct spread_row *busiest = &spread->over_ranks.items[row];
    const double busiest_ns = busiest->ns.sum;
    return busiest->ns.count > 0 && busiest_ns < (double)added_ns ? busiest_ns / (double)added_ns : 1;
}

static uint32_t series_row(const struct outline *outline, const struct flat_row *row) {
    const struct outline_node *node = &outline->nodes.items[row->node];
    return outline->run.regions.by_name.items[node->members > 0 ? node->lowest : row->name].first_alike;
}

/* A region that is tiny, or lies inside a parallel region, has no sums. It gets its busiest thread's work. */
static double busiest_work_ns(const struct run *run, const struct spreads *spreads,
                              const struct outline *outline, const struct flat_row *row) {
    const bool is_series = outline->nodes.items[row->node].members > 0;
    const uint32_t name = is_series ? series_row(outline, row) : row->name;
    const struct parallel_sums *sums = parallel_sums_of(&run->parallel, name, is_series);
    if (sums || region_is_waiting(&run->regions, row->name))
        return sums ? sums->most_useful_ns : 0;
    const spread_rows *rows = &(is_series ? &spreads->series : &spreads->names)->over_ranks;
    return name < rows->count ? (double)rows->items[name].most_work_ns : 0;
}

typedef VEC(double) scale_vec;

/* A row adds up the busiest thread of each call path and of each member of a series. That is too much if
 * threads came by different paths, as they do in TAU's files, where a worker's regions have no enclosing
 * node. */
static void scale_to_busiest(const struct spreads *spreads, const struct outline *outline,
                             const struct flat *flat, scale_vec *scales) {
    VEC(struct {
        uint128 added_ns;
        bool is_folded;
    }) series = {0};
    VEC_RESIZE(series, outline->run.names.count);
    for (size_t i = 0; i < flat->rows.count; i++) {
        const struct flat_row *row = &flat->rows.items[i];
        const uint32_t at = series_row(outline, row);
        series.items[at].added_ns += row->time.busiest_total;
        series.items[at].is_folded |= outline->nodes.items[row->node].members > 0;
    }
    for (size_t i = 0; i < flat->rows.count; i++) {
        const struct flat_row *row = &flat->rows.items[i];
        const uint32_t at = series_row(outline, row);
        VEC_PUSH(*scales, series.items[at].is_folded
                              ? busiest_share(&spreads->series, at, series.items[at].added_ns)
                              : busiest_share(&spreads->names, row->name, row->time.busiest_total));
    }
    VEC_FREE(series);
}

void comparison_add(struct comparison *comparison, enum side side, const struct run *run,
                    const struct spreads *spreads, const struct view_options *options) {
    struct outline outline = {0};
    struct flat flat = {0};
    struct compared_run kept = {side, run->ranks, run->threads, run_has_mpi(run)};
    outline_build(&outline, run, usual_outline_rules(options));
    flat_build(&flat, &outline.run);
    SCOPED_VEC scale_vec scales = {0};
    if (run->threads > 1)
        scale_to_busiest(spreads, &outline, &flat, &scales);
    uint32_t measures[MAX_METRICS];
    for (size_t m = 0; m < run->metrics.count; m++)
        measures[m] = measure_for(comparison, run, &run->metrics.items[m].declared);
    for (size_t i = 0; i < flat.rows.count; i++) {
        const struct flat_row *row = &flat.rows.items[i];
        const uint32_t index = region_named(comparison, run_label(&outline.run, row->name));
        struct compared_region *region = &comparison->regions.items[index];
        region->is_series |= outline.nodes.items[row->node].members > 0;
        region->is_estimated |= (row->flags & NODE_ESTIMATED) != 0;
        region->is_waiting |= region_is_waiting(&run->regions, row->name);
        region->is_matched |= outline_node_matches(&outline, row->node, options);
        const double scale = scales.count > 0 ? scales.items[i] : 1;
        add_value(&kept, MEASURE_TOTAL, index, scale * (double)row->time.busiest_total / run->ranks);
        add_value(&kept, MEASURE_SELF, index, scale * (double)row->time.busiest_self / run->ranks);
        add_value(&kept, MEASURE_CALLS, index, (double)row->calls);
        if (kept.has_mpi)
            add_value(&kept, MEASURE_WORK, index, busiest_work_ns(run, spreads, &outline, row));
        for (uint32_t m = 0; m < run->metrics.count; m++) {
            const struct run_metric *metric = &run->metrics.items[m];
            const double value =
                metric_over_ranks(metric, metric_over_threads(metric, columns_at(&flat.columns, m, i)));
            if (measures[m] != NONE)
                add_value(&kept, measures[m], index,
                          metric->declared.over_threads == COMBINE_MOST ? scale * value : value);
        }
    }
    VEC_PUSH(comparison->runs, kept);
    flat_free(&flat);
    outline_free(&outline);
}

/* The series that a region would belong to if its run had enough members; NONE if no run has such a series.
 */
static uint32_t series_for(const struct comparison *comparison, const struct name *name, char_vec *buffer) {
    struct text pattern;
    for (uint32_t i = 0; (pattern = numbered_pattern(name_text(name), i, buffer)).length > 0; i++) {
        const struct name *series = names_find(&comparison->names, pattern.start, pattern.length);
        if (series && comparison->regions.items[series->id].is_series)
            return series->id;
    }
    return NONE;
}

/* Eight iterations must be compared with twelve as one series, though only the twelve are folded. */
static void join_short_series(struct comparison *comparison) {
    SCOPED_VEC char_vec buffer = {0};
    for (size_t i = 0; i < comparison->regions.count; i++) {
        const uint32_t series = series_for(comparison, comparison->regions.items[i].name, &buffer);
        for (size_t r = 0; series != NONE && r < comparison->runs.count; r++) {
            struct compared_run *run = &comparison->runs.items[r];
            for (uint32_t measure = 0; measure < MEASURES; measure++) {
                if (i < run->of[measure].count) {
                    add_value(run, measure, series, value_in(run, measure, i));
                    run->of[measure].items[i] = 0;
                }
            }
        }
    }
}

void comparison_finish(struct comparison *comparison) {
    bool has_series = false;
    for (size_t i = 0; i < comparison->regions.count; i++)
        has_series |= comparison->regions.items[i].is_series;
    if (has_series)
        join_short_series(comparison);
    const struct change whole = change_in(comparison, WHOLE_PROGRAM, MEASURE_TOTAL);
    comparison->slower_ns = MAX(whole.mean[BEFORE], whole.mean[AFTER]);
}

void comparison_free(struct comparison *comparison) {
    for (size_t i = 0; i < comparison->runs.count; i++)
        for (size_t measure = 0; measure < MEASURES; measure++)
            VEC_FREE(comparison->runs.items[i].of[measure]);
    VEC_FREE(comparison->metrics);
    arena_free(&comparison->storage);
    VEC_FREE(comparison->runs);
    VEC_FREE(comparison->regions);
    names_free(&comparison->names);
}

struct change change_in(const struct comparison *comparison, size_t region, uint32_t measure) {
    struct statistics sides[SIDES] = {0};
    for (size_t i = 0; i < comparison->runs.count; i++)
        statistics_add(&sides[comparison->runs.items[i].side],
                       value_in(&comparison->runs.items[i], measure, region));
    const double before = statistics_mean(&sides[BEFORE]), after = statistics_mean(&sides[AFTER]);
    return (struct change){{before, after},
                           after - before,
                           MAX(sides[BEFORE].max - sides[BEFORE].min, sides[AFTER].max - sides[AFTER].min)};
}

bool change_is_noise(const struct change *change) {
    return change->range > 0 && fabs(change->amount) <= change->range;
}

double comparison_share(const struct comparison *comparison, const struct change *time) {
    return percent_of(MAX(time->mean[BEFORE], time->mean[AFTER]), comparison->slower_ns);
}

size_t comparison_runs_with_mpi(const struct comparison *comparison) {
    size_t count = 0;
    for (size_t i = 0; i < comparison->runs.count; i++)
        count += comparison->runs.items[i].has_mpi;
    return count;
}

static uint32_t largest_own_change(const struct comparison *comparison, const struct change *whole,
                                   bool may_be_waiting) {
    uint32_t cause = NONE;
    double cause_ns = 0;
    for (uint32_t i = 0; i < comparison->regions.count; i++) {
        const struct change self = change_in(comparison, i, MEASURE_SELF);
        if (self.amount * whole->amount > cause_ns * whole->amount && !change_is_noise(&self) &&
            (may_be_waiting || !comparison->regions.items[i].is_waiting)) {
            cause = i;
            cause_ns = self.amount;
        }
    }
    return cause;
}

uint32_t comparison_cause(const struct comparison *comparison) {
    const struct change whole = change_in(comparison, WHOLE_PROGRAM, MEASURE_TOTAL);
    const uint32_t cause = change_is_noise(&whole) ? NONE : largest_own_change(comparison, &whole, true);
    if (cause == NONE || !comparison->regions.items[cause].is_waiting ||
        comparison_runs_with_mpi(comparison) < comparison->runs.count)
        return cause;
    const uint32_t worker = largest_own_change(comparison, &whole, false);
    return worker != NONE && change_in(comparison, worker, MEASURE_WORK).amount / whole.amount >= 0.5 ? worker
                                                                                                      : cause;
}
