/* Time by name, whatever the caller: gprof's flat profile. */
#include "report/view.h"

#include "report/text/marks.h"
#include "report/text/metrics.h"
#include "report/text/summary.h"
#include "report/views/samples.h"
#include "report/views/tiny_routines.h"

enum { USUAL_ROWS = 30 };

enum {
    SHARE,
    CUMULATIVE,
    SELF,
    METRICS,
    TOTAL = METRICS + MAX_METRICS,
    CALLS,
    SELF_PER_CALL,
    TOTAL_PER_CALL,
    SHORTEST,
    LONGEST,
    COLUMN_COUNT
};

struct printer {
    struct outline outline;
    struct flat flat;
    struct table table;
    struct legend legend;
    uint128 cumulative_ns;
};

static void fill_sums(struct printer *printer, struct label *cells, const struct flat_row *row) {
    const struct run *run = &printer->outline.run;
    printer->cumulative_ns += row->time.self;
    cells[SHARE] = percentage(percent_of((double)row->time.self, (double)printer->flat.thread_ns));
    cells[CUMULATIVE] = rank_mean(run, printer->cumulative_ns);
    cells[SELF] = rank_mean(run, row->time.self);
    cells[CALLS] = count_of(row->calls);
}

static void add_row(struct printer *printer, uint32_t index) {
    const struct flat_row *row = &printer->flat.rows.items[index];
    const struct run *run = &printer->outline.run;
    struct label cells[COLUMN_COUNT] = {[TOTAL] = rank_mean(run, row->time.total)};
    fill_sums(printer, cells, row);
    fill_metric_cells(cells + METRICS, run, &printer->flat.columns, index, METRIC_SELF);
    if (row->calls > row->recursive_calls) {
        cells[SELF_PER_CALL] = duration((double)row->time.self / (double)row->calls);
        cells[TOTAL_PER_CALL] =
            duration((double)row->time.total / (double)(row->calls - row->recursive_calls));
    }
    if (row->shortest_ns != UNAVAILABLE) {
        cells[SHORTEST] = duration((double)row->shortest_ns);
        cells[LONGEST] = duration((double)row->longest_ns);
    }
    const struct marks marks = flat_row_marks(&printer->outline, row, &printer->legend);
    table_add(&printer->table, cells,
              (struct row_name){run_label(run, row->name), .marks = marks.text,
                                .code = outline_code(&printer->outline, row->node)});
}

static void add_rest(struct printer *printer, const struct candidate *rows, size_t count) {
    struct flat_row rest = {0};
    struct columns metrics = {0};
    for (size_t i = 0; i < count; i++) {
        const struct flat_row *row = &printer->flat.rows.items[rows[i].item];
        rest.calls += row->calls;
        amounts_add(&rest.time, &row->time, SIDE_BY_SIDE);
        columns_add(&metrics, 0, &printer->flat.columns, rows[i].item, SIDE_BY_SIDE);
    }
    struct label cells[COLUMN_COUNT] = {0};
    fill_sums(printer, cells, &rest);
    fill_metric_cells(cells + METRICS, &printer->outline.run, &metrics, 0, METRIC_SELF);
    columns_free(&metrics);
    add_folded_row(&printer->table, cells, count, 0, &printer->legend);
}

static void print_flat_view(const struct run *run, const struct view_options *options) {
    struct column columns[] = {{"Share"},
                               {"self", "Cumul.", true},
                               {"Self"},
                               [TOTAL] = {"Total", NULL, options->sort != SORT_TOTAL},
                               {"Calls"},
                               {"/call", "Self"},
                               {"/call", "Total", true},
                               {"call", "Shortest"},
                               {"call", "Longest"}};
    name_metric_columns(columns + METRICS, run, "Self");
    struct printer printer = {.table = TABLE(columns, "Region")};
    candidate_vec rows = {0};
    outline_build(&printer.outline, run, usual_outline_rules(options));
    flat_build(&printer.flat, &printer.outline.run);
    flat_list(&printer.flat, &printer.outline, options, SORT_SELF, &rows);
    const size_t shown = choose_rows(&rows, options, USUAL_ROWS);
    for (size_t i = 0; i < shown; i++)
        add_row(&printer, rows.items[i].item);
    if (shown < rows.count)
        add_rest(&printer, rows.items + shown, rows.count - shown);
    print_basis(run, BASIS_ALL_THREADS);
    if (rows.count == 0)
        print_nothing_found(options, "");
    table_finish(&printer.table);
    print_legend(&printer.legend);
    if (run->process_flags & PROCESS_FROM_TAU)
        print_paragraph("TAU's files do not record the shortest and longest call.");
    VEC_FREE(rows);
    flat_free(&printer.flat);
    outline_free(&printer.outline);
    print_sampled_routines(run, options);
    print_tiny_routines(run);
}

static const struct view flat_view = {
    .name = "flat",
    .summary = "self time, calls and time per call by name",
    .print = print_flat_view,
};
REGISTER(view, flat_view);
