#include "report/views/diff.h"

#include "report/text/changes.h"
#include "report/views/sampled_diff.h"

#include <math.h>
#include <stdio.h>

enum { USUAL_ROWS = 25, USUAL_SMALL_ROWS = 10, REGRESSIONS_NAMED = 10 };

enum {
    OLD_TIME,
    NEW_TIME,
    CHANGE,
    PERCENT,
    SPREAD,
    OTHER_CHANGE,
    WORK_CHANGE,
    METRICS,
    CALLS = METRICS + MAX_METRICS,
    COLUMN_COUNT
};

struct printer {
    const struct comparison *comparison;
    const struct view_options *options;
    uint32_t measure; /* of the main columns */
    struct table table;
    struct legend legend;
};

static bool has_other_calls(const struct change *calls) {
    return llround(calls->mean[BEFORE]) != llround(calls->mean[AFTER]) && !change_is_noise(calls);
}

static struct marks marks_of(const struct change *time, const struct change *calls) {
    struct marks marks = {""};
    if (calls->mean[BEFORE] == 0 && time->mean[BEFORE] == 0)
        add_mark(&marks, "new");
    else if (calls->mean[AFTER] == 0 && time->mean[AFTER] == 0)
        add_mark(&marks, "vanished");
    else if (change_is_noise(time))
        add_mark(&marks, "noise");
    return marks;
}

static bool shows_work(const struct comparison *comparison) {
    return comparison_runs_with_mpi(comparison) == comparison->runs.count;
}

static void add_row(struct printer *printer, uint32_t region) {
    const struct comparison *comparison = printer->comparison;
    const struct change time = change_in(comparison, region, printer->measure);
    const struct change calls = change_in(comparison, region, MEASURE_CALLS);
    const uint32_t other = printer->measure == MEASURE_SELF ? MEASURE_TOTAL : MEASURE_SELF;
    struct label cells[COLUMN_COUNT] = {
        [CHANGE] = signed_duration(time.amount),
        [PERCENT] = signed_percent(&time),
        [OTHER_CHANGE] = signed_duration(change_in(comparison, region, other).amount),
    };
    for (size_t side = BEFORE; side < SIDES; side++)
        cells[OLD_TIME + side] =
            calls.mean[side] + time.mean[side] > 0 ? duration(time.mean[side]) : label_of("-");
    if (shows_work(comparison) && !comparison->regions.items[region].is_waiting)
        cells[WORK_CHANGE] = signed_duration(change_in(comparison, region, MEASURE_WORK).amount);
    if (comparison->runs.count > SIDES)
        cells[SPREAD] = duration(time.range);
    for (uint32_t i = 0; i < comparison->metrics.count; i++)
        if (comparison->metrics.items[i].runs == comparison->runs.count)
            cells[METRICS + i] = signed_amount(comparison->metrics.items[i].unit,
                                               change_in(comparison, region, MEASURE_METRICS + i).amount);
    if (has_other_calls(&calls))
        cells[CALLS] = label_of("%s -> %s", metric_label(UNIT_COUNT, calls.mean[BEFORE]).text,
                                metric_label(UNIT_COUNT, calls.mean[AFTER]).text);
    struct marks marks = marks_of(&time, &calls);
    mark_flags(&marks, comparison->regions.items[region].is_estimated ? NODE_ESTIMATED : 0, &printer->legend);
    printer->legend.has_series |= comparison->regions.items[region].is_series;
    table_add(&printer->table, cells,
              (struct row_name){name_text(comparison->regions.items[region].name), .marks = marks.text,
                                .style = change_is_noise(&time) ? STYLE_DIM : STYLE_PLAIN});
}

static void list_regions(const struct printer *printer, candidate_vec *rows) {
    for (uint32_t i = 0; i < printer->comparison->regions.count; i++) {
        const struct compared_region *region = &printer->comparison->regions.items[i];
        const struct change time = change_in(printer->comparison, i, printer->measure);
        const struct change calls = change_in(printer->comparison, i, MEASURE_CALLS);
        if (region->is_matched &&
            time.mean[BEFORE] + time.mean[AFTER] + calls.mean[BEFORE] + calls.mean[AFTER] > 0)
            VEC_PUSH(*rows, {i, i, region->name,
                             fabs(printer->options->sort == SORT_CALLS ? calls.amount : time.amount),
                             comparison_share(printer->comparison, &time)});
    }
}

/* Regions that came, went or changed their calls are worth a row even when their time is small. */
static void add_small_rows(struct printer *printer, const struct candidate *rest, size_t count) {
    SCOPED_VEC candidate_vec changed = {0};
    for (size_t i = 0; i < count; i++) {
        const struct change calls = change_in(printer->comparison, rest[i].item, MEASURE_CALLS);
        if (has_other_calls(&calls))
            VEC_PUSH(changed, rest[i]);
    }
    const size_t shown = choose_rows(&changed, printer->options, USUAL_SMALL_ROWS);
    for (size_t i = 0; i < shown; i++)
        add_row(printer, changed.items[i].item);
    struct label cells[COLUMN_COUNT] = {0};
    if (shown < changed.count)
        cells[CALLS] = label_of("%s changed", count_of(changed.count - shown).text);
    if (shown < count)
        add_folded_row(&printer->table, cells, count - shown, 0, &printer->legend);
}

static void print_verdict(const struct comparison *comparison, const struct sampled_changes *samples) {
    const struct change whole = change_in(comparison, WHOLE_PROGRAM, MEASURE_TOTAL);
    const char *verdict = whole.amount == 0         ? "No change"
                          : change_is_noise(&whole) ? "Within noise"
                          : whole.amount > 0        ? "Slower"
                                                    : "Faster";
    print_heading("%s: %s -> %s (%s, %s)", verdict, duration(whole.mean[BEFORE]).text,
                  duration(whole.mean[AFTER]).text, signed_duration(whole.amount).text,
                  signed_percent(&whole).text);
    const uint32_t cause = comparison_cause(comparison);
    if (cause == NONE || (cause == WHOLE_PROGRAM && print_sampled_cause(samples, whole.amount)))
        return;
    const double cause_ns = change_in(comparison, cause, MEASURE_SELF).amount;
    const double work_ns = change_in(comparison, cause, MEASURE_WORK).amount;
    const bool is_on_few_ranks = shows_work(comparison) && cause != WHOLE_PROGRAM &&
                                 work_ns / cause_ns > 1.25 &&
                                 work_ns / change_in(comparison, cause, MEASURE_TOTAL).amount > 1.25;
    const int used = printf(is_on_few_ranks ? "The largest part is %s on the busiest rank in "
                                            : "The largest part is %s in the self time of ",
                            signed_duration(is_on_few_ranks ? work_ns : cause_ns).text);
    print_text(name_text(comparison->regions.items[cause].name), terminal_columns() - (size_t)used);
    putchar('\n');
}

static void print_basis_of_diff(const struct printer *printer) {
    const struct comparison *comparison = printer->comparison;
    bool is_parallel = false;
    for (size_t i = 0; i < comparison->runs.count; i++)
        is_parallel |= comparison->runs.items[i].ranks > 1 || comparison->runs.items[i].threads > 1;
    print_paragraph(
        "Times are %s%s.%s", printer->measure == MEASURE_SELF ? "self times" : "totals",
        is_parallel ? ", and the mean over ranks of the busiest thread; calls are summed" : "",
        comparison->runs.count > SIDES
            ? " Each side is the mean of its runs. Spread is the range among the runs of a side, and a "
              "change within it is noise."
            : " Noise cannot be told from one run a side.");
    if (shows_work(comparison))
        print_paragraph("Work is the busiest rank's time outside MPI.");
    else if (comparison_runs_with_mpi(comparison) > 0)
        print_paragraph(
            "Only some runs have their MPI calls timed. In the others, MPI is part of the self times.");
}

void print_diff(const struct comparison *comparison, const struct sampled_changes *samples,
                const struct view_options *options) {
    struct printer printer = {comparison, options, options->sort == SORT_SELF ? MEASURE_SELF : MEASURE_TOTAL};
    struct column columns[] = {
        {"Before"},         {"After"},
        {"Change"},         {"%"},
        {"Spread"},         {"change", printer.measure == MEASURE_SELF ? "Total" : "Self"},
        {"change", "Work"}, [CALLS] = {"Calls"}};
    for (size_t i = 0; i < comparison->metrics.count; i++)
        columns[METRICS + i] = (struct column){"change", comparison->metrics.items[i].title->text};
    printer.table = TABLE(columns, "Region");
    SCOPED_VEC candidate_vec rows = {0};
    list_regions(&printer, &rows);
    const size_t shown = choose_rows(&rows, options, USUAL_ROWS);
    for (size_t i = 0; i < shown; i++)
        add_row(&printer, rows.items[i].item);
    if (shown < rows.count)
        add_small_rows(&printer, rows.items + shown, rows.count - shown);
    print_basis_of_diff(&printer);
    print_verdict(comparison, samples);
    if (rows.count == 0 && samples->runs[BEFORE] == 0)
        print_nothing_found(options, "");
    table_finish(&printer.table);
    print_sampled_changes(samples, options, comparison->slower_ns, &printer.legend);
    print_legend(&printer.legend);
}

size_t print_regressions(const struct comparison *comparison, const struct view_options *options,
                         double limit_percent) {
    const double least_share = options->min_percent >= 0 ? options->min_percent : options->match ? 0 : 1;
    SCOPED_VEC candidate_vec slower = {0};
    for (uint32_t i = 0; i < comparison->regions.count; i++) {
        const struct change time = change_in(comparison, i, MEASURE_TOTAL);
        if (comparison->regions.items[i].is_matched && comparison_share(comparison, &time) >= least_share &&
            percent_of(time.amount, time.mean[BEFORE]) > limit_percent && !change_is_noise(&time))
            VEC_PUSH(slower, {i, i, comparison->regions.items[i].name, time.amount});
    }
    const size_t count = slower.count, shown = choose_rows(&slower, &USUAL_VIEW_OPTIONS, REGRESSIONS_NAMED);
    if (count > 0)
        print_heading("Failed: %s slower by more than %g%%", plural(count, "region").text, limit_percent);
    else
        print_heading("Passed: no %sregion%s is slower by more than %g%%", options->match ? "matching " : "",
                      least_share > 0 ? label_of(" that takes %g%% of the run", least_share).text : "",
                      limit_percent);
    for (size_t i = 0; i < shown; i++) {
        const struct change time = change_in(comparison, slower.items[i].item, MEASURE_TOTAL);
        const int used = printf("%10s %9s  ", signed_duration(time.amount).text, signed_percent(&time).text);
        print_text(name_text(slower.items[i].name), terminal_columns() - (size_t)used);
        putchar('\n');
    }
    if (shown < count)
        printf("%22s(%s more)\n", "", count_of(count - shown).text);
    return count;
}
