#include "analysis/parallel/efficiency.h"

#include "analysis/parallel/transfer.h"

/* What calls cost all threads. */
struct mpi_time {
    double total_ns;
    double transfer_ns;
};

typedef VEC(struct mpi_time) mpi_times;

/* Nothing of nothing is no loss. */
static double fraction(double part, double whole) {
    return whole > 0 ? fmin(fmax(part / whole, 0), 1) : 1;
}

static double thread_ns_of(const struct thread_times *times) {
    return times->work_ns + times->serial_ns + times->imbalance_ns + times->scheduling_ns;
}

/* Ranks that have finished wait in MPI_Finalize, or else are idle. */
static struct shares shares_of(const struct run *run, const struct parallel_sums *sums, struct mpi_time mpi,
                               double finished_ns) {
    const double all_ns = thread_ns_of(&sums->threads) + sums->thread_mpi_ns + finished_ns;
    if (all_ns <= 0)
        return (struct shares){.computing = 1};
    const double computing = fraction(sums->threads.work_ns, all_ns);
    const double in_mpi = (sums->thread_mpi_ns + (run_has_mpi(run) ? finished_ns : 0)) / all_ns;
    const double transfer = sums->thread_mpi_ns / all_ns * fraction(mpi.transfer_ns, mpi.total_ns);
    return (struct shares){computing, in_mpi - transfer, transfer, fmax(1 - computing - in_mpi, 0)};
}

static struct efficiency efficiency_of(const struct parallel_sums *sums, struct mpi_time mpi,
                                       uint32_t ranks) {
    const struct thread_times *times = &sums->threads;
    const double all_ns = thread_ns_of(times), in_teams_ns = all_ns - times->serial_ns;
    const double communication = fraction(sums->most_useful_ns, sums->most_elapsed_ns);
    const double transfer_ns = sums->mpi_ns / ranks * fraction(mpi.transfer_ns, mpi.total_ns);
    struct efficiency result = {
        .load_balance = fraction((sums->elapsed_ns - sums->mpi_ns) / ranks, sums->most_useful_ns),
        .transfer = fmax(fraction(sums->most_elapsed_ns - transfer_ns, sums->most_elapsed_ns), communication),
        .omp_serial = fraction(in_teams_ns, all_ns),
        .omp_balance = fraction(in_teams_ns - times->imbalance_ns, in_teams_ns),
        .omp_scheduling = fraction(times->work_ns, in_teams_ns - times->imbalance_ns),
    };
    result.communication = communication;
    result.serialisation = fraction(communication, result.transfer);
    result.parallel = result.load_balance * communication * fraction(times->work_ns, all_ns);
    return result;
}

bool run_has_efficiency(const struct run *run) {
    return run->parallel.ranks > 0 && run->chosen_threads.count == 0;
}

double efficiency_run_ns(const struct run *run) {
    const struct parallel_sums *whole =
        parallel_sums_of(&run->parallel, run->nodes.items[RUN_ROOT].name, false);
    return whole && run_has_efficiency(run)
               ? whole->most_elapsed_ns
               : (double)run->nodes.items[RUN_ROOT].time.busiest_total / run->ranks;
}

void efficiency_outline(struct outline *outline, const struct run *run, const struct view_options *options) {
    struct outline_rules rules = usual_outline_rules(options);
    rules.depth = UINT32_MAX;
    outline_build(outline, run, rules);
}

static void add_call(struct mpi_time *time, const struct run *run, const struct run_call *call) {
    time->total_ns += call->cost_ns;
    time->transfer_ns += transfer_cost_ns_of(run, call);
}

/* By the outline's node, with all below it. */
static void sum_mpi_times(mpi_times *times, const struct run *run, const struct outline *outline) {
    VEC_RESIZE(*times, outline->nodes.count);
    for (size_t i = 0; i < run->parallel.calls.count; i++) {
        const struct run_call *call = &run->parallel.calls.items[i];
        if (!call_is_setup(run, call))
            add_call(&times->items[outline->node_of.items[call->owner]], run, call);
    }
    for (size_t i = outline->nodes.count; --i > RUN_ROOT;) {
        const uint32_t parent = outline->run.nodes.items[i].parent;
        times->items[parent].total_ns += times->items[i].total_ns;
        times->items[parent].transfer_ns += times->items[i].transfer_ns;
    }
}

static const struct parallel_sums *sums_of_node(const struct run *run, const struct outline *outline,
                                                uint32_t node) {
    const struct outline_node *detail = &outline->nodes.items[node];
    return detail->members > 0
               ? parallel_sums_of(&run->parallel, run->regions.by_name.items[detail->lowest].first_alike,
                                  true)
               : parallel_sums_of(&run->parallel, outline->run.nodes.items[node].name, false);
}

void efficiency_list(efficiency_rows *rows, const struct run *run, const struct outline *outline) {
    if (!run_has_efficiency(run) || !sums_of_node(run, outline, RUN_ROOT))
        return;
    SCOPED_VEC mpi_times by_node = {0}, by_row = {0};
    SCOPED_VEC index_vec outer = {0};
    SCOPED_MAP struct map row_of = {0};
    sum_mpi_times(&by_node, run, outline);
    derive_recursion(TREE_SHAPE(outline->run), &outer);
    for (uint32_t node = RUN_ROOT; node < outline->nodes.count; node++) {
        const struct parallel_sums *sums = sums_of_node(run, outline, node);
        if (!sums || outer.items[node] != NONE)
            continue;
        const uint32_t row = map_number(&row_of, outline->run.nodes.items[node].name, rows->count);
        if (row == rows->count) {
            VEC_PUSH(*rows, {node, sums->most_elapsed_ns, .sums = sums});
            VEC_PUSH(by_row, {0});
        }
        by_row.items[row].total_ns += by_node.items[node].total_ns;
        by_row.items[row].transfer_ns += by_node.items[node].transfer_ns;
    }
    for (size_t i = 0; i < rows->count; i++) {
        struct efficiency_row *row = &rows->items[i];
        row->shares = shares_of(run, row->sums, by_row.items[i],
                                row->node == RUN_ROOT ? time_after_finishing(row->sums, row->elapsed_ns) : 0);
        row->efficiency = efficiency_of(row->sums, by_row.items[i], run->parallel.ranks);
        if (!run_has_call_times(run))
            row->efficiency.serialisation = row->efficiency.transfer = NAN;
    }
}

size_t efficiency_choose(efficiency_rows *rows, const struct outline *outline,
                         const struct view_options *options, size_t usual_count) {
    /* A region that is nothing but MPI says no more than the line of its call does. */
    static const double tie_breaker = 1e-3, least_computing = 0.05;
    if (rows->count == 0)
        return 0;
    SCOPED_VEC candidate_vec list = {0};
    SCOPED_VEC efficiency_rows chosen = {0};
    for (uint32_t i = 1; i < rows->count; i++) {
        const struct efficiency_row *row = &rows->items[i];
        const struct run_node *node = &outline->run.nodes.items[row->node];
        const double lost_ns =
            row->elapsed_ns * ((row->shares.computing + row->shares.idle_threads < least_computing
                                    ? 0
                                    : 1 - row->efficiency.parallel) +
                               tie_breaker);
        if (outline->nodes.items[row->node].depth <= options->depth &&
            outline_node_matches(outline, row->node, options))
            VEC_PUSH(list, {i, outline->nodes.items[row->node].source, run_labels(&outline->run)[node->name],
                            options->sort == SORT_USUAL   ? lost_ns
                            : options->sort == SORT_TOTAL ? row->elapsed_ns
                                                          : node_weight(node, options->sort),
                            percent_of(row->elapsed_ns, rows->items[0].elapsed_ns)});
    }
    const size_t shown = choose_rows(&list, options, usual_count);
    VEC_PUSH(chosen, rows->items[0]);
    for (size_t i = 0; i < shown; i++)
        VEC_PUSH(chosen, rows->items[list.items[i].item]);
    memcpy(rows->items, chosen.items, chosen.count * sizeof *chosen.items);
    VEC_RESIZE(*rows, chosen.count);
    return list.count - shown;
}

void efficiency_of_bands(band_rows *rows, const struct run *run) {
    const struct run_parallel *parallel = &run->parallel;
    SCOPED_VEC mpi_times times = {0};
    VEC_RESIZE(times, parallel->bands.count);
    for (size_t i = 0; i < parallel->band_calls.count; i++)
        add_call(&times.items[parallel->band_calls.items[i].owner], run, &parallel->band_calls.items[i]);
    const double run_ns = efficiency_run_ns(run);
    for (size_t i = 0; run_has_efficiency(run) && i < parallel->bands.count; i++) {
        const struct rank_band *band = &parallel->bands.items[i];
        const struct parallel_sums *sums = &band->sums;
        const double finished_ns = time_after_finishing(sums, run_ns);
        VEC_PUSH(*rows,
                 {band,
                  (thread_ns_of(&sums->threads) + sums->thread_mpi_ns + finished_ns) / sums->thread_count,
                  shares_of(run, sums, times.items[i], finished_ns)});
    }
}
