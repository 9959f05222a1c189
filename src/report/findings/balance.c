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

static uint32_t name_of(const struct evidence *evidence, const struct imbalance *imbalance) {
    return evidence->outline.run.nodes.items[imbalance->node].name;
}

/* `elsewhere` is empty, or says where the other ranks are if that may be the work and this the wait. */
static void tell_rank_imbalance(struct evidence *evidence, const struct imbalance *cause,
                                const char *elsewhere) {
    const struct place_label region = mention(&evidence->outline, cause->node);
    const double ns = cause->is_alone ? cause->most_ns : cause->lost_ns;
    const struct finding finding = about_time(evidence, "imbalance", "ranks", cause->node, ns);
    const struct label time = duration(ns), share = share_of_run(evidence, ns);
    if (cause->is_alone) {
        offer(evidence, finding, "Rank %u alone spends %s in %s, %s of the run%s", cause->rank, time.text,
              region.text, share.text, elsewhere);
        map_put(&evidence->told_names, name_of(evidence, cause), 1);
    } else if (cause->rank == NONE) {
        offer(evidence, finding,
              "The slowest rank in %s changes from step to step, which costs %s, %s of the run", region.text,
              time.text, share.text);
    } else {
        offer(evidence, finding, "Rank %u spends %s more than the mean in %s, %s of the run%s", cause->rank,
              time.text, region.text, share.text, elsewhere);
    }
    evidence->waiting_ns += cause->lost_ns;
}

/* True if the run times its barriers, and they are too short for that loss. */
static bool barriers_deny(const struct evidence *evidence, double lost_ns) {
    const struct run *tree = &evidence->outline.run;
    double barriers_ns = 0;
    for (uint32_t node = RUN_ROOT + 1; node < tree->nodes.count; node++)
        if (is_named_as_barrier(run_label(tree, tree->nodes.items[node].name)))
            barriers_ns += (double)tree->nodes.items[node].time.busiest_total / tree->ranks;
    return barriers_ns > 0 && barriers_ns < lost_ns / 2;
}

/* Ranks that do other work meanwhile have divided the labour, and lose nothing. */
static void judge(struct evidence *evidence, const struct imbalance *cause, const struct imbalance *mirror) {
    const struct run *tree = &evidence->outline.run;
    const uint32_t signs = imbalance_signs_of_waiting(cause, tree);
    const uint32_t mirrors_signs = mirror ? imbalance_signs_of_waiting(mirror, tree) : 0;
    const bool is_other_work =
        mirror && mirrors_signs == 0 && (!mirror->is_on_all || barriers_deny(evidence, cause->lost_ns));
    const bool is_told = evidence->waited_for != NONE &&
                         imbalances_overlap(cause, &(struct imbalance){evidence->waited_for}, tree);
    if (is_told || is_other_work || !is_worth_telling(evidence, cause->lost_ns, cause->most_ns))
        return;
    char elsewhere[sizeof(struct place_label) + 32] = "";
    if (mirrors_signs > signs)
        map_put(&evidence->told_names, name_of(evidence, mirror), 1);
    else if (mirror)
        snprintf(elsewhere, sizeof elsewhere, ", while others are in %s",
                 mention(&evidence->outline, mirror->node).text);
    else if (signs & SIGN_NAME)
        snprintf(elsewhere, sizeof elsewhere, ", and may be waiting there");
    tell_rank_imbalance(evidence, cause, elsewhere);
}

/* What looks like a wait is explained by the first cause, or by nothing. */
static void drop_explained(imbalances *suspects, struct imbalance cause, const struct imbalance *mirror,
                           const struct run *tree) {
    const struct imbalance other = mirror ? *mirror : cause;
    size_t kept = 0;
    for (size_t i = 0; i < suspects->count; i++) {
        const struct imbalance *suspect = &suspects->items[i];
        if (!imbalances_overlap(suspect, &cause, tree) && !imbalances_overlap(suspect, &other, tree) &&
            imbalance_signs_of_waiting(suspect, tree) == 0)
            suspects->items[kept++] = *suspect;
    }
    suspects->count = kept;
}

void find_rank_imbalance(struct evidence *evidence) {
    enum { MOST_CAUSES = 3 };
    const struct run *tree = &evidence->outline.run;
    SCOPED_VEC imbalances all = {0}, suspects = {0};
    imbalances_of_outline(&all, &evidence->outline, evidence->run);
    for (size_t i = RUN_ROOT + 1; i < all.count; i++)
        if (all.items[i].has_waits &&
            percent_of(all.items[i].range_ns, evidence->run_ns) >= LEAST_PERCENT_LOST)
            VEC_PUSH(suspects, all.items[i]);
    for (size_t round = 0; round < MOST_CAUSES && suspects.count > 0; round++) {
        const struct imbalance *cause = imbalance_cause(suspects.items, suspects.count, tree);
        const struct imbalance *mirror = imbalance_mirror(cause, suspects.items, suspects.count, tree);
        judge(evidence, cause, mirror);
        drop_explained(&suspects, *cause, mirror, tree);
    }
}

/* An inner region that loses nearly as much says more. */
void find_thread_imbalance(struct evidence *evidence) {
    static const double nearly_as_much = 0.8;
    const struct run *run = evidence->run;
    const struct outline *outline = &evidence->outline;
    SCOPED_VEC imbalances all = {0};
    if (run->threads > 1 && !run_has_openmp(run)) /* else their waiting was measured */
        imbalances_of_threads(&all, outline);
    uint32_t worst = NONE;
    double worst_lost_ns = 0;
    for (uint32_t node = RUN_ROOT + 1; node < all.count; node++) {
        const struct run_node *region = &outline->run.nodes.items[node];
        const double lost_ns = all.items[node].lost_ns;
        if (is_worth_telling(evidence, lost_ns, all.items[node].most_ns) &&
            lost_ns > (region->parent == worst ? nearly_as_much : 1) * worst_lost_ns &&
            !is_named_as_barrier(run_label(&outline->run, region->name))) {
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

static size_t count_alike(const struct series *series, const struct series_outlier *outlier) {
    size_t count = 0;
    for (size_t i = 0; i < series->points.count; i++)
        count +=
            (double)series->points.items[i].ns - trend_at(&series->trend, i) >= 0.75 * outlier->excess_ns;
    return count;
}

/* A step of up to `explained_ns` is no news. */
static void tell_outlier(struct evidence *evidence, const struct series *series, uint32_t node,
                         double explained_ns) {
    enum { LEAST_PERCENT = 3 };
    const struct run *run = evidence->run;
    const struct series_outlier *outlier = series->outliers.items;
    const double excess_ns = series->outliers.count > 0 ? outlier->excess_ns / run->ranks : 0;
    if (excess_ns < LEAST_LOST_NS || percent_of(excess_ns, evidence->run_ns) < LEAST_PERCENT)
        return;
    const struct series_point *point = &series->points.items[outlier->point];
    const double usual_ns = trend_at(&series->trend, outlier->point) / run->ranks;
    if (excess_ns < usual_ns || usual_ns + excess_ns <= explained_ns)
        return;
    const bool is_inside = outlier->cause != NONE && outlier->cause != node;
    char cause[sizeof(struct place_label) + 160];
    struct output words = output_to_string(cause, sizeof cause);
    if (outlier->slow_rank != NONE)
        put_format(&words, "; rank %u was slow%s", outlier->slow_rank,
                   outlier->slow_point == outlier->point ? "" : " a step earlier");
    else if (is_inside)
        put_string(&words, ", mostly");
    if (is_inside)
        put_format(&words, " in %s", mention(&evidence->outline, outlier->cause).text);
    const size_t alike = count_alike(series, outlier);
    if (alike > 1)
        put_format(&words, "; there are %s such steps", count_of(alike).text);
    offer(evidence, about_time(evidence, "outlier", "series", is_inside ? outlier->cause : node, excess_ns),
          "%s takes %s where %s is usual%s", mention_name(run, point->name).text,
          duration((double)point->ns / run->ranks).text, duration(usual_ns).text, output_string(&words));
}

static double median_ns(const struct evidence *evidence, const struct series *series, size_t first,
                        size_t count) {
    SCOPED_VEC VEC(double) values = {0};
    for (size_t i = first; i < first + count; i++)
        VEC_PUSH(values, (double)series->points.items[i].ns / evidence->run->ranks);
    return trend_fit(values.items, values.count).median;
}

/* The ends are compared, so that a jump counts as well as a slope. Gives the time of a late step if it told.
 */
static double tell_slowing(struct evidence *evidence, const struct series *series, uint32_t node) {
    const size_t count = series->points.count, part = MAX(count / 10, 3);
    const double first_ns = median_ns(evidence, series, 0, part),
                 last_ns = median_ns(evidence, series, count - part, part);
    const double least_factor = series->trend.slope > 0 ? 1.3 : 2, beyond_outliers_ns = 1.5 * last_ns;
    double added_ns = 0;
    for (size_t i = 0; i < count; i++)
        added_ns +=
            fmin((double)series->points.items[i].ns / evidence->run->ranks, beyond_outliers_ns) - first_ns;
    if (last_ns < least_factor * first_ns || added_ns < LEAST_LOST_NS ||
        percent_of(added_ns, evidence->run_ns) < LEAST_PERCENT_LOST)
        return 0;
    offer(evidence, about_time(evidence, "slowing", "series", node, added_ns),
          "%s slows from %s to %s over %s, which adds %s of the run", mention(&evidence->outline, node).text,
          duration(first_ns).text, duration(last_ns).text, plural(count, "step").text,
          share_of_run(evidence, added_ns).text);
    return beyond_outliers_ns;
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
        const uint32_t node = list.items[i].item;
        const double explained_ns =
            series.points.count >= LONG_SERIES ? tell_slowing(evidence, &series, node) : 0;
        tell_outlier(evidence, &series, node, explained_ns);
        series_free(&series);
    }
}
