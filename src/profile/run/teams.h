/* What the threads of all ranks did in parallel regions: where they waited, and for which of them. */
#pragma once

#include "base/map.h"
#include "base/vec.h"

struct merged_rank;
struct run;

/* A construct at which threads wait, which for a parallel region is its end. Times are summed over ranks and
 * threads, and leave out the idleness that is put down to MPI. */
struct run_wait {
    uint32_t name;
    uint32_t threads; /* the most on one rank */
    double waiting_ns;
    double fork_join_ns; /* these two are for a parallel region */
    double instances;
    double lateness_ns; /* by how much each rank's latest thread came after the mean */

    /* The others are of the rank on which that is the most. */
    double most_lateness_ns;
    double range_ns;     /* from the earliest thread to the latest */
    double lock_wait_ns; /* how much longer than the mean the latest one waited at locks and the like */
    uint32_t latest_rank;
    uint32_t latest_thread;
};

/* The threads of one number, summed over ranks. */
struct run_thread {
    uint32_t ranks;
    double work_ns; /* in parallel regions */
    double mpi_ns;
    double barrier_ns;
    double lock_ns; /* at critical and ordered sections too */
    double end_ns;
};

struct run_teams {
    VEC(struct run_wait) waits; /* empty if the run has no parallel region */
    VEC(struct run_thread) threads;
    struct map wait_index;
    VEC(struct pending_wait) pending; /* these three are of the rank that is being merged */
    index_vec of_rank, of_thread;
};

/* After the rank's accounts are drawn up. */
void run_teams_merge(struct run *run, const struct merged_rank *rank);
void run_teams_free(struct run_teams *teams);

/* NULL unless the name is that of a parallel region, or of a construct in one at which threads wait. */
const struct run_wait *run_wait_of(const struct run_teams *teams, uint32_t name);
