/* Each region between its callers and its callees: gprof's call graph, with measured times. */
#include "report/view.h"

#include "analysis/call_graph.h"
#include "analysis/code/stacked.h"
#include "report/text/marks.h"
#include "report/text/metrics.h"
#include "report/text/summary.h"

enum { USUAL_REGIONS = 20, USUAL_EDGES = 8, EDGE_INDENT = 2 };

enum { SHARE, TOTAL, METRICS, SELF = METRICS + MAX_METRICS, CALLS, COLUMN_COUNT };

enum direction { INTO, FROM };

struct printer {
    const struct view_options *options;
    struct outline outline;
    struct flat flat;
    struct call_graph graph;
    candidate_vec edges;
    struct table table;
    struct legend legend;
};

static const struct flat_row *far_end(const struct printer *printer, const struct call_edge *edge,
                                      enum direction direction) {
    return &printer->flat.rows.items[direction == INTO ? edge->caller : edge->callee];
}

static struct label calls_of(uint64_t calls, uint32_t flags) {
    return is_only_sampled(calls, flags) ? (struct label){""} : count_of(calls);
}

static void fill_edge(const struct printer *printer, struct label *cells, const struct call_edge *edge) {
    if (edge->calls == 0 || edge->calls > edge->recursive_calls)
        cells[TOTAL] = rank_mean(&printer->outline.run, edge->time.total);
    cells[SELF] = rank_mean(&printer->outline.run, edge->time.self);
    cells[CALLS] = calls_of(edge->calls, edge->flags);
}

static void add_edge(struct printer *printer, const struct call_edge *edge, enum direction direction) {
    const uint64_t all_calls = printer->flat.rows.items[edge->callee].calls;
    struct label cells[COLUMN_COUNT] = {0};
    struct marks marks = {""};
    fill_edge(printer, cells, edge);
    if (edge->calls < all_calls && !is_only_sampled(edge->calls, edge->flags))
        cells[CALLS] = label_of("%s/%s", count_of(edge->calls).text, count_of(all_calls).text);
    if (edge->recursive_calls > 0)
        add_mark(&marks, edge->recursive_calls < edge->calls ? "partly recursive" : "recursive");
    mark_flags(&marks, edge->flags & (NODE_ESTIMATED | NODE_THROTTLED | NODE_FROZEN), &printer->legend);
    table_add(
        &printer->table, cells,
        (struct row_name){run_label(&printer->outline.run, far_end(printer, edge, direction)->name),
                          direction == INTO ? "<- " : "-> ", marks.text, EDGE_INDENT,
                          .code = outline_code(&printer->outline, far_end(printer, edge, direction)->node)});
}

static void list_edges(struct printer *printer, uint32_t row, enum direction direction) {
    const struct call_ends *ends = &printer->graph.ends.items[row];
    const enum sort_key sort = printer->options->sort;
    printer->edges.count = 0;
    for (uint32_t i = direction == INTO ? ends->first_into : ends->first_from; i != NONE;) {
        const struct call_edge *edge = &printer->graph.edges.items[i];
        const double ns =
            (double)(sort == SORT_SELF ? edge->time.self : MAX(edge->time.total, edge->time.self));
        VEC_PUSH(printer->edges,
                 {i, i, run_labels(&printer->outline.run)[far_end(printer, edge, direction)->name],
                  sort == SORT_CALLS ? (double)edge->calls : ns,
                  percent_of(ns, (double)printer->flat.thread_ns)});
        i = direction == INTO ? edge->next_into : edge->next_from;
    }
}

static void add_edges(struct printer *printer, uint32_t row, enum direction direction) {
    list_edges(printer, row, direction);
    const size_t shown = choose_rows(&printer->edges, printer->options, USUAL_EDGES);
    struct call_edge rest = {0};
    for (size_t i = 0; i < printer->edges.count; i++) {
        const struct call_edge *edge = &printer->graph.edges.items[printer->edges.items[i].item];
        if (i < shown) {
            add_edge(printer, edge, direction);
            continue;
        }
        rest.calls += edge->calls;
        rest.flags |= edge->flags;
        amounts_add(&rest.time, &edge->time, SIDE_BY_SIDE);
    }
    if (shown == printer->edges.count)
        return;
    struct label cells[COLUMN_COUNT] = {0};
    fill_edge(printer, cells, &rest);
    if (direction == FROM && printer->outline.run.process_flags & PROCESS_OVERLAPS)
        cells[TOTAL] = (struct label){""};
    add_folded_row(&printer->table, cells, printer->edges.count - shown, EDGE_INDENT, &printer->legend);
}

static void add_region(struct printer *printer, uint32_t index) {
    const struct run *run = &printer->outline.run;
    const struct flat_row *row = &printer->flat.rows.items[index];
    struct label cells[COLUMN_COUNT] = {
        [SHARE] = percentage(percent_of((double)row->time.total, (double)printer->flat.thread_ns)),
        [TOTAL] = rank_mean(run, row->time.total),
        [SELF] = rank_mean(run, row->time.self),
        [CALLS] = calls_of(row->calls, row->flags),
    };
    fill_metric_cells(cells + METRICS, run, &printer->flat.columns, index, METRIC_TOTAL);
    const struct marks marks = flat_row_marks(&printer->outline, row, &printer->legend);
    add_edges(printer, index, INTO);
    table_add(&printer->table, cells,
              (struct row_name){run_label(run, row->name), .marks = marks.text, .style = STYLE_BOLD,
                                .code = outline_code(&printer->outline, row->node)});
    add_edges(printer, index, FROM);
}

static void print_introduction(const struct run *run) {
    print_basis(run, BASIS_ALL_THREADS);
    if (run->process_flags & PROCESS_NO_CALLERS)
        print_paragraph("These TAU files do not record callers; TAU_CALLPATH=1 makes TAU record them.");
    else if (run->process_flags & PROCESS_PHASE_PARENTS)
        print_paragraph("These TAU files record the phases around a region (<-) and what is in a phase (->), "
                        "but not direct callers.");
    else
        print_paragraph(
            "Callers (<-) stand above a region and callees (->) below, with the figures of those calls.");
    if (run->code.samples.count > 0)
        print_paragraph("Rows without calls come from samples, which divide the self time of the region that "
                        "they fell in.");
    if (run->threads > 1)
        print_paragraph(
            "A total time leaves out the workers that a region starts, so its callees can exceed it.");
}

static void print_graph(const struct run *run, const struct view_options *options) {
    struct column columns[] = {{"Share"}, {"Total"}, [SELF] = {"Self"}, {"Calls"}};
    name_metric_columns(columns + METRICS, run, NULL);
    struct printer printer = {.options = options, .table = TABLE(columns, "Region")};
    SCOPED_VEC candidate_vec rows = {0};
    outline_build(&printer.outline, run, usual_outline_rules(options));
    flat_build(&printer.flat, &printer.outline.run);
    call_graph_build(&printer.graph, &printer.outline.run, &printer.flat);
    flat_list(&printer.flat, &printer.outline, options, SORT_TOTAL, &rows);
    const size_t shown = choose_rows(&rows, options, USUAL_REGIONS);
    for (size_t i = 0; i < shown; i++) {
        add_region(&printer, rows.items[i].item);
        if (i + 1 < rows.count && printer.graph.edges.count > 0)
            table_add(&printer.table, NULL, (struct row_name){0});
    }
    if (shown < rows.count)
        add_folded_row(&printer.table, NULL, rows.count - shown, 0, &printer.legend);
    print_introduction(run);
    if (rows.count == 0)
        print_nothing_found(options, "");
    table_finish(&printer.table);
    print_legend(&printer.legend);
    VEC_FREE(printer.edges);
    call_graph_free(&printer.graph);
    flat_free(&printer.flat);
    outline_free(&printer.outline);
}

static void print_graph_view(const struct run *run, const struct view_options *options) {
    struct sampled sampled;
    struct stacked stacked;
    sampled_load(&sampled, run);
    print_graph(stacked_build(&stacked, &sampled, STACKED_AS_MEASURED), options);
    stacked_free(&stacked);
    sampled_free(&sampled);
}

static const struct view graph_view = {
    .name = "graph",
    .summary = "each region with its callers and callees",
    .print = print_graph_view,
};
REGISTER(view, graph_view);
