/* The page's series. */
#include "report/html/page.h"

#include "analysis/inspection.h"

enum { FEWEST_MEMBERS = 3, MOST_SERIES = 24, MOST_POINTS = 300 };
enum { MOST_OUTLIERS = 20, MOST_OUTLIERS_IN_ALL = 120, MOST_PARTS = 8 };

struct plotted {
    struct page *page;
    const struct outline *outline;
    uint32_t node;
    struct series series;
};

static bool is_listed(const struct series *series, size_t point) {
    for (size_t i = 0; series->points.items[point].is_outlier && i < series->outliers.count; i++)
        if (series->outliers.items[i].point == point)
            return true;
    return false;
}

static void put_point(struct page *page, const struct series_point *point) {
    json_object(&page->json, NULL);
    json_real(&page->json, "number", point->number);
    page_time(page, "time", point->ns);
    if (point->is_outlier)
        json_bool(&page->json, "isOutlier", true);
    json_end_object(&page->json);
}

/* A long series is shown by the longest member of each stretch, and by the outliers that are listed. */
static void put_points(struct page *page, const struct series *series) {
    const size_t count = series->points.count, shown = MIN(count, MOST_POINTS);
    json_array(&page->json, "points");
    for (size_t stretch = 0; stretch < shown; stretch++) {
        const size_t first = stretch * count / shown, end = (stretch + 1) * count / shown;
        size_t longest = first;
        for (size_t i = first; i < end; i++)
            if (series->points.items[i].ns > series->points.items[longest].ns)
                longest = i;
        for (size_t i = first; i < end; i++)
            if (i == longest || is_listed(series, i))
                put_point(page, &series->points.items[i]);
    }
    json_end_array(&page->json);
}

static void put_member_name(const struct plotted *plotted, const char *key, uint32_t point) {
    json_text(&plotted->page->json, key,
              run_label(plotted->page->run, plotted->series.points.items[point].name));
}

static void put_cause(const struct plotted *plotted, const struct series_outlier *outlier) {
    struct page *page = plotted->page;
    json_object(&page->json, "cause");
    if (outlier->cause != plotted->node)
        page_name(page, plotted->outline, outlier->cause);
    json_real(&page->json, "excess", outlier->cause_excess_ns / page->run->ranks);
    json_index(&page->json, "rank", outlier->slow_rank);
    if (outlier->slow_rank != NONE && outlier->slow_point != outlier->point)
        put_member_name(plotted, "earlier", outlier->slow_point);
    json_end_object(&page->json);
}

static void put_part(const struct plotted *plotted, const struct inspected_part *part) {
    struct page *page = plotted->page;
    const struct run *tree = &plotted->outline->run;
    const uint32_t parent = tree->nodes.items[part->node].parent;
    json_object(&page->json, NULL);
    page_name(page, plotted->outline, part->node);
    if (parent != plotted->node)
        json_text(&page->json, "path", run_label(tree, tree->nodes.items[parent].name));
    page_time(page, "time", part->ns);
    page_time(page, "ordinaryTime", part->ordinary_ns);
    json_end_object(&page->json);
}

static void put_outlier(const struct plotted *plotted, const struct series_outlier *outlier,
                        const struct inspection *inspection) {
    struct page *page = plotted->page;
    const struct series_point *point = &plotted->series.points.items[outlier->point];
    json_object(&page->json, NULL);
    put_member_name(plotted, "name", outlier->point);
    json_real(&page->json, "number", point->number);
    page_time(page, "time", point->ns);
    json_real(&page->json, "excess", outlier->excess_ns / page->run->ranks);
    if (outlier->cause != NONE)
        put_cause(plotted, outlier);
    if (inspection->ordinary_point != NONE)
        put_member_name(plotted, "ordinary", inspection->ordinary_point);
    json_array(&page->json, "parts");
    for (size_t i = 0; i < inspection->parts.count; i++)
        put_part(plotted, &inspection->parts.items[i]);
    json_end_array(&page->json);
    json_end_object(&page->json);
}

static void put_outliers(const struct plotted *plotted) {
    struct page *page = plotted->page;
    inspections list = {0};
    inspect_outliers(&list, &plotted->series, plotted->outline, page->run, plotted->node, MOST_PARTS);
    json_unsigned(&page->json, "outlierCount", plotted->series.outlier_count);
    json_array(&page->json, "outliers");
    for (size_t i = 0; i < list.count; i++)
        put_outlier(plotted, &plotted->series.outliers.items[i], &list.items[i]);
    json_end_array(&page->json);
    inspections_free(&list);
}

static void put_series(struct page *page, const struct outline *outline, uint32_t node,
                       size_t most_outliers) {
    struct plotted plotted = {page, outline, node};
    struct series *series = &plotted.series;
    series_build(series, outline, page->run, node, most_outliers);
    const uint32_t member = outline->nodes.items[node].source;
    const uint32_t in_tree = page->outline.node_of.items[member];
    const uint32_t parent = outline->run.nodes.items[node].parent;
    json_object(&page->json, NULL);
    page_name(page, outline, node);
    page_full_name(page, outline, node);
    json_text(&page->json, "parent",
              run_label(&outline->run, parent == RUN_ROOT ? NONE : outline->run.nodes.items[parent].name));
    page_region(page, "region",
                page->outline.nodes.items[in_tree].members > 0 ? page->outline.run.nodes.items[in_tree].name
                                                               : NONE);
    json_unsigned(&page->json, "length", series->points.count);
    page_time(page, "total", outline->run.nodes.items[node].time.busiest_total);
    page_time(page, "median", (uint128)series->trend.median);
    page_time(page, "trendFrom", (uint128)trend_at(&series->trend, 0));
    page_time(page, "trendTo", (uint128)trend_at(&series->trend, series->points.count - 1));
    put_points(page, series);
    put_outliers(&plotted);
    json_end_object(&page->json);
    series_free(series);
}

/* The tree folds only long series, but short ones get a plot too. */
void page_put_series(struct page *page) {
    struct outline outline = {0};
    SCOPED_VEC candidate_vec all = {0};
    outline_build(&outline, page->run, (struct outline_rules){FEWEST_MEMBERS, page->options->depth});
    series_list(&outline, page->run, &USUAL_VIEW_OPTIONS, &all);
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].percent >= page->options->min_percent &&
            is_kept(&page->pruned,
                    page->outline.node_of.items[outline.nodes.items[all.items[i].item].source]))
            all.items[kept++] = all.items[i];
    all.count = kept;
    const size_t count = choose_rows(&all, &USUAL_VIEW_OPTIONS, MOST_SERIES);
    json_unsigned(&page->json, "seriesCount", all.count);
    json_array(&page->json, "series");
    for (size_t i = 0; i < count; i++)
        put_series(page, &outline, all.items[i].item, MIN(MOST_OUTLIERS, MOST_OUTLIERS_IN_ALL / count));
    json_end_array(&page->json);
    outline_free(&outline);
}
