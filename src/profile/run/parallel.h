/* The MPI calls and OpenMP constructs of all ranks, merged. analysis/parallel says what they mean. Memory
 * does not grow with the number of ranks. */
#pragma once

#include "base/map.h"
#include "profile/run/accounts.h"
#include "profile/run/teams.h"

/* The accounts of some ranks, for one region or the whole run. */
struct parallel_sums {
    uint32_t ranks;
    double thread_count; /* of those ranks together */
    double elapsed_ns;   /* these three are summed over the ranks */
    double mpi_ns;
    double thread_mpi_ns; /* MPI time, times the rank's number of threads */
    struct thread_times threads;
    double finisher_count; /* these two are of the threads of ranks that finished: how many, and their time */
    double finisher_ns;
    double most_elapsed_ns;
    double most_useful_ns; /* outside MPI */
    uint32_t longest_rank; /* by elapsed time */
};

/* The time that threads spend between the end of their rank and `run_ns`. Ranks that died wait for nobody. */
static inline double time_after_finishing(const struct parallel_sums *sums, double run_ns) {
    const double ns = run_ns * sums->finisher_count - sums->finisher_ns;
    return ns > 0 ? ns : 0;
}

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

/* The calls from one site with messages of about one size. TAU's files tell neither the place nor the size of
 * a call, so there a group is one node's calls. */
struct call_group {
    uint32_t site;
    uint32_t size_class;  /* NONE for calls that never returned, or left no record */
    uint64_t shortest_ns; /* on any rank */
};

/* Those of a group in one of the run's nodes, or in one band, summed over ranks and threads. */
struct run_call {
    uint32_t owner;
    uint32_t group;
    double calls;
    double total_ns;
    double cost_ns; /* to all threads: with the time of those that were idle meanwhile */
    uint128 bytes_sent;
};

/* One rank, or in a large run several neighbours. */
struct rank_band {
    uint32_t first_rank;
    uint32_t last_rank;
    struct parallel_sums sums;
};

enum { MOST_BANDS = 128 };

struct run_parallel {
    uint32_t ranks;                 /* that have such figures; 0 if there are none */
    uint32_t launched_ranks;        /* as the launcher told, whether they were read or not */
    uint64_t thread_count;          /* of those ranks together */
    VEC(struct parallel_sums) sums; /* find them with parallel_sums_of */
    VEC(struct call_site) sites;
    VEC(struct call_group) groups;
    VEC(struct run_call) calls;
    VEC(struct rank_band) bands;     /* in order of rank */
    VEC(struct run_call) band_calls; /* less MPI_Init and MPI_Finalize, and with no bytes */
    struct run_teams teams;
    VEC(uint128) mpi_ns; /* by the run's node, summed over ranks, with MPI_Init and MPI_Finalize */
    index_vec hints;     /* names that say why constructs have no lines */

    struct map construct_names; /* these two are for constructs.h */
    VEC(const struct name *) texts;
    struct map sums_index, site_index, group_index, call_index, band_call_index;
    struct map has_unknown_callees; /* by the keys of sums_index: those whose sums would be wrong */
    struct accounts accounts;       /* of the latest rank */
    struct parallel_scratch *scratch;
};

/* After the rank's nodes are merged and its regions read. Gives the `waiting_ns` of its accounts, or NULL if
 * it has no MPI calls or OpenMP constructs. */
const uint64_t *run_parallel_merge(struct run *run, const struct merged_rank *rank);
void run_parallel_free(struct run_parallel *parallel);

/* For the region of that name, or with `is_series` for all whose first_alike it is. NULL for one that is
 * tiny, runs only inside parallel regions, or whose callees TAU's files do not tell. */
const struct parallel_sums *parallel_sums_of(const struct run_parallel *parallel, uint32_t name,
                                             bool is_series);
