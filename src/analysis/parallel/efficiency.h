/* Parallel efficiency and its factors, by the POP model. docs/mpi-details.md has the formulas. */
#pragma once

#include "analysis/outline.h"

/* How the time of all threads of some ranks was spent. They add up to 1. */
struct shares {
    double computing;
    double mpi_waiting;
    double mpi_transfer;
    double idle_threads;
};

/* From 0 to 1. The first is the product of the others, but for `communication`. */
struct efficiency {
    double parallel;
    double load_balance;
    double serialisation;
    double transfer;
    double omp_serial;
    double omp_balance;
    double omp_scheduling;
    double communication; /* serialisation times transfer, which are NAN unless run_has_call_times */
};

struct efficiency_row {
    uint32_t node;     /* the outline's first of that name */
    double elapsed_ns; /* on the rank where it took longest */
    struct shares shares;
    struct efficiency efficiency;
    const struct parallel_sums *sums;
};

typedef VEC(struct efficiency_row) efficiency_rows;

/* False for a run with no MPI calls or OpenMP constructs, or if only some threads were read. */
bool run_has_efficiency(const struct run *run);
/* False for TAU's files, which have only the sum of a timer's calls. Ranks that wait in turn then look as if
 * they were transferring, so `mpi_waiting` is the least that was waited, and `mpi_transfer` the rest. */
static inline bool run_has_call_times(const struct run *run) {
    return !(run->process_flags & PROCESS_FROM_TAU);
}

/* What the shares of losses are taken of: the longest time of a rank from MPI_Init to MPI_Finalize. */
double efficiency_run_ns(const struct run *run);
/* Fills a zeroed outline as the options ask, but never cuts it at a depth. */
void efficiency_outline(struct outline *outline, const struct run *run, const struct view_options *options);
/* Fills an empty list with a row for each name of the outline that has an efficiency. The first is the run's,
 * if that has any. The outline must not be cut at a depth. */
void efficiency_list(efficiency_rows *rows, const struct run *run, const struct outline *outline);
/* Leaves the run's row and those that the options pick, the one that loses the most first. Gives how many
 * more there would be without a limit. */
size_t efficiency_choose(efficiency_rows *rows, const struct outline *outline,
                         const struct view_options *options, size_t usual_count);

struct band_row {
    const struct rank_band *band;
    double elapsed_ns; /* the mean over its ranks; one that finishes early waits for the last */
    struct shares shares;
};

typedef VEC(struct band_row) band_rows;

/* Fills an empty list, in order of rank. */
void efficiency_of_bands(band_rows *rows, const struct run *run);
