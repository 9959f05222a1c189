#include "report/views/tree_table.h"

#include "analysis/pruning.h"
#include "report/text/marks.h"
#include "report/text/metrics.h"
#include "report/text/summary.h"
#include "report/views/samples.h"

enum { FEWEST_ROWS = 10, BAR_COLUMNS = 10, INDENT_COLUMNS = 20 };
static const double smallest_percent_in_a_crowd = 0.1;

enum { TOTAL, METRICS, SELF = METRICS + MAX_METRICS, SHARE, BAR, CALLS, COLUMN_COUNT };

/* A node to print, or with `has_children_printed` the rows that close it. */
struct step {
    uint32_t node;
    bool has_children_printed;
};

struct printer {
    const struct view_options *options;
    const struct sampled *sampled;
    struct outline outline;
    const struct run *tree;
    pruning pruned;
    VEC(struct step) steps; /* the next is the last */
    candidate_vec candidates;
    uint32_t deepest;
    bool is_crowded; /* there are more rows than fit, so the least ones go */
    double least_closing_percent;
    struct table table;
    struct legend legend;
};

/* A match below --depth still shows the way to it. */
static void choose_nodes(struct printer *printer, size_t most_nodes) {
    const struct view_options *options = printer->options;
    const bool is_usual = options->min_percent < 0;
    prune_outline(&printer->pruned, &printer->outline,
                  &(struct view_options){UINT32_MAX, -1, .match = options->match});
    const struct tree_room room = {options->depth,
                                   options->min_percent,
                                   is_usual ? most_nodes : SIZE_MAX,
                                   options->match ? 0 : smallest_percent_in_a_crowd,
                                   FEWEST_ROWS,
                                   is_usual && options->depth == UINT32_MAX};
    printer->is_crowded = prune_to_fit(&printer->pruned, &printer->outline, room) && !options->match;
    printer->deepest = 0;
    for (uint32_t i = 0; i < printer->pruned.count; i++)
        if (is_kept(&printer->pruned, i))
            printer->deepest = MAX(printer->deepest, printer->pruned.items[i].depth);
}

/* A deep tree is indented by single columns, and past those its rows are marked with their level. */
static uint32_t indent_at(const struct printer *printer, uint32_t depth) {
    return 2 * printer->deepest <= INDENT_COLUMNS ? 2 * depth : MIN(depth, INDENT_COLUMNS);
}

static void fill_time(const struct printer *printer, struct label *cells, uint128 ns) {
    cells[TOTAL] = rank_mean(printer->tree, ns);
    cells[SHARE] = percentage(percent_of_run(printer->tree, ns));
    if (printer->sampled->count == 0) /* else the names of routines need the room */
        cells[BAR] = bar(percent_of_run(printer->tree, ns), BAR_COLUMNS);
}

static struct marks marks_of(struct printer *printer, uint32_t index, size_t hidden_children) {
    const struct run_node *node = &printer->tree->nodes.items[index];
    const struct outline_node *detail = &printer->outline.nodes.items[index];
    struct marks marks = {""};
    mark_series(&marks, &printer->outline, index, &printer->legend);
    mark_shared(&marks, &printer->outline, index, &printer->legend);
    if (detail->is_recursive)
        add_mark(&marks, detail->members > 0 ? "nested" : "recursive");
    const struct run_node *parent = index == RUN_ROOT ? node : &printer->tree->nodes.items[node->parent];
    if (node->threads != parent->threads && !detail->is_shared)
        add_mark(&marks, "%s", plural(node->threads, "thread").text);
    if (node->ranks < parent->ranks && detail->members == 0)
        add_mark(&marks, "%s", plural(node->ranks, "rank").text);
    mark_flags(&marks, node->flags, &printer->legend);
    if (detail->depth > INDENT_COLUMNS)
        add_mark(&marks, "level %u", detail->depth);
    if (hidden_children > 0)
        add_mark(&marks, "%s inside", count_of(hidden_children).text);
    printer->legend.has_folded_rows |= hidden_children > 0 && detail->depth < printer->options->depth;
    return marks;
}

/* Queues the children to show, and gives the number of the others. */
static size_t queue_children(struct printer *printer, uint32_t parent) {
    const struct run_node *nodes = printer->tree->nodes.items;
    const enum sort_key sort = printer->options->sort;
    candidate_vec *children = &printer->candidates;
    size_t hidden = 0;
    children->count = 0;
    for (uint32_t i = nodes[parent].first_child; i != NONE; i = nodes[i].next_sibling) {
        if (is_kept(&printer->pruned, i))
            VEC_PUSH(*children,
                     {i, i, run_labels(printer->tree)[nodes[i].name], node_weight(&nodes[i], sort)});
        else
            hidden += node_ran(&nodes[i]);
    }
    order_rows(children->items, children->count, sort);
    if (children->count > 0)
        VEC_PUSH(printer->steps, {parent, true});
    for (size_t i = children->count; i-- > 0;)
        VEC_PUSH(printer->steps, {children->items[i].item, false});
    return hidden;
}

/* The tail of a row is its node plus 1. */
static void print_routines_behind(void *context, uint32_t tail, size_t room) {
    const struct printer *printer = context;
    SCOPED_VEC index_vec sources = {0};
    outline_list_sources(&printer->outline, tail - 1, &sources);
    print_sampled_behind(printer->sampled, sources.items, sources.count, room);
}

static uint32_t tail_for(const struct printer *printer, uint32_t node) {
    return printer->sampled->count > 0 ? node + 1 : 0;
}

static void add_node_row(struct printer *printer, uint32_t index) {
    const struct run_node *node = &printer->tree->nodes.items[index];
    const size_t hidden = queue_children(printer, index);
    const struct marks marks = marks_of(printer, index, printer->candidates.count == 0 ? hidden : 0);
    struct label cells[COLUMN_COUNT] = {[SELF] = rank_mean(printer->tree, node->time.busiest_self)};
    fill_time(printer, cells, node->time.busiest_total);
    if (node->calls > 0)
        cells[CALLS] = count_of(node->calls);
    fill_metric_cells(cells + METRICS, printer->tree, &printer->tree->columns, index, METRIC_OVER_THREADS);
    table_add(
        &printer->table, cells,
        (struct row_name){run_label(printer->tree, node->name), .marks = marks.text,
                          .code = outline_code(&printer->outline, index),
                          .indent = indent_at(printer, printer->outline.nodes.items[index].depth),
                          .tail = printer->candidates.count + hidden == 0 ? tail_for(printer, index) : 0});
}

/* For the rows that close a node. */
static bool is_negligible(const struct printer *printer, uint128 ns) {
    return percent_of_run(printer->tree, ns) < printer->least_closing_percent;
}

static void add_closing_rows(struct printer *printer, uint32_t parent) {
    const struct run_node *nodes = printer->tree->nodes.items;
    const uint32_t indent = indent_at(printer, printer->outline.nodes.items[parent].depth + 1);
    const struct hidden_children hidden = hidden_children_of(&printer->pruned, printer->tree, parent);
    struct label folded[COLUMN_COUNT] = {[CALLS] =
                                             hidden.calls > 0 ? count_of(hidden.calls) : label_of("%s", "")},
                 unaccounted[COLUMN_COUNT] = {0};
    if (!(printer->tree->process_flags & PROCESS_OVERLAPS))
        fill_time(printer, folded, hidden.ns);
    printer->legend.has_folded_rows |= hidden.count > 0;
    if (hidden.count > 0 && !is_negligible(printer, hidden.ns))
        add_folded_row(&printer->table, folded, hidden.count, indent, &printer->legend);
    /* A routine's self time is its own code, which needs a row only for the samples in it. */
    if ((outline_code(&printer->outline, parent) && printer->sampled->count == 0) ||
        is_negligible(printer, nodes[parent].time.busiest_self))
        return;
    fill_time(printer, unaccounted, nodes[parent].time.busiest_self);
    if (printer->pruned.items[parent].is_in_match &&
        nodes[parent].calls + nodes[parent].time.busiest_self > 0)
        table_add(&printer->table, unaccounted,
                  (struct row_name){text_of("(unaccounted)"), .indent = indent, .style = STYLE_DIM,
                                    .tail = tail_for(printer, parent)});
}

static void add_rows(struct printer *printer) {
    if (printer->pruned.items[RUN_ROOT].is_wanted)
        VEC_PUSH(printer->steps, {RUN_ROOT, false});
    while (printer->steps.count > 0) {
        const struct step step = printer->steps.items[--printer->steps.count];
        if (step.has_children_printed)
            add_closing_rows(printer, step.node);
        else
            add_node_row(printer, step.node);
    }
}

/* The rows that close a node come on top of the nodes. The small ones of those go first, and then nodes. */
static void add_rows_that_fit(struct printer *printer, size_t most_rows) {
    static const double closing_percents[] = {0, 1, 3};
    for (size_t most_nodes = most_rows, attempt = 0;; attempt++) {
        choose_nodes(printer, most_nodes);
        printer->least_closing_percent =
            closing_percents[MIN(MAX(attempt, printer->is_crowded), COUNT_OF(closing_percents) - 1)];
        add_rows(printer);
        const size_t excess = printer->table.rows.count - MIN(printer->table.rows.count, most_rows);
        if (excess == 0 || printer->options->min_percent >= 0 || most_nodes <= FEWEST_ROWS)
            return;
        if (attempt + 1 >= COUNT_OF(closing_percents))
            most_nodes = MAX(most_nodes - MIN(most_nodes, (2 * excess + 2) / 3), FEWEST_ROWS);
        table_clear(&printer->table);
        printer->legend = (struct legend){0};
    }
}

void print_tree_table(const struct run *run, const struct sampled *sampled,
                      const struct view_options *options, size_t usual_rows) {
    struct column columns[] = {{"Total"}, [SELF] = {"Self"}, {"Share"}, {"", NULL, true}, {"Calls"}};
    name_metric_columns(columns + METRICS, run, NULL);
    struct printer printer = {options, sampled, .tree = &printer.outline.run,
                              .table = TABLE(columns, "Region")};
    printer.table.print_tail = sampled->count > 0 ? print_routines_behind : NULL;
    printer.table.context = &printer;
    struct outline_rules rules = usual_outline_rules(options);
    rules.depth = UINT32_MAX; /* a row at the limit keeps its true self time */
    rules.merges_recursion = !wants_every_row(options);
    outline_build(&printer.outline, run, rules);
    add_rows_that_fit(&printer, usual_rows);
    if (!printer.pruned.items[RUN_ROOT].is_wanted)
        print_nothing_found(options, "");
    table_finish(&printer.table);
    print_legend(&printer.legend);
    VEC_FREE(printer.pruned);
    VEC_FREE(printer.steps);
    VEC_FREE(printer.candidates);
    outline_free(&printer.outline);
}
