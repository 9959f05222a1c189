/* Load balance: how each region's time varies over ranks, and over threads. */
#include "report/view.h"

#include "report/marks.h"
#include "report/spread.h"

#include <stdio.h>

enum { USUAL_ROWS = 25 };

static struct spread spread;

struct section {
    const struct run *run;
    const struct view_options *options;
    const spread_rows *rows;
    bool is_over_threads;
    uint32_t population;
};

static void add_rank(const struct run *run, const struct merged_rank *rank, void *context) {
    const struct view_options *options = context;
    spread.of_self_time = options->sort == SORT_SELF;
    spread.depth = options->depth;
    spread_add_rank(&spread, run, rank);
}

/* The usual order is by the time that perfect balance would save; among equals, by the time itself. */
static double weight_of(const struct spread_row *row, enum sort_key sort) {
    const double tie_breaker = 1e-9;
    const double max_ns = (double)row->max_ns;
    return sort == SORT_CALLS   ? (double)row->calls
           : sort == SORT_USUAL ? max_ns - row->mean_ns + tie_breaker * max_ns
                                : max_ns;
}

static void list_regions(const struct section *section, candidate_vec *regions) {
    const struct run *run = section->run;
    const struct run_node *root = &run->nodes.items[RUN_ROOT];
    for (uint32_t name = 0; name < section->rows->count; name++) {
        const struct spread_row *row = &section->rows->items[name];
        if (row->count == 0 || (section->is_over_threads && name == root->name) ||
            !name_matches(section->options, run->names.items[name]->text))
            continue;
        VEC_PUSH(*regions, {name, name, run->names.items[name], weight_of(row, section->options->sort),
                            percent_of((double)row->max_ns, (double)root->elapsed_ns / run->ranks)});
    }
}

static struct label slowest_of(const struct section *section, const struct spread_row *row) {
    if (section->is_over_threads && section->run->ranks > 1)
        return label_of("%u.%u", row->slowest_rank, row->slowest_thread);
    return label_of("%u", section->is_over_threads ? row->slowest_thread : row->slowest_rank);
}

static void print_section(const struct section *section, struct legend *legend) {
    const char *const unit = !section->is_over_threads ? "rank"
                             : section->run->ranks > 1 ? "rank.thread"
                                                       : "thread";
    const struct column columns[] = {{"Min"},
                                     {"Mean"},
                                     {"Max"},
                                     {"Std dev"},
                                     {"Imbalance"},
                                     {unit, "Slowest"},
                                     {section->is_over_threads ? "threads" : "ranks", "Ran on"}};
    struct table table = TABLE(columns, "Region");
    candidate_vec regions = {0};
    list_regions(section, &regions);
    const size_t shown = choose_rows(&regions, section->options, USUAL_ROWS);
    for (size_t i = 0; i < shown; i++) {
        const struct spread_row *row = &section->rows->items[regions.items[i].item];
        const struct label cells[] = {
            duration((double)row->min_ns),
            duration(row->mean_ns),
            duration((double)row->max_ns),
            duration(spread_deviation_ns(row)),
            percentage(spread_imbalance(row)),
            slowest_of(section, row),
            label_of("%u/%u", row->count, section->population),
        };
        table_add(&table, cells, (struct row_name){name_text(regions.items[i].name)});
    }
    if (shown < regions.count)
        add_folded_row(&table, NULL, regions.count - shown, 0, legend);
    print_heading("%s time over %s%s", spread.of_self_time ? "Self" : "Inclusive",
                  plural(section->population, section->is_over_threads ? "thread" : "rank").text,
                  !section->is_over_threads && section->run->threads > 1 ? ", each by its busiest thread"
                                                                         : "");
    if (regions.count == 0)
        print_nothing_found(section->options, "No region was timed.");
    table_finish(&table);
    VEC_FREE(regions);
}

static void print_ranks_view(const struct run *run, const struct view_options *options) {
    struct legend legend = {0};
    print_paragraph("Figures are over the ranks or threads that ran a region. Imbalance is max / mean - 1.%s",
                    options->sort == SORT_USUAL
                        ? " Rows are in order of max - mean, the time that balance would save."
                        : "");
    if (run->ranks > 1 || run->threads == 1)
        print_section(&(struct section){run, options, &spread.over_ranks, false, run->ranks}, &legend);
    if (run->threads > 1)
        print_section(&(struct section){run, options, &spread.over_threads, true, spread.threads}, &legend);
    print_legend(&legend);
    spread_free(&spread);
}

static const struct view ranks_view = {
    .name = "ranks",
    .summary = "load balance over ranks and over threads",
    .visit = add_rank,
    .print = print_ranks_view,
};
REGISTER(view, ranks_view);
