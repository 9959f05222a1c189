/* The default view: where the time went, and a little of everything else. */
#include "report/view.h"

#include "report/memory_summary.h"
#include "report/terminal.h"
#include "report/units.h"
#include "report/violations.h"

#include <stdio.h>
#include <stdlib.h>

enum { CHILDREN_SHOWN = 20, ROWS_SHOWN = 300, BAR_COLUMNS = 10, DEEPEST_INDENT = 12, EVENTS_SHOWN = 12 };

enum row_kind { ROW_NODE, ROW_FOLDED, ROW_UNACCOUNTED };

struct row {
    enum row_kind kind;
    uint32_t node;
    uint32_t depth;
    uint64_t folded;
    uint64_t calls;
    uint64_t elapsed_ns;
};

struct tree_printer {
    const struct run *run;
    const struct view_options *options;
    VEC(struct row) pending; /* the next row is the last */
    VEC(struct row) children;
    size_t printed;
};

static int longest_first(const void *a, const void *b) {
    const struct row *ours = a, *theirs = b;
    if (ours->elapsed_ns != theirs->elapsed_ns)
        return ours->elapsed_ns < theirs->elapsed_ns ? 1 : -1;
    return (ours->node > theirs->node) - (ours->node < theirs->node);
}

static double share_of(const struct run *run, uint64_t elapsed_ns) {
    return percent_of((double)elapsed_ns, (double)run->nodes.items[RUN_ROOT].elapsed_ns);
}

/* Queues the rows below a node, and gives the time that no child accounts for. */
static uint64_t queue_children(struct tree_printer *printer, const struct row *parent) {
    const struct run_node *nodes = printer->run->nodes.items;
    uint64_t unaccounted_ns = parent->elapsed_ns;
    printer->children.count = 0;
    for (uint32_t node = nodes[parent->node].first_child; node != NONE; node = nodes[node].next_sibling) {
        unaccounted_ns -= MIN(unaccounted_ns, nodes[node].elapsed_ns);
        if (nodes[node].calls > 0 || nodes[node].elapsed_ns > 0)
            VEC_PUSH(printer->children,
                     {ROW_NODE, node, parent->depth + 1, 1, nodes[node].calls, nodes[node].elapsed_ns});
    }
    struct row *children = printer->children.items;
    size_t shown = printer->children.count;
    if (shown == 0 || parent->depth >= printer->options->depth)
        return unaccounted_ns;
    qsort(children, shown, sizeof *children, longest_first);
    const size_t most = printer->options->min_percent >= 0 ? SIZE_MAX
                        : printer->printed < ROWS_SHOWN    ? CHILDREN_SHOWN
                                                           : 0;
    struct row rest = {.kind = ROW_FOLDED, .depth = parent->depth + 1};
    while (shown > 0 && (shown > most || share_of(printer->run, children[shown - 1].elapsed_ns) <
                                             printer->options->min_percent)) {
        shown--;
        rest.folded++;
        rest.calls += children[shown].calls;
        rest.elapsed_ns += children[shown].elapsed_ns;
    }
    VEC_PUSH(printer->pending, {.kind = ROW_UNACCOUNTED, .depth = rest.depth, .elapsed_ns = unaccounted_ns});
    if (rest.folded > 0)
        VEC_PUSH(printer->pending, rest);
    while (shown > 0)
        VEC_PUSH(printer->pending, children[--shown]);
    return unaccounted_ns;
}

static void print_name(const struct run *run, const struct run_node *node, size_t columns) {
    const struct text name = run_text(run, node->name);
    char threads[32] = "", marks[100];
    if (node->threads > 1)
        snprintf(threads, sizeof threads, " (%u threads)", node->threads);
    const int length =
        snprintf(marks, sizeof marks, "%s%s%s%s", threads, node->flags & NODE_OPEN ? " (open)" : "",
                 node->flags & (NODE_FOLDED | NODE_UNTIMED) ? " (folded)" : "",
                 node->flags & NODE_THROTTLED ? " (throttled)" : "");
    print_text(name, columns - MIN(columns / 2, (size_t)length));
    printf("%s%s", style(STYLE_DIM), marks);
}

static void print_row(struct tree_printer *printer, const struct row *row) {
    const struct run *run = printer->run;
    const double share = share_of(run, row->elapsed_ns);
    struct label exclusive = {""};
    if (row->kind == ROW_NODE)
        exclusive = duration((double)queue_children(printer, row) / run->ranks);
    printf("%s", style(row->kind == ROW_NODE ? STYLE_PLAIN : STYLE_DIM));
    int used = printf("%9s %10s %6.1f%% ", duration((double)row->elapsed_ns / run->ranks).text,
                      exclusive.text, share);
    print_bar(share, BAR_COLUMNS);
    used += BAR_COLUMNS + printf(" %13s  %*s", row->kind == ROW_UNACCOUNTED ? "" : count_of(row->calls).text,
                                 2 * (int)MIN(row->depth, DEEPEST_INDENT), "");
    if (row->kind == ROW_NODE)
        print_name(run, &run->nodes.items[row->node], terminal_columns() - (size_t)used);
    else if (row->kind == ROW_FOLDED)
        printf("(%s more)", count_of(row->folded).text);
    else
        printf("(unaccounted)");
    printf("%s\n", style(STYLE_PLAIN));
    printer->printed++;
}

static void print_tree(const struct run *run, const struct view_options *options) {
    if (run->ranks > 1 || run->threads > 1)
        printf("Times are %s%s; calls are summed.\n", run->ranks > 1 ? "the mean over ranks" : "those",
               run->threads > 1 ? " of the busiest thread" : "");
    print_heading("%9s %10s %7s %*s %13s  %s", "Inclusive", "Exclusive", "Share", BAR_COLUMNS, "", "Calls",
                  "Region");
    struct tree_printer printer = {.run = run, .options = options};
    const struct run_node *root = &run->nodes.items[RUN_ROOT];
    VEC_PUSH(printer.pending, {ROW_NODE, RUN_ROOT, 0, 1, root->calls, root->elapsed_ns});
    while (printer.pending.count > 0) {
        const struct row row = printer.pending.items[--printer.pending.count];
        print_row(&printer, &row);
    }
    VEC_FREE(printer.pending);
    VEC_FREE(printer.children);
}

static void print_events(const struct run *run) {
    struct map row_of_name = {0};
    VEC(struct event) rows = {0};
    for (size_t i = 0; i < run->events.count; i++) {
        const uint32_t row = map_number(&row_of_name, run->events.items[i].name, rows.count);
        if (row == rows.count)
            VEC_PUSH(rows, {.name = run->events.items[i].name});
        statistics_merge(&rows.items[row].values, &run->events.items[i].values);
    }
    if (rows.count > 0) {
        print_heading("Events");
        printf("%13s %12s %12s %12s  %s\n", "Count", "Min", "Mean", "Max", "Event");
    }
    for (size_t i = 0; i < MIN(rows.count, EVENTS_SHOWN); i++) {
        const struct statistics *values = &rows.items[i].values;
        const int used = printf("%13s %12.6g %12.6g %12.6g  ", count_of(values->count).text, values->min,
                                statistics_mean(values), values->max);
        print_text(run_text(run, rows.items[i].name), terminal_columns() - (size_t)used);
        putchar('\n');
    }
    if (rows.count > EVENTS_SHOWN)
        printf("And %s more.\n", count_of(rows.count - EVENTS_SHOWN).text);
    map_free(&row_of_name);
    VEC_FREE(rows);
}

static void print_overflow_hint(const struct run *run) {
    for (size_t i = 0; i < run->nodes.count; i++) {
        const struct text name = run_text(run, run->nodes.items[i].name);
        if (name.length < 2 || memcmp(name.start + name.length - 2, "**", 2) != 0)
            continue;
        printf("\nHint: '");
        print_text(name, terminal_columns() / 3);
        puts("' ends in ** as if a number overflowed its format,\n"
             "which merges iterations. Write the number with I0, or use a numbered phase.");
        return;
    }
}

static void print_overhead(const struct run *run) {
    uint64_t starts = 0, thread_ns = 0;
    for (size_t i = 0; i < run->nodes.count; i++) {
        starts += i == RUN_ROOT ? 0 : run->nodes.items[i].calls;
        thread_ns += run->nodes.items[i].self_ns;
    }
    printf("\nMeasuring cost about %s%s, %.2g%% of the time (%s at %.0f ns a pair).\n",
           duration((double)run->overhead_ns / run->ranks).text, run->ranks > 1 ? " a rank" : "",
           MIN(percent_of((double)run->overhead_ns, (double)thread_ns), 99), plural(starts, "start").text,
           (double)run->pair_cost_ps / run->ranks / 1000);
}

static void print_tree_view(const struct run *run, const struct view_options *options) {
    print_tree(run, options);
    print_overflow_hint(run);
    print_memory_summary(run);
    print_events(run);
    print_violations_briefly(run);
    print_overhead(run);
}

const struct view tree_view = {
    .name = "tree",
    .summary = "nested regions, then memory, events and violations in brief",
    .print = print_tree_view,
};
REGISTER(view, tree_view);
