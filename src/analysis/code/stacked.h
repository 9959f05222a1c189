/* A run's tree with the sampled stacks grown onto it, so that whatever shows a tree or a call graph shows
 * them. */
#pragma once

#include "analysis/code/sampled.h"

enum stacked_time {
    /* Regions keep their measured times, and their own time is divided among the routines that were sampled
     * in it. Where threads without regions add more CPU time than that, all are scaled down to it. */
    STACKED_AS_MEASURED,
    STACKED_CPU_TIME, /* every node has the CPU time of its samples, and no calls */
};

struct stacked {
    /* The source's nodes and names keep their indexes, and its records are shared. New nodes have
     * NODE_SAMPLED.
     */
    struct run run;
    struct arena storage;
};

/* Gives the run to show, which is the source itself if it has no samples. It must not outlive `sampled`. */
const struct run *stacked_build(struct stacked *stacked, struct sampled *sampled, enum stacked_time time);
void stacked_free(struct stacked *stacked);

/* For a node, or the sum of several, whose calls nobody has counted. */
static inline bool is_only_sampled(uint64_t calls, uint32_t flags) {
    return calls == 0 && (flags & NODE_SAMPLED);
}
