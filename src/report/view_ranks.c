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
    const struct numbering *numbering;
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

/* Over threads, a region with one thread on each of several ranks would only repeat its row over ranks. */
static bool is_listed(const struct section *section, uint32_t name) {
    const struct run *run = section->run;
    const uint32_t count = section->rows->items[name].count;
    if (count == 0 || !name_matches(section->options, run->names.items[name]->text))
        return false;
    return !section->is_over_threads || (run->ranks > 1 ? count > spread.over_ranks.items[name].count
                                                        : name != run->nodes.items[RUN_ROOT].name);
}

static void list_regions(const struct section *section, candidate_vec *regions) {
    const struct run *run = section->run;
    const double run_ns = (double)run->nodes.items[RUN_ROOT].elapsed_ns / run->ranks;
    for (uint32_t name = 0; name < section->rows->count; name++) {
        const struct spread_row *row = &section->rows->items[name];
        if (is_listed(section, name))
            VEC_PUSH(*regions, {name, name, run->names.items[name], weight_of(row, section->options->sort),
                                percent_of((double)row->max_ns, run_ns)});
    }
}

/* Leaves only the heaviest member of each long series, and counts the members by family. */
static void thin_series(const struct section *section, candidate_vec *regions, index_vec *members) {
    const struct numbered_name *names = section->numbering->names.items;
    struct candidate *rows = regions->items;
    index_vec heaviest = {0};
    VEC_RESIZE(heaviest, members->count);
    for (uint32_t i = 0; i < regions->count; i++) {
        const uint32_t family = names[rows[i].item].family;
        if (family != NONE &&
            (members->items[family]++ == 0 || rows[i].weight > rows[heaviest.items[family]].weight))
            heaviest.items[family] = i;
    }
    size_t kept = 0;
    for (size_t i = 0; i < regions->count; i++) {
        const uint32_t family = names[rows[i].item].family;
        if (family == NONE || members->items[family] < LONG_SERIES || heaviest.items[family] == i)
            rows[kept++] = rows[i];
    }
    regions->count = kept;
    VEC_FREE(heaviest);
}

static struct label slowest_of(const struct section *section, const struct spread_row *row) {
    if (section->is_over_threads && section->run->ranks > 1)
        return label_of("%u.%u", row->slowest_rank, row->slowest_thread);
    return label_of("%u", section->is_over_threads ? row->slowest_thread : row->slowest_rank);
}

static void add_row(struct table *table, const struct section *section, uint32_t name,
                    const index_vec *members) {
    const struct spread_row *row = &section->rows->items[name];
    const struct label cells[] = {
        duration((double)row->min_ns),
        duration(row->mean_ns),
        duration((double)row->max_ns),
        duration(spread_deviation_ns(row)),
        percentage(spread_imbalance(row)),
        slowest_of(section, row),
        label_of("%u/%u", row->count, section->population),
    };
    const uint32_t family = section->numbering->names.items[name].family;
    struct marks marks = {""};
    if (family != NONE && members->items[family] >= LONG_SERIES)
        add_mark(&marks, "worst of %s", count_of(members->items[family]).text);
    table_add(table, cells, (struct row_name){run_text(section->run, name), .marks = marks.text});
}

static void print_section(const struct section *section, struct legend *legend) {
    const bool is_hybrid = section->run->ranks > 1 && section->run->threads > 1;
    const char *const unit = section->is_over_threads ? "thread" : "rank";
    const struct column columns[] = {
        {"Min"},
        {"Mean"},
        {"Max"},
        {"Std dev"},
        {"Imbalance"},
        {is_hybrid && section->is_over_threads ? "rank.thread" : unit, "Slowest"},
        {section->is_over_threads ? "threads" : "ranks", "Ran on"}};
    struct table table = TABLE(columns, "Region");
    candidate_vec regions = {0};
    index_vec members = {0};
    VEC_RESIZE(members, section->numbering->families);
    list_regions(section, &regions);
    const size_t listed = regions.count;
    if (!wants_every_row(section->options))
        thin_series(section, &regions, &members);
    const size_t shown = choose_rows(&regions, section->options, USUAL_ROWS);
    for (size_t i = 0; i < shown; i++)
        add_row(&table, section, regions.items[i].item, &members);
    if (shown < listed)
        add_folded_row(&table, NULL, listed - shown, 0, legend);
    print_heading("%s time over %s%s", spread.of_self_time ? "Self" : "Inclusive",
                  plural(section->population, unit).text,
                  !is_hybrid                 ? ""
                  : section->is_over_threads ? ", where a rank has several in a region"
                                             : ", each by its busiest thread");
    if (listed == 0)
        print_nothing_found(section->options, "No such region was timed.");
    table_finish(&table);
    VEC_FREE(regions);
    VEC_FREE(members);
}

static void print_ranks_view(const struct run *run, const struct view_options *options) {
    struct legend legend = {0};
    struct numbering numbering = {0};
    numbering_build(&numbering, run);
    print_paragraph("Figures are over the ranks or threads that ran a region. Imbalance is max / mean - 1.%s",
                    options->sort == SORT_USUAL
                        ? " Rows are in order of max - mean, the time that balance would save."
                        : "");
    if (run->ranks > 1 || run->threads == 1)
        print_section(&(struct section){run, options, &numbering, &spread.over_ranks, false, run->ranks},
                      &legend);
    if (run->threads > 1)
        print_section(&(struct section){run, options, &numbering, &spread.over_threads, true, spread.threads},
                      &legend);
    print_legend(&legend);
    VEC_FREE(numbering.names);
    spread_free(&spread);
}

static const struct view ranks_view = {
    .name = "ranks",
    .summary = "load balance over ranks and over threads",
    .visit = add_rank,
    .print = print_ranks_view,
};
REGISTER(view, ranks_view);
