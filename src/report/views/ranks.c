/* Load balance: how each region's time varies over ranks, and over threads. */
#include "report/view.h"

#include "analysis/balance.h"
#include "report/text/marks.h"
#include "report/views/sampled_ranks.h"

#include <stdio.h>

enum { USUAL_ROWS = 25 };

static struct spreads spreads;
static struct sampled_workers sampled_ranks, sampled_threads;

struct section {
    const struct run *run;
    const struct view_options *options;
    bool is_over_threads;
    uint32_t population;
};

static void add_rank(const struct run *run, const struct merged_rank *rank, void *context) {
    const struct view_options *options = context;
    spreads.names.of_self_time = options->sort == SORT_SELF;
    spreads.names.of_work = true;
    spreads.names.depth = options->depth;
    spreads_add_rank(&spreads, run, rank);
    sampled_threads.by_thread = true;
    sampled_workers_add(&sampled_ranks, run, rank);
    sampled_workers_add(&sampled_threads, run, rank);
}

static struct label slowest_of(const struct section *section, const struct balance_row *balance) {
    const struct spread_row *row = &balance->spread;
    if (balance->takes_turns)
        return label_of("varies");
    if (section->is_over_threads && section->run->ranks > 1)
        return label_of("%u.%u", row->slowest_rank, row->slowest_thread);
    return label_of("%u", section->is_over_threads ? row->slowest_thread : row->slowest_rank);
}

static void add_row(struct table *table, const struct section *section, const struct balance_row *row,
                    struct legend *legend) {
    const struct statistics *ns = &row->spread.ns;
    const struct label cells[] = {
        duration(ns->min),
        duration(statistics_mean(ns)),
        duration(ns->max),
        duration(deviation_of(ns)),
        percentage(percent_of(row->lost_ns, statistics_mean(ns))),
        slowest_of(section, row),
        label_of("%lu/%u", row->ran_on, section->population),
    };
    struct marks marks = {""};
    if (row->members > 0)
        add_mark(&marks, "%s of %s", row->is_sum ? "sum" : "worst", count_of(row->members).text);
    if (row->is_by_step)
        add_mark(&marks, "step by step");
    if (row->is_waiting)
        add_mark(&marks, row->may_wait ? "waiting" : "MPI");
    legend->has_steps |= row->is_by_step;
    mark_flags(&marks, row->is_estimated ? NODE_ESTIMATED : 0, legend);
    table_add(table, cells, (struct row_name){name_text(row->name), .marks = marks.text, .code = row->code});
}

static void print_section(const struct section *section, struct legend *legend) {
    const bool is_hybrid = section->run->ranks > 1 && section->run->threads > 1;
    const char *const unit = section->is_over_threads ? "thread" : "rank";
    const struct column columns[] = {
        {"Min"},
        {"Mean"},
        {"Max"},
        {"Std dev", NULL, true},
        {"Imbalance"},
        {is_hybrid && section->is_over_threads ? "rank.thread" : unit, "Slowest"},
        {section->is_over_threads ? "threads" : "ranks", "Ran on"}};
    struct table table = TABLE(columns, "Region");
    struct balance balance = {0};
    balance_build(&balance, section->run, &spreads, section->options, section->is_over_threads, USUAL_ROWS);
    for (size_t i = 0; i < balance.rows.count; i++)
        add_row(&table, section, &balance.rows.items[i], legend);
    if (balance.rows.count < balance.listed)
        add_folded_row(&table, NULL, balance.listed - balance.rows.count, 0, legend);
    print_heading("%s time over %s%s", spreads.names.of_self_time ? "Self" : "Total",
                  plural(section->population, unit).text,
                  !is_hybrid                 ? ""
                  : section->is_over_threads ? ", where a rank has several in a region"
                                             : ", each by its busiest thread");
    if (balance.listed == 0)
        print_nothing_found(section->options, "No such region was timed.");
    table_finish(&table);
    balance_free(&balance);
}

static void print_samples(const struct run *run, const struct view_options *options) {
    struct sampled sampled;
    sampled_load(&sampled, run);
    print_sampled_workers(&sampled_ranks, &sampled, options);
    print_sampled_workers(&sampled_threads, &sampled, options);
    if (sampled.count > 0 && sampled_ranks.all.count + sampled_threads.all.count > 2) {
        putchar('\n');
        print_paragraph("noise: the imbalance is within the error of sampling.");
    }
    sampled_free(&sampled);
}

static void print_balance(const struct run *run, const struct view_options *options) {
    struct legend legend = {0};
    if (run->ranks == 1 && run->threads == 1 && sampled_threads.all.count < 2) {
        putchar('\n');
        print_paragraph("One rank with one thread has no balance to show.");
        return;
    }
    print_paragraph("Imbalance is max / mean - 1.%s%s",
                    run->ranks > 1 ? " A rank that did not run a region counts as zero." : "",
                    options->sort == SORT_USUAL
                        ? " Rows are in order of max - mean, the time that balance would save."
                        : "");
    if (run->parallel.ranks > 0)
        print_paragraph(
            "Times leave out MPI calls and waiting for other threads, which have rows of their own at "
            "the end. The slowest in such a row is the one with the least to do.");
    if (run->ranks > 1)
        print_section(&(struct section){run, options, false, run->ranks}, &legend);
    if (run->threads > 1)
        print_section(&(struct section){run, options, true, spreads.names.threads}, &legend);
    print_legend(&legend);
    print_samples(run, options);
}

static void print_ranks_view(const struct run *run, const struct view_options *options) {
    print_balance(run, options);
    spreads_free(&spreads);
    sampled_workers_free(&sampled_ranks);
    sampled_workers_free(&sampled_threads);
}

static const struct view ranks_view = {
    .name = "ranks",
    .summary = "load balance over ranks and over threads",
    .visit = add_rank,
    .print = print_ranks_view,
};
REGISTER(view, ranks_view);
