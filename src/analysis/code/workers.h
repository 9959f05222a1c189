/* How the samples of each routine vary over ranks, and over threads. */
#pragma once

#include "analysis/code/sampled.h"

enum { MOST_WORKERS = 256 };

/* A thread of a rank, or in a large run of several neighbouring ranks. */
struct sampled_worker {
    uint32_t first_rank;
    uint32_t last_rank;
    uint32_t ranks;
    uint32_t thread;
};

/* Routines are known only when all ranks are read, so until then times are kept by sample. Zeroed ones are
 * empty.
 */
struct sampled_workers {
    bool by_thread; /* by thread number over all ranks, rather than by rank */
    VEC(struct sampled_worker) all;
    struct map index;
    VEC(struct worker_time {
        uint32_t worker;
        uint32_t sample;
        double ns;
    }) times;
    struct map time_index;
};

/* Call for each rank, from a run_source's visit. */
void sampled_workers_add(struct sampled_workers *workers, const struct run *run,
                         const struct merged_rank *rank);
void sampled_workers_free(struct sampled_workers *workers);

/* A worker without samples in the routine counts as zero. */
struct routine_spread {
    struct sampled_row routine;
    struct statistics ns;
    uint32_t ran_on;
    const struct sampled_worker *busiest;
    bool is_noise; /* the largest exceeds the mean by no more than sampling would make it */
};

typedef VEC(struct routine_spread) routine_spreads;

/* Fills an empty list. The first row is for all samples, and has no routine or module. */
void routine_spreads_build(routine_spreads *rows, const struct sampled_workers *workers,
                           const struct sampled *sampled);
