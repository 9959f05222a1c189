/* How numbered phases, such as time steps, develop over a run. */
#include "report/view.h"

#include "analysis/imbalance.h"
#include "analysis/paths.h"
#include "analysis/series.h"
#include "report/text/marks.h"
#include "report/text/metrics.h"
#include "report/text/summary.h"

#include <math.h>
#include <stdio.h>

enum {
    USUAL_SERIES = 8,
    USUAL_OUTLIERS = 5,
    MOST_LISTED = 12,
    INDENT = 12,
    BAR_COLUMNS = 15,
    LONGEST_NAME = 200
};

struct printer {
    const struct run *run;
    const struct view_options *options;
    struct outline outline;
    imbalances imbalances; /* empty unless MPI calls were timed */
    struct legend legend;
};

static struct label time_of(const struct printer *printer, double ns) {
    return duration(ns / printer->run->ranks);
}

static struct label change_of(const struct printer *printer, double ns) {
    return label_of("%s%s", ns > 0 ? "+" : "", time_of(printer, ns).text);
}

static void print_caption(const char *caption) {
    printf("  %-*s", INDENT - 2, caption);
}

static void print_title(struct printer *printer, uint32_t node) {
    struct marks marks = {""};
    mark_series(&marks, &printer->outline, node, &(struct legend){0});
    mark_shared(&marks, &printer->outline, node, &printer->legend);
    mark_flags(&marks, printer->outline.run.nodes.items[node].flags, &printer->legend);
    printf("\n%s", style(STYLE_BOLD));
    const size_t room = terminal_columns();
    const size_t used = print_path(&printer->outline.run, node, room - MIN(strlen(marks.text), room / 2));
    fputs(style(STYLE_PLAIN), stdout);
    print_text(text_of(marks.text), room - used);
    putchar('\n');
}

static double mean_of_part(const struct series *series, size_t part, size_t parts) {
    const size_t from = series->points.count * part / parts, to = series->points.count * (part + 1) / parts;
    double sum = 0;
    for (size_t i = from; i < to; i++)
        sum += (double)series->points.items[i].ns;
    return sum / (double)(to - from);
}

/* Heights start from zero, so that a flat series looks flat. */
static void print_sparkline(const struct series *series) {
    static const char *const blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const letters[] = {"_", ".", ":", "-", "=", "+", "*", "#"};
    const size_t parts = MIN(series->points.count, terminal_columns() - INDENT);
    double highest = 1;
    for (size_t i = 0; i < parts; i++)
        highest = fmax(highest, mean_of_part(series, i, parts));
    print_caption(parts < series->points.count ? "Means" : "Times");
    for (size_t i = 0; i < parts; i++)
        fputs(
            (terminal_has_unicode() ? blocks : letters)[lround(mean_of_part(series, i, parts) / highest * 7)],
            stdout);
    putchar('\n');
}

static void print_figures(const struct printer *printer, const struct series *series, uint32_t node) {
    const struct run_node *whole = &printer->outline.run.nodes.items[node];
    print_caption("Total");
    printf("%s in %s, %s of the run", rank_mean(printer->run, whole->time.busiest_total).text,
           plural(series->points.count, "member").text,
           percentage(percent_of_run(printer->run, whole->time.busiest_total)).text);
    struct label metrics[MAX_METRICS];
    fill_metric_cells(metrics, printer->run, &printer->outline.run.columns, node, METRIC_OVER_THREADS);
    for (size_t i = 0; i < printer->run->metrics.count; i++)
        printf("; %s %s", metric_title(printer->run, i), metrics[i].text);
    putchar('\n');
    print_caption("Median");
    printf("%s (min %s, max %s)\n", time_of(printer, series->trend.median).text,
           time_of(printer, series->ns.min).text, time_of(printer, series->ns.max).text);
}

/* Waiting makes a step last equally long on all ranks, so the work shows only without it. */
static void print_work(const struct printer *printer, uint32_t node) {
    const struct imbalance *imbalance =
        printer->imbalances.count > 0 ? &printer->imbalances.items[node] : NULL;
    if (!imbalance || imbalance->most_ns == 0)
        return;
    print_caption("Work");
    printf("%s outside MPI on average, and %s on each member's busiest rank, which %s\n",
           duration(imbalance->most_ns - imbalance->lost_ns).text, duration(imbalance->most_ns).text,
           imbalance->rank == NONE ? "varies" : label_of("is mostly %u", imbalance->rank).text);
}

static void print_trend(const struct printer *printer, const struct trend *trend) {
    print_caption("Trend");
    if (trend->count < FEWEST_FOR_SLOPE)
        puts("too few members to tell");
    else if (trend->slope == 0)
        puts("steady");
    else
        printf("%s from %s to %s, %s a member\n", trend->slope > 0 ? "rising" : "falling",
               time_of(printer, trend_at(trend, 0)).text,
               time_of(printer, trend_at(trend, trend->count - 1)).text,
               change_of(printer, trend->slope).text);
}

static void print_outlier(const struct printer *printer, const struct series *series, uint32_t node,
                          const struct series_outlier *outlier) {
    const struct series_point *point = &series->points.items[outlier->point];
    const struct text name = text_start(run_label(printer->run, point->name), LONGEST_NAME);
    char buffer[sizeof(struct long_label) + 400];
    struct output words = output_to_string(buffer, sizeof buffer);
    put_format(&words, "%.*s: %s (%s), ", (int)name.length, name.start,
               rank_mean(printer->run, point->ns).text, change_of(printer, outlier->excess_ns).text);
    if (outlier->cause != NONE)
        put_format(&words, "%s ", change_of(printer, outlier->cause_excess_ns).text);
    put_format(&words, "in %s",
               outlier->cause == NONE   ? "no one child"
               : outlier->cause == node ? "its own time"
                                        : path_label_below(&printer->outline.run, node, outlier->cause).text);
    if (outlier->slow_rank != NONE)
        put_format(&words, " on rank %u%s", outlier->slow_rank,
                   outlier->slow_point == outlier->point ? "" : ", a member earlier");
    printf("%*s", INDENT, "");
    print_wrapped(text_of(output_string(&words)), INDENT);
}

static void print_outliers(const struct printer *printer, const struct series *series, uint32_t node) {
    if (series->points.count < FEWEST_FOR_OUTLIERS)
        return;
    print_caption("Outliers");
    if (series->outliers.count < series->outlier_count)
        printf("%s, of which the largest are:\n", count_of(series->outlier_count).text);
    else
        puts(series->outlier_count > 0 ? count_of(series->outlier_count).text : "none");
    for (size_t i = 0; i < series->outliers.count; i++)
        print_outlier(printer, series, node, &series->outliers.items[i]);
}

static void print_members(const struct printer *printer, const struct series *series) {
    static const struct column columns[] = {{"        Time"}, {""}, {"Calls"}};
    struct table table = TABLE(columns, "Member");
    for (size_t i = 0; i < series->points.count; i++) {
        const struct series_point *point = &series->points.items[i];
        const struct label cells[] = {rank_mean(printer->run, point->ns),
                                      bar(percent_of((double)point->ns, series->ns.max), BAR_COLUMNS),
                                      count_of(point->calls)};
        table_add(&table, cells,
                  (struct row_name){run_label(printer->run, point->name),
                                    .marks = point->is_outlier ? " (outlier)" : ""});
    }
    table_finish(&table);
}

static void print_series(struct printer *printer, uint32_t node) {
    struct series series = {0};
    series_build(&series, &printer->outline, printer->run, node, USUAL_OUTLIERS);
    print_title(printer, node);
    print_sparkline(&series);
    print_figures(printer, &series, node);
    print_work(printer, node);
    print_trend(printer, &series.trend);
    print_outliers(printer, &series, node);
    if (series.points.count <= MOST_LISTED || wants_every_row(printer->options))
        print_members(printer, &series);
    series_free(&series);
}

static void print_series_view(const struct run *run, const struct view_options *options) {
    struct printer printer = {.run = run, .options = options};
    SCOPED_VEC candidate_vec list = {0};
    outline_build(&printer.outline, run, (struct outline_rules){.fewest_members = 2, .depth = UINT32_MAX});
    if (run_has_mpi(run))
        imbalances_of_outline(&printer.imbalances, &printer.outline, run);
    series_list(&printer.outline, run, options, &list);
    const size_t shown = choose_rows(&list, options, USUAL_SERIES);
    print_basis(run, BASIS_BUSIEST_THREAD);
    if (list.count == 0 && options->depth < UINT32_MAX)
        print_nothing_found(options, "No series within --depth.");
    else if (list.count == 0)
        print_nothing_found(options, "No series here. Regions with one parent form a series when their names "
                                     "differ only in a number, like 'Iteration 7' or 'step[7]'.");
    else
        print_paragraph("A member's time is the sum of its calls, with all that they contain.");
    for (size_t i = 0; i < shown; i++)
        print_series(&printer, list.items[i].item);
    printer.legend.has_folded_rows = shown < list.count;
    if (shown < list.count)
        printf("\n(%s more series)\n", count_of(list.count - shown).text);
    print_legend(&printer.legend);
    VEC_FREE(printer.imbalances);
    outline_free(&printer.outline);
}

static const struct view series_view = {
    .name = "series",
    .summary = "numbered phases in order, with their trend and outliers",
    .print = print_series_view,
};
REGISTER(view, series_view);
