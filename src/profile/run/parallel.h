/* The MPI calls and OpenMP constructs of all ranks, merged. analysis/parallel says what they mean. Memory
 * does not grow with the number of ranks. */
#pragma once

#include "base/map.h"
#include "profile/run/accounts.h"

/* The accounts of some ranks, for one region or the whole run. */
struct parallel_sums {
    uint32_t ranks;
    double elapsed_ns; /* these three are summed over the ranks */
    double mpi_ns;
    double thread_mpi_ns; /* MPI time, times the rank's number of threads */
    struct thread_times threads;
    double most_elapsed_ns;
    double most_useful_ns; /* outside MPI */
    uint32_t busiest_rank; /* by that */
};

/* An MPI function at one place in the code. */
struct call_site {
    uint32_t name;
    struct place place;
    uint32_t ranks;
    uint32_t quickest_rank; /* these two spent the least and the most time in it */
    uint32_t slowest_rank;
    double least_ns;
    double most_ns;
    double total_ns;
    uint32_t stamp; /* these two are of the rank that is being merged */
    double rank_ns;
};

/* The calls from one site with messages of about one size. */
struct call_group {
    uint32_t site;
    uint32_t size_class;
    uint64_t shortest_ns; /* on any rank */
};

/* Those of a group in one of the run's nodes, or in one band, summed over ranks and threads. */
struct run_call {
    uint32_t owner;
    uint32_t group;
    double calls;
    double total_ns;
    uint128 bytes_sent;
};

/* One rank, or in a large run several neighbours. */
struct rank_band {
    uint32_t first_rank;
    uint32_t last_rank;
    struct parallel_sums sums;
};

enum { MOST_BANDS = 128 };

/* The instances of one parallel construct, summed over ranks. */
struct run_team {
    uint32_t name;
    uint32_t threads;     /* the most on one rank */
    double thread_ns;     /* elapsed time, times the threads */
    double scheduling_ns; /* see struct team */
    double instances;
    double waiting_ns; /* inside it, of each rank's busiest thread, times the threads */
    double arrived_ns; /* the part of thread_ns before each thread reached the end */
    double excess_ns;  /* the work of each rank's busiest thread, less the mean */
    double most_excess_ns;
    uint32_t busiest_rank; /* that has the most excess */
    uint32_t busiest_thread;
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

struct run_parallel {
    uint32_t ranks;                 /* that have such figures; 0 if there are none */
    uint64_t thread_count;          /* of those ranks together */
    VEC(struct parallel_sums) sums; /* find them with parallel_sums_of */
    VEC(struct call_site) sites;
    VEC(struct call_group) groups;
    VEC(struct run_call) calls;
    VEC(struct rank_band) bands;     /* in order of rank */
    VEC(struct run_call) band_calls; /* less MPI_Init and MPI_Finalize, and with no bytes */
    VEC(struct run_team) teams;
    VEC(struct run_thread) threads;
    VEC(uint128) mpi_ns; /* by the run's node, of each rank's leader, with MPI_Init and MPI_Finalize */
    index_vec hints;     /* names that say why constructs have no lines */

    struct map construct_names; /* these two are for constructs.h */
    VEC(const struct name *) texts;
    struct map sums_index, site_index, group_index, call_index, band_call_index, team_index;
    struct accounts accounts; /* of the latest rank */
    struct parallel_scratch *scratch;
};

/* After the rank's nodes are merged and its regions read. Gives the `waiting_ns` of its accounts, or NULL if
 * it has no MPI calls or OpenMP constructs. */
const uint64_t *run_parallel_merge(struct run *run, const struct merged_rank *rank);
void run_parallel_free(struct run_parallel *parallel);

/* For the region of that name, or with `is_series` for all whose first_alike it is. NULL for one that is
 * tiny, or runs only inside parallel regions. */
const struct parallel_sums *parallel_sums_of(const struct run_parallel *parallel, uint32_t name,
                                             bool is_series);
/* NULL unless the name is that of a parallel construct. */
const struct run_team *parallel_team_of(const struct run_parallel *parallel, uint32_t name);
