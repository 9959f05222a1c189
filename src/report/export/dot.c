/* The call graph for Graphviz. */
#include "report/export.h"

#include "analysis/call_graph.h"
#include "analysis/code/stacked.h"
#include "analysis/pruning.h"
#include "report/text/metrics.h"
#include "report/text/spelling.h"

#include <math.h>

enum { USUAL_REGIONS = 100, USUAL_EDGES = 300, NAME_BYTES = 60, TITLE_BYTES = 120 };

static const double usual_min_percent = 0.5;
static const double edge_to_region_threshold = 0.2;

/* Graphviz reads character entities even in plain labels. */
static const spelling in_label = {['"'] = "\\\"", ['\\'] = "\\\\", ['&'] = "&amp;"};

struct drawing {
    struct output *output;
    const struct view_options *options;
    struct outline outline;
    struct flat flat;
    struct call_graph graph;
    double min_percent;
    uint128 whole_ns;
    VEC(bool) is_drawn; /* by row */
};

static double share_of(const struct drawing *drawing, uint128 ns) {
    return percent_of((double)ns, (double)drawing->whole_ns);
}

static struct label formatted_share(const struct drawing *drawing, uint128 ns) {
    return percentage(share_of(drawing, ns));
}

static struct label mean_time(const struct drawing *drawing, uint128 ns) {
    return duration((double)ns / drawing->outline.run.ranks);
}

/* From 0 to 1. The square root spreads out the small shares, which are the many. */
static double heat_of(const struct drawing *drawing, uint128 ns) {
    return sqrt(MIN(share_of(drawing, ns), 100) / 100);
}

/* From pale yellow through orange to dark red. */
static void put_colour(struct output *output, double heat) {
    static const double stops[][3] = {{255, 250, 225}, {254, 214, 130}, {247, 146, 70}, {165, 25, 35}};
    const size_t steps = COUNT_OF(stops) - 1;
    const double position = heat * (double)steps;
    const size_t below = MIN((size_t)position, steps - 1);
    put_string(output, "\"#");
    for (size_t i = 0; i < 3; i++)
        put_format(output, "%02x",
                   (unsigned)(stops[below][i] +
                              (stops[below + 1][i] - stops[below][i]) * (position - (double)below)));
    put_char(output, '"');
}

static struct label calls_of(uint64_t calls, uint32_t flags) {
    return is_only_sampled(calls, flags) ? label_of("sampled") : plural(calls, "call");
}

static void put_metrics(const struct drawing *drawing, uint32_t row) {
    const struct run *run = &drawing->outline.run;
    struct label totals[MAX_METRICS];
    fill_metric_cells(totals, run, &drawing->flat.columns, row, METRIC_TOTAL);
    for (size_t i = 0; i < run->metrics.count; i++) {
        put_string(drawing->output, "\\n");
        put_spelled(drawing->output, text_of(metric_title(run, i)), in_label, NAME_BYTES);
        put_format(drawing->output, " %s", totals[i].text);
    }
}

static void put_region(const struct drawing *drawing, uint32_t index) {
    const double dark_from = 0.83;
    const struct flat_row *row = &drawing->flat.rows.items[index];
    const double heat = heat_of(drawing, row->time.total);
    put_format(drawing->output, "  r%u [label=\"", index);
    put_spelled(drawing->output, run_label(&drawing->outline.run, row->name), in_label, NAME_BYTES);
    put_format(drawing->output, "\\n%s total, %s self\\n%s", formatted_share(drawing, row->time.total).text,
               formatted_share(drawing, row->time.self).text, calls_of(row->calls, row->flags).text);
    if (row->flags & NODE_ESTIMATED)
        put_string(drawing->output, "\\n(estimated)");
    put_metrics(drawing, index);
    put_format(drawing->output, "\", fontcolor=%s, fillcolor=", heat >= dark_from ? "white" : "black");
    put_colour(drawing->output, heat);
    put_string(drawing->output, "];\n");
}

/* Gives the number of regions left out. */
static size_t put_regions(struct drawing *drawing) {
    const struct flat *flat = &drawing->flat;
    SCOPED_VEC candidate_vec rows = {0};
    for (uint32_t i = 0; i < flat->rows.count; i++) {
        const struct flat_row *row = &flat->rows.items[i];
        const double share = i == 0 ? INFINITY : share_of(drawing, row->time.total);
        if (share >= drawing->min_percent)
            VEC_PUSH(rows, {i, i, drawing->outline.run.names.items[row->name], share, share});
    }
    const size_t drawn = choose_rows(&rows, drawing->options, USUAL_REGIONS);
    VEC_RESIZE(drawing->is_drawn, flat->rows.count);
    for (size_t i = 0; i < drawn; i++) {
        drawing->is_drawn.items[rows.items[i].item] = true;
        put_region(drawing, rows.items[i].item);
    }
    return flat->rows.count - drawn;
}

static void put_edge(const struct drawing *drawing, const struct call_edge *edge) {
    const bool is_recursive = edge->time.total == 0 && edge->recursive_calls > 0;
    const double heat = heat_of(drawing, edge->time.total);
    put_format(drawing->output, "  r%u -> r%u [label=\" %s\\n %s\", style=%s, penwidth=", edge->caller,
               edge->callee, is_recursive ? "recursive" : mean_time(drawing, edge->time.total).text,
               calls_of(edge->calls, edge->flags).text, is_recursive ? "dashed" : "solid");
    put_real(drawing->output, 1 + 3 * heat, 2);
    put_string(drawing->output, ", color=");
    put_colour(drawing->output, 0.5 + heat / 2);
    put_string(drawing->output, "];\n");
}

/* The heaviest edge into each region comes before all others, so that none floats free. */
static void list_edges_into(const struct drawing *drawing, uint32_t callee, candidate_vec *rows) {
    const struct call_edge *edges = drawing->graph.edges.items;
    uint32_t heaviest = NONE;
    const uint32_t first = drawing->graph.ends.items[callee].first_into;
    for (uint32_t i = first; i != NONE; i = edges[i].next_into)
        if (drawing->is_drawn.items[edges[i].caller] &&
            (heaviest == NONE || edges[i].time.total >= edges[heaviest].time.total))
            heaviest = i;
    for (uint32_t i = first; i != NONE; i = edges[i].next_into) {
        const double share =
            i == heaviest ? INFINITY : share_of(drawing, MAX(edges[i].time.total, edges[i].time.self));
        if (drawing->is_drawn.items[edges[i].caller] &&
            share >= drawing->min_percent * edge_to_region_threshold)
            VEC_PUSH(*rows, {i, i, NULL, share, INFINITY});
    }
}

static void put_edges(const struct drawing *drawing) {
    SCOPED_VEC candidate_vec rows = {0};
    for (uint32_t callee = 0; callee < drawing->flat.rows.count; callee++)
        if (drawing->is_drawn.items[callee])
            list_edges_into(drawing, callee, &rows);
    const struct view_options in_order = {.min_percent = drawing->options->min_percent, .sort = SORT_FIRST};
    const size_t drawn = choose_rows(&rows, &in_order, USUAL_EDGES);
    for (size_t i = 0; i < drawn; i++)
        put_edge(drawing, &drawing->graph.edges.items[rows.items[i].item]);
}

static void put_title(const struct drawing *drawing, const struct run *run, size_t left_out) {
    struct output *output = drawing->output;
    put_string(output, "  label=\"");
    put_spelled(output, run_metadata(run, "Command Line"), in_label, TITLE_BYTES);
    put_format(output, "\\n%s in all%s%s", mean_time(drawing, drawing->whole_ns).text,
               run->threads > 1 ? ", summed over threads" : "",
               run->ranks > 1 ? ", averaged over ranks" : "");
    if (left_out > 0)
        put_format(output, "; %s left out", plural(left_out, "small region").text);
    if (run->process_flags & PROCESS_NO_CALLERS)
        put_string(output, "\\nThe profile holds no callers.");
    put_string(output, "\";\n");
}

static void put_graph(const struct export_job *job, const struct run *source) {
    struct sampled sampled;
    struct stacked stacked;
    sampled_load(&sampled, source);
    tell_hints(sampled.hints.items, sampled.hints.count);
    const struct run *run = stacked_build(&stacked, &sampled, STACKED_AS_MEASURED);
    struct drawing drawing = {job->output, job->options};
    SCOPED_VEC pruning pruned = {0};
    build_pruned_outline(&drawing.outline, &pruned, run, job->options, false);
    flat_build(&drawing.flat, &drawing.outline.run);
    call_graph_build(&drawing.graph, &drawing.outline.run, &drawing.flat);
    drawing.min_percent = job->options->min_percent < 0 ? usual_min_percent : job->options->min_percent;
    drawing.whole_ns = run->thread_ns;
    put_string(job->output, "digraph profile {\n"
                            "  graph [fontname=Helvetica, fontsize=12, labelloc=t, ranksep=0.3];\n"
                            "  node [fontname=Helvetica, fontsize=11, shape=box, style=\"filled,rounded\", "
                            "color=\"#00000040\", margin=\"0.15,0.08\"];\n"
                            "  edge [fontname=Helvetica, fontsize=9, arrowsize=0.7];\n");
    const size_t left_out = put_regions(&drawing);
    put_edges(&drawing);
    put_title(&drawing, run, left_out);
    put_string(job->output, "}\n");
    VEC_FREE(drawing.is_drawn);
    call_graph_free(&drawing.graph);
    flat_free(&drawing.flat);
    outline_free(&drawing.outline);
    stacked_free(&stacked);
    sampled_free(&sampled);
}

static const struct export_format dot_format = {
    .name = "dot",
    .suffix = ".dot",
    .summary = "a call graph for Graphviz, without the regions under 0.5%",
    .finish = put_graph,
};
REGISTER(export_format, dot_format);
