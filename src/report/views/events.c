/* The values of each event, in all and by the regions that were open. */
#include "report/views/events.h"

#include "analysis/events.h"
#include "profile/tau/events.h"
#include "report/text/marks.h"

enum { USUAL_EVENTS = 40, BRIEF_EVENTS = 8, USUAL_CONTEXTS = 6, CONTEXT_INDENT = 2 };

enum { COUNT, MINIMUM, MEAN, MAXIMUM, DEVIATION, SUM, COLUMN_COUNT };

struct printer {
    const struct run *run;
    const struct view_options *options;
    const struct outline *outline; /* NULL for no contexts */
    struct event_sums sums;
    struct table table;
    struct legend legend;
};

/* Whole numbers, such as sizes in bytes, keep their digits for as long as they fit. */
static struct label value_of(double value) {
    return label_of(fabs(value) >= 1e5 && fabs(value) < 1e11 ? "%.0f" : "%.6g", value);
}

static void fill_cells(struct label *cells, const struct statistics *values) {
    cells[COUNT] = count_of(values->count);
    if (values->count == 0)
        return;
    cells[MINIMUM] = value_of(values->min);
    cells[MEAN] = value_of(statistics_mean(values));
    cells[MAXIMUM] = value_of(values->max);
    cells[DEVIATION] = value_of(deviation_of(values));
    cells[SUM] = value_of(values->sum);
}

static void add_contexts(struct printer *printer, const struct event_sum *event, candidate_vec *list) {
    const struct event_sum *contexts = printer->sums.contexts.items;
    if (event->next == NONE ||
        (contexts[event->next].next == NONE && contexts[event->next].subject == RUN_ROOT))
        return;
    const struct run *tree = &printer->outline->run;
    events_list_contexts(&printer->sums, event, tree, printer->options->sort, list);
    const size_t shown = choose_rows(list, printer->options, USUAL_CONTEXTS);
    struct statistics rest = {0};
    struct label cells[COLUMN_COUNT] = {0};
    for (size_t i = 0; i < shown; i++) {
        const struct event_sum *context = &contexts[list->items[i].item];
        if (list->count > 1)
            fill_cells(cells, &context->values);
        table_add(&printer->table, cells,
                  (struct row_name){
                      .prefix = "in ", .indent = CONTEXT_INDENT, .path_in = tree, .path = context->subject});
    }
    for (size_t i = shown; i < list->count; i++)
        statistics_merge(&rest, &contexts[list->items[i].item].values);
    fill_cells(cells, &rest);
    if (shown < list->count)
        add_folded_row(&printer->table, cells, list->count - shown, CONTEXT_INDENT, &printer->legend);
}

size_t count_lines_of_events(const struct run *run) {
    SCOPED_MAP struct map names = {0};
    for (size_t i = 0; i < run->events.count && names.count <= BRIEF_EVENTS; i++)
        if (!tau_event_is_of_blocks(run_text(run, run->events.items[i].name)))
            map_put(&names, run->events.items[i].name, 1);
    return names.count > 0 ? names.count + 2 : 0;
}

/* Gives the number of events that --match picks. */
static size_t print_events(struct printer *printer, size_t usual_count) {
    const bool is_by_sum = printer->options->sort == SORT_TOTAL;
    const struct column columns[] = {{"Count"}, {"Min"},     {"Mean"},
                                     {"Max"},   {"Std dev"}, {"Sum", NULL, !is_by_sum}};
    printer->table = TABLE(columns, "Event");
    SCOPED_VEC candidate_vec list = {0}, contexts = {0};
    events_sum(&printer->sums, printer->run, printer->outline, NULL);
    events_list(&printer->sums, printer->run, printer->options, &list);
    if (!printer->outline)
        drop_events_of_blocks(&list);
    const size_t count = list.count, shown = choose_rows(&list, printer->options, usual_count);
    for (size_t i = 0; i < shown; i++) {
        const struct event_sum *event = &printer->sums.events.items[list.items[i].item];
        struct label cells[COLUMN_COUNT] = {0};
        fill_cells(cells, &event->values);
        table_add(&printer->table, cells,
                  (struct row_name){name_text(list.items[i].name),
                                    .style = event->next != NONE ? STYLE_BOLD : STYLE_PLAIN});
        add_contexts(printer, event, &contexts);
    }
    if (shown < count)
        add_folded_row(&printer->table, NULL, count - shown, 0, &printer->legend);
    table_finish(&printer->table);
    events_free(&printer->sums);
    return count;
}

void print_events_briefly(const struct run *run, const struct view_options *options) {
    print_events(&(struct printer){.run = run, .options = options}, BRIEF_EVENTS);
}

static void print_events_view(const struct run *run, const struct view_options *options) {
    struct printer printer = {.run = run, .options = options};
    struct outline outline = {0};
    if (run->events.count > 0) {
        struct outline_rules rules = usual_outline_rules(options);
        rules.merges_recursion = !wants_every_row(options);
        rules.options = NULL; /* --match picks events here, not regions */
        outline_build(&outline, run, rules);
        printer.outline = &outline;
        print_paragraph(
            "The values of all ranks and threads are pooled. Under an event are the regions it came in.");
    }
    if (print_events(&printer, USUAL_EVENTS) == 0)
        print_nothing_found(options, "No events were recorded.");
    print_legend(&printer.legend);
    outline_free(&outline);
}

static const struct view events_view = {
    .name = "events",
    .summary = "the values of each event, in all and by region",
    .print = print_events_view,
};
REGISTER(view, events_view);
