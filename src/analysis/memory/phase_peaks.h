/* How large the heap became while each region was open, and what was allocated in it. */
#pragma once

#include "analysis/outline.h"

/* With all that is inside it. */
struct phase_peak {
    struct run_level peak;
    struct block_total allocated; /* summed over ranks and threads */
};

typedef VEC(struct phase_peak) phase_peaks;

/* Fills an empty list, by the outline's node. */
void phase_peaks_build(phase_peaks *peaks, const struct run *run, const struct outline *outline);
/* The regions that --match picks, weighed by their peak. MPI's calls and OpenMP's constructs are none. */
void phase_peaks_list(const phase_peaks *peaks, const struct outline *outline,
                      const struct view_options *options, candidate_vec *list);
