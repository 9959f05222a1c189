/* On how many ranks and threads a run ran. That can be more than its profile holds: a rank may have written
 * no file, and a worker that timed no region has no thread in the profile. */
#pragma once

#include "profile/run/run.h"

struct run_size {
    uint32_t ranks;
    uint32_t threads; /* of each rank */
};

static inline double cores_of(struct run_size size) {
    return (double)size.ranks * size.threads;
}

/* Negative, zero or positive. Of two sizes with equally many cores, the one with more threads is the later.
 */
int size_order(struct run_size a, struct run_size b);
/* False unless the text is like "4x2", with both numbers above 0. */
bool size_from_text(struct text text, struct run_size *size);

/* How many ranks the run had at least, to judge by one of them. */
uint32_t ranks_implied_by(const struct process *process);
/* What OMP_NUM_THREADS asked of the outermost teams; 0 if the profile does not say. */
uint32_t threads_requested(const struct run *run);
/* The CPU time of a rank over its elapsed time; 0 if unknown. */
double busy_cores(const struct run *run);
/* True if so few threads cannot have used that many cores. */
bool needs_more_threads(double busy, uint32_t threads);
/* The most that the profile has evidence of. */
uint32_t threads_of(const struct run *run);
