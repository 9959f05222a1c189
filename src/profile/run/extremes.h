/* For each node of a run, the ranks that spent the most and the least time in it. A rank's time is that of
 * its busiest thread, less any that was measured in MPI. As each step of a series is a node of its own, these
 * compare the ranks step by step. */
#pragma once

#include <stdint.h>

struct node_extremes {
    uint64_t most_ns;
    uint64_t least_ns; /* among the ranks that ran it */
    uint64_t seen_ns;  /* the low bits of the node's sum so far */
    uint32_t slowest_rank;
    uint32_t slowest_thread; /* of that rank */
};
