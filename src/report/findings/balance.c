/* Findings on ranks, threads and steps that take longer than their like. */
#include "report/findings/kinds.h"

#include "analysis/series.h"
#include "base/clock.h"

#include <stdio.h>

enum { LEAST_PERCENT_LOST = 5, LEAST_LOST_NS = NS_PER_SECOND / 50, LEAST_IMBALANCE_PERCENT = 15 };

static bool is_worth_telling(const struct evidence *evidence, double lost_ns, double most_ns) {
    return lost_ns >= LEAST_LOST_NS && percent_of(lost_ns, evidence->run_ns) >= LEAST_PERCENT_LOST &&
           100 * lost_ns >= LEAST_IMBALANCE_PERCENT * (most_ns - lost_ns);
}

static void tell_rank_imbalance(struct evidence *evidence, const struct imbalance *cause) {
    const struct place_label region = mention(&evidence->outline, cause->node);
    struct finding finding = about_time(evidence, "imbalance", "ranks", cause->node, cause->lost_ns);
    const struct label lost = duration(cause->lost_ns), share = share_of_run(evidence, cause->lost_ns);
    if (cause->is_alone) {
        finding = about_time(evidence, "imbalance", "ranks", cause->node, cause->most_ns);
        offer(evidence, finding, "Rank %u alone spends %s in %s, %s of the run", cause->rank,
              duration(cause->most_ns).text, region.text, share_of_run(evidence, cause->most_ns).text);
        evidence->lone_name = evidence->outline.run.nodes.items[cause->node].name;
    } else if (cause->rank == NONE) {
        offer(evidence, finding,
              "The slowest rank in %s changes from step to step, which costs %s, %s of the run", region.text,
              lost.text, share.text);
    } else if (imbalance_is_named_for_waiting(cause, &evidence->outline.run)) {
        offer(evidence, finding,
              "Rank %u spends %s more than the mean in %s, %s of the run, and may be waiting there",
              cause->rank, lost.text, region.text, share.text);
    } else {
        offer(evidence, finding, "Rank %u spends %s more than the mean in %s, %s of the run", cause->rank,
              lost.text, region.text, share.text);
    }
    evidence->waiting_ns = cause->lost_ns;
}

void find_rank_imbalance(struct evidence *evidence) {
    SCOPED_VEC imbalances all = {0}, suspects = {0};
    imbalances_of_outline(&all, &evidence->outline, evidence->run);
    for (size_t i = RUN_ROOT + 1; i < all.count; i++) {
        const struct imbalance *imbalance = &all.items[i];
        if (imbalance->has_waits && percent_of(imbalance->range_ns, evidence->run_ns) >= LEAST_PERCENT_LOST)
            VEC_PUSH(suspects, *imbalance);
    }
    const struct imbalance *cause = imbalance_cause(suspects.items, suspects.count, &evidence->outline.run);
    if (cause && is_worth_telling(evidence, cause->lost_ns, cause->most_ns))
        tell_rank_imbalance(evidence, cause);
}

/* An inner region that loses nearly as much says more. Members of a series may go to different threads by
 * design. */
void find_thread_imbalance(struct evidence *evidence) {
    static const double nearly_as_much = 0.8;
    const struct run *run = evidence->run;
    const struct outline *outline = &evidence->outline;
    uint32_t worst = NONE;
    double worst_lost_ns = 0;
    for (uint32_t node = RUN_ROOT + 1; run->threads > 1 && node < outline->nodes.count; node++) {
        const struct run_node *region = &outline->run.nodes.items[node];
        if (region->threads < 2 || outline->nodes.items[node].is_shared ||
            is_named_for_waiting(run_label(&outline->run, region->name)))
            continue;
        const double most_ns = (double)region->time.busiest_total / run->ranks;
        const double lost_ns = most_ns - (double)region->time.total / region->threads / run->ranks;
        if (is_worth_telling(evidence, lost_ns, most_ns) &&
            lost_ns > (region->parent == worst ? nearly_as_much : 1) * worst_lost_ns) {
            worst = node;
            worst_lost_ns = lost_ns;
        }
    }
    if (worst == NONE)
        return;
    const uint32_t source = outline->nodes.items[worst].source;
    const bool is_one_thread = run->ranks == 1 && outline->next_source.items[source] == NONE;
    offer(evidence, about_time(evidence, "imbalance", "ranks", worst, worst_lost_ns),
          "%s spends %s more than the mean in %s, %s of the run",
          is_one_thread ? label_of("Thread %u", run->extremes.items[source].slowest_thread).text
                        : "The busiest thread",
          duration(worst_lost_ns).text, mention(outline, worst).text,
          share_of_run(evidence, worst_lost_ns).text);
}

static void tell_outlier(struct evidence *evidence, const struct series *series, uint32_t node) {
    enum { LEAST_PERCENT = 3 };
    const struct run *run = evidence->run;
    const struct series_outlier *outlier = series->outliers.items;
    const double excess_ns = series->outliers.count > 0 ? outlier->excess_ns / run->ranks : 0;
    if (excess_ns < LEAST_LOST_NS || percent_of(excess_ns, evidence->run_ns) < LEAST_PERCENT)
        return;
    const struct series_point *point = &series->points.items[outlier->point];
    const double usual_ns = trend_at(&series->trend, outlier->point) / run->ranks;
    if (excess_ns < usual_ns)
        return;
    const bool is_inside = outlier->cause != NONE && outlier->cause != node;
    char cause[sizeof(struct place_label) + 80];
    struct output words = output_to_string(cause, sizeof cause);
    if (outlier->slow_rank != NONE)
        put_format(&words, "; rank %u was slow%s", outlier->slow_rank,
                   outlier->slow_point == outlier->point ? "" : " a step earlier");
    else if (is_inside)
        put_string(&words, ", mostly");
    if (is_inside)
        put_format(&words, " in %s", mention(&evidence->outline, outlier->cause).text);
    offer(evidence, about_time(evidence, "outlier", "series", is_inside ? outlier->cause : node, excess_ns),
          "%s takes %s where %s is usual%s", mention_name(run, point->name).text,
          duration((double)point->ns / run->ranks).text, duration(usual_ns).text, output_string(&words));
}

static void tell_slowing(struct evidence *evidence, const struct series *series, uint32_t node) {
    static const double least_factor = 1.3;
    const struct trend *trend = &series->trend;
    const double first_ns = fmax(trend_at(trend, 0), series->ns.min) / evidence->run->ranks;
    const double last_ns = fmin(trend_at(trend, trend->count - 1), series->ns.max) / evidence->run->ranks;
    const double added_ns = (last_ns - first_ns) / 2 * (double)trend->count;
    if (last_ns >= least_factor * first_ns && added_ns >= LEAST_LOST_NS &&
        percent_of(added_ns, evidence->run_ns) >= LEAST_PERCENT_LOST)
        offer(evidence, about_time(evidence, "slowing", "series", node, added_ns),
              "%s slows from %s to %s over %s, which adds %s of the run",
              mention(&evidence->outline, node).text, duration(first_ns).text, duration(last_ns).text,
              plural(trend->count, "step").text, share_of_run(evidence, added_ns).text);
}

/* Of the longest series. One inside it would only say the same again. */
void find_uneven_steps(struct evidence *evidence) {
    enum { SERIES_EXAMINED = 3 };
    const struct outline *outline = &evidence->outline;
    SCOPED_VEC candidate_vec list = {0};
    SCOPED_VEC VEC(bool) is_in_series = {0};
    VEC_PUSH(is_in_series, false);
    for (uint32_t node = RUN_ROOT + 1; node < outline->nodes.count; node++) {
        const struct run_node *region = &outline->run.nodes.items[node];
        const struct outline_node *detail = &outline->nodes.items[node];
        VEC_PUSH(is_in_series, detail->members > 0 || is_in_series.items[region->parent]);
        if (detail->members > 0 && !is_in_series.items[region->parent] && !detail->is_shared &&
            !detail->is_recursive)
            VEC_PUSH(list, {node, node, .weight = (double)region->time.busiest_total});
    }
    const size_t count = choose_rows(&list, &USUAL_VIEW_OPTIONS, SERIES_EXAMINED);
    for (size_t i = 0; i < count; i++) {
        struct series series = {0};
        series_build(&series, outline, evidence->run, list.items[i].item, 1);
        tell_outlier(evidence, &series, list.items[i].item);
        tell_slowing(evidence, &series, list.items[i].item);
        series_free(&series);
    }
}
