/* Why a run does not scale: efficiencies, the lines that lose the most, and who is waited for. */
#include "report/view.h"

#include "analysis/parallel/efficiency.h"
#include "report/findings/findings.h"
#include "report/text/losses.h"
#include "report/text/marks.h"
#include "report/text/summary.h"

#include <stdio.h>

enum { USUAL_REGIONS = 8, USUAL_LOSSES = 10, MOST_CULPRITS = 5, USUAL_WORKERS = 16 };
static const double least_loss_percent = 0.1, least_explained_percent = 1;

struct printer {
    const struct run *run;
    const struct view_options *options;
    struct outline outline;
    efficiency_rows rows;
    struct losses losses;
    double run_ns;
    bool has_mpi;
    bool has_openmp;
    struct legend legend;
    struct arena storage;
};

static struct label share(double fraction, bool applies) {
    return applies ? percentage(100 * fraction) : (struct label){""};
}

static struct label factor(double fraction, bool applies) {
    return applies ? label_of("%.2f", fraction) : (struct label){""};
}

static struct text keep(struct printer *printer, const char *text) {
    return name_text(name_new(&printer->storage, text, strlen(text), 0));
}

static void print_findings(const struct printer *printer) {
    struct findings findings;
    findings_make_parallel(&findings, printer->run);
    for (size_t i = 0; i < findings.count; i++) {
        char sentence[sizeof findings.at[i].text + 1];
        snprintf(sentence, sizeof sentence, "%s.", findings.at[i].text);
        fputs("- ", stdout);
        print_wrapped(text_of(sentence), strlen("- "));
    }
}

static void add_region(struct printer *printer, struct table *table, const struct label *cells,
                       uint32_t node) {
    struct marks marks = {""};
    mark_series(&marks, &printer->outline, node, &printer->legend);
    table_add(table, cells,
              (struct row_name){run_label(&printer->outline.run, printer->outline.run.nodes.items[node].name),
                                .marks = marks.text, .code = outline_code(&printer->outline, node)});
}

#define SHARE_COLUMNS(run)                                                                        \
    {"Computing"}, {"waiting", "MPI"}, {run_has_call_times(run) ? "transfer" : "other", "MPI"}, { \
        "threads", "Idle"                                                                         \
    }

static void fill_shares(const struct printer *printer, struct label *cells, const struct shares *shares) {
    cells[0] = share(shares->computing, true);
    cells[1] = share(shares->mpi_waiting, printer->has_mpi);
    cells[2] = share(shares->mpi_transfer, printer->has_mpi);
    cells[3] = share(shares->idle_threads, printer->has_openmp);
}

static void print_shares(struct printer *printer, size_t left_out) {
    const struct column columns[] = {{"Time"}, SHARE_COLUMNS(printer->run)};
    struct table table = TABLE(columns, "Region");
    for (size_t i = 0; i < printer->rows.count; i++) {
        const struct efficiency_row *row = &printer->rows.items[i];
        struct label cells[COUNT_OF(columns)] = {duration(row->elapsed_ns)};
        fill_shares(printer, cells + 1, &row->shares);
        add_region(printer, &table, cells, row->node);
    }
    if (left_out > 0)
        add_folded_row(&table, NULL, left_out, 0, &printer->legend);
    print_heading("Where the time goes%s", printer->options->sort == SORT_USUAL && printer->rows.count > 2
                                               ? ", the greatest loss first"
                                               : "");
    table_finish(&table);
}

static void print_efficiencies(struct printer *printer) {
    static const struct column columns[] = {{"efficiency", "Parallel"},
                                            {"balance", "Load"},
                                            {"ication", "Commun-"},
                                            {"isation", "Serial-"},
                                            {"Transfer"},
                                            {"serial", "OpenMP"},
                                            {"balance", "OpenMP"},
                                            {"scheduling", "OpenMP"}};
    struct table table = TABLE(columns, "Region");
    const bool has_ranks = printer->has_mpi || printer->run->ranks > 1;
    const bool is_divided = run_has_call_times(printer->run);
    for (size_t i = 0; i < printer->rows.count; i++) {
        const struct efficiency *row = &printer->rows.items[i].efficiency;
        const struct label cells[] = {factor(row->parallel, true),
                                      factor(row->load_balance, has_ranks),
                                      factor(row->communication, !is_divided),
                                      factor(row->serialisation, printer->has_mpi && is_divided),
                                      factor(row->transfer, printer->has_mpi && is_divided),
                                      factor(row->omp_serial, printer->has_openmp),
                                      factor(row->omp_balance, printer->has_openmp),
                                      factor(row->omp_scheduling, printer->has_openmp)};
        add_region(printer, &table, cells, printer->rows.items[i].node);
    }
    print_heading("Efficiency and its factors, where 1.00 is no loss");
    table_finish(&table);
}

static struct text title_with_place(struct printer *printer, const struct loss_row *row) {
    char text[2 * sizeof(struct place_label) + 4];
    snprintf(text, sizeof text, row->place.text[0] ? "%s (%s)" : "%s",
             loss_title(&printer->outline, row).text, row->place.text);
    return keep(printer, text);
}

static void list_losses(struct printer *printer, candidate_vec *list) {
    const struct view_options *options = printer->options;
    for (uint32_t i = 0; i < printer->losses.rows.count; i++) {
        const struct loss_row *row = &printer->losses.rows.items[i];
        const struct text title = title_with_place(printer, row);
        const double percent = percent_of(row->lost_ns, printer->run_ns);
        bool is_wanted = options->match ? name_matches(options, title.start)
                                        : percent >= least_loss_percent || options->min_percent >= 0;
        for (uint32_t node = row->node; options->match && !is_wanted && node != NONE;
             node = printer->outline.run.nodes.items[node].parent)
            is_wanted = outline_node_matches(&printer->outline, node, options);
        if (is_wanted)
            VEC_PUSH(*list, {i, row->node, name_new(&printer->storage, title.start, title.length, i),
                             options->sort == SORT_CALLS ? row->calls : row->lost_ns, percent});
    }
}

static void print_culprits(const struct printer *printer, const struct candidate *list, size_t count) {
    size_t told = 0;
    for (size_t i = 0; i < count && told < MOST_CULPRITS; i++) {
        const struct loss_row *row = &printer->losses.rows.items[list[i].item];
        const struct place_label words = culprit_words(&printer->outline, &row->culprit);
        if (!words.text[0] || percent_of(row->waiting_ns, printer->run_ns) < least_explained_percent)
            continue;
        if (told++ == 0) {
            print_heading("Who is waited for, and where it spends more than the mean");
            putchar('\n');
        }
        char line[3 * sizeof words + 16];
        snprintf(line, sizeof line, "%s waits for %s", list[i].name->text, words.text);
        fputs("  ", stdout);
        print_wrapped(text_of(line), strlen("  "));
    }
}

static void print_losses(struct printer *printer) {
    static const struct column columns[] = {{"Lost"}, {"Share"}, {"Waiting"}, {"Calls"}, {"Sent"}};
    struct table table = TABLE(columns, "Region");
    SCOPED_VEC candidate_vec list = {0};
    list_losses(printer, &list);
    const size_t shown = choose_rows(&list, printer->options, USUAL_LOSSES);
    for (size_t i = 0; i < shown; i++) {
        const struct loss_row *row = &printer->losses.rows.items[list.items[i].item];
        const struct label cells[] = {
            duration(row->lost_ns), percentage(percent_of(row->lost_ns, printer->run_ns)),
            row->kind == LOSS_MPI ? duration(row->waiting_ns) : (struct label){""},
            count_of((uint64_t)fmin(row->calls, 1e18)),
            row->bytes_sent > 0 ? byte_size((uint64_t)fmin(row->bytes_sent, 1e19)) : (struct label){""}};
        table_add(&table, cells, (struct row_name){name_text(list.items[i].name), .is_whole = true});
    }
    if (shown < list.count)
        add_folded_row(&table, NULL, list.count - shown, 0, &printer->legend);
    if (list.count > 0)
        print_heading("%s that lose the most: times are means over %s; calls and bytes are summed",
                      run_has_call_times(printer->run) ? "Lines" : "Calls",
                      !printer->has_openmp      ? "ranks"
                      : printer->run->ranks > 1 ? "ranks and threads"
                                                : "threads");
    table_finish(&table);
    print_culprits(printer, list.items, shown);
}

/* Of many, those that compute the most and the least. */
static void print_ranks(struct printer *printer) {
    const struct column columns[] = {{"Time"}, SHARE_COLUMNS(printer->run), {""}};
    enum { BAR_COLUMNS = 15 };
    struct table table = TABLE(columns, "Rank");
    SCOPED_VEC band_rows bands = {0};
    SCOPED_VEC candidate_vec list = {0};
    efficiency_of_bands(&bands, printer->run);
    for (uint32_t i = 0; i < bands.count; i++)
        VEC_PUSH(list, {i, i, .weight = bands.items[i].elapsed_ns * bands.items[i].shares.computing});
    const size_t left_out =
        wants_every_row(printer->options) ? 0 : list.count - MIN(list.count, USUAL_WORKERS);
    if (left_out > 0)
        order_rows(list.items, list.count, SORT_USUAL);
    for (size_t i = 0; i < list.count; i++) {
        if (left_out > 0 && i == USUAL_WORKERS / 2) {
            add_folded_row(&table, NULL, left_out, 0, &printer->legend);
            i += left_out;
        }
        const struct band_row *row = &bands.items[list.items[i].item];
        struct label cells[COUNT_OF(columns)] = {
            duration(row->elapsed_ns), [5] = bar(100 * row->shares.computing, BAR_COLUMNS)};
        fill_shares(printer, cells + 1, &row->shares);
        table_add(&table, cells, (struct row_name){keep(printer, band_name(row->band).text)});
    }
    print_heading("By rank%s", left_out > 0 ? ", those that compute the most and the least" : "");
    table_finish(&table);
}

static void print_threads(struct printer *printer) {
    static const struct column columns[] = {
        {"Work"}, {"MPI"}, {"barriers", "At"}, {"locks", "At critical,"}, {"the end", "At"}};
    const struct run_parallel *parallel = &printer->run->parallel;
    struct table table = TABLE(columns, "Thread");
    const size_t shown = wants_every_row(printer->options)
                             ? parallel->teams.threads.count
                             : MIN(parallel->teams.threads.count, USUAL_WORKERS);
    for (size_t i = 0; i < shown; i++) {
        const struct run_thread *thread = &parallel->teams.threads.items[i];
        const double times[] = {thread->work_ns, thread->mpi_ns, thread->barrier_ns, thread->lock_ns,
                                thread->end_ns};
        struct label cells[COUNT_OF(columns)] = {0};
        for (size_t at = 0; at < COUNT_OF(times); at++)
            if (times[at] > 0)
                cells[at] = duration(times[at] / thread->ranks);
        if (thread->ranks > 0)
            table_add(&table, cells, (struct row_name){keep(printer, label_of("%zu", i).text)});
    }
    if (shown < parallel->teams.threads.count)
        add_folded_row(&table, NULL, parallel->teams.threads.count - shown, 0, &printer->legend);
    print_heading("By thread: work and waiting in parallel regions%s",
                  printer->run->ranks > 1 ? ", the mean over ranks" : "");
    table_finish(&table);
}

static void explain_tau_files(const struct run *run) {
    uint32_t call_flags = 0;
    for (size_t i = 0; i < run->nodes.count; i++)
        call_flags |= run->nodes.items[i].flags & NODE_MPI ? run->nodes.items[i].flags : 0;
    print_paragraph("The run counts less MPI_Init and MPI_Finalize. Load balance is lost to uneven work, and "
                    "communication to the time that even the busiest rank spends in MPI.");
    print_paragraph(
        "TAU's files have no single calls, so waiting is an estimate: a call's time, less the lowest "
        "mean of any rank. The other time in MPI is transfer, or ranks that wait in turn. Nor do they "
        "tell the lines of calls, or the bytes of every function.");
    if (run->threads > 1)
        print_paragraph("They do not tell when threads were idle: efficiencies are those of the thread that "
                        "called MPI_Init.");
    if (run->parallel.has_unknown_callees.count > 0)
        print_paragraph(
            "Regions whose callees they do not tell have no efficiency. Whole call paths give all.");
    if (call_flags & NODE_THROTTLED)
        print_paragraph("Some MPI calls were throttled. Their later time counts as computing.");
}

static void print_explanation(const struct printer *printer) {
    const bool has_own_mpi = printer->has_mpi && run_has_call_times(printer->run);
    putchar('\n');
    if (!run_has_call_times(printer->run))
        explain_tau_files(printer->run);
    if (has_own_mpi && printer->rows.count > 0)
        print_paragraph(
            "The run counts from the end of MPI_Init to the start of MPI_Finalize. Load balance is lost to "
            "uneven work, serialisation to ranks that wait in turn, and transfer to MPI's own work.");
    if (has_own_mpi)
        print_paragraph("Waiting is an estimate: a call's time, less the shortest that it took on any rank.");
    if (printer->has_openmp && printer->rows.count > 0)
        print_paragraph(
            "OpenMP loses to serial code, to uneven threads, and to scheduling, which is what even the "
            "busiest thread waits.");
    print_legend(&printer->legend);
    print_hints(printer->losses.places.hints.items, printer->losses.places.hints.count);
    for (size_t i = 0; printer->losses.places.hints.count == 0 && i < printer->run->parallel.hints.count; i++)
        print_hints((const char *[]){run_text(printer->run, printer->run->parallel.hints.items[i]).start}, 1);
}

static void print_figures(struct printer *printer) {
    const struct run *run = printer->run;
    efficiency_list(&printer->rows, run, &printer->outline);
    losses_build(&printer->losses, run, &printer->outline);
    printer->run_ns = efficiency_run_ns(run);
    if (printer->rows.count == 0) {
        print_paragraph("Efficiencies need all threads, so leave out --thread to get them.");
        print_losses(printer);
        return;
    }
    const struct efficiency_row *whole = printer->rows.items;
    printf("%sParallel efficiency is %.0f%%%s, over %s.\n", style(STYLE_BOLD),
           100 * whole->efficiency.parallel, style(STYLE_PLAIN), duration(whole->elapsed_ns).text);
    if (!printer->options->match)
        print_findings(printer);
    print_shares(printer,
                 efficiency_choose(&printer->rows, &printer->outline, printer->options, USUAL_REGIONS));
    print_efficiencies(printer);
    print_losses(printer);
    if (run->parallel.bands.count > 1 && !printer->options->match)
        print_ranks(printer);
    if (run->parallel.teams.threads.count > 1 && !printer->options->match)
        print_threads(printer);
}

static void print_parallel_view(const struct run *run, const struct view_options *options) {
    putchar('\n');
    if (run->parallel.ranks == 0) {
        print_paragraph(
            "This run has no MPI calls or OpenMP constructs. To time them, with no rebuild, start it with "
            "'phase run --parallel'.");
        return;
    }
    struct printer printer = {run, options, .has_mpi = run_has_mpi(run), .has_openmp = run_has_openmp(run)};
    efficiency_outline(&printer.outline, run, options);
    print_figures(&printer);
    print_explanation(&printer);
    losses_free(&printer.losses);
    VEC_FREE(printer.rows);
    outline_free(&printer.outline);
    arena_free(&printer.storage);
}

static const struct view parallel_view = {
    .name = "parallel",
    .summary = "MPI and OpenMP: efficiency, waiting, and who is waited for",
    .print = print_parallel_view,
};
REGISTER(view, parallel_view);
