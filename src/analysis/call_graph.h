/* Who called whom, with measured times. Regions are the rows of a flat model. */
#pragma once

#include "analysis/flat.h"

/* Sums over ranks and threads. The edges into a region add up to its row. */
struct call_edge {
    uint32_t caller;
    uint32_t callee;
    uint32_t next_into; /* the next edge with the same callee, or NONE */
    uint32_t next_from; /* and with the same caller */
    uint32_t flags;     /* of the callee's nodes */
    uint64_t calls;
    uint64_t recursive_calls; /* those that began while the callee was open; they add nothing to totals */
    struct amounts time;
};

struct call_ends {
    uint32_t first_into; /* or NONE */
    uint32_t first_from;
};

struct call_graph {
    VEC(struct call_edge) edges; /* none if the run has PROCESS_NO_CALLERS */
    VEC(struct call_ends) ends;  /* by row */
    struct columns columns;      /* by edge */
};

/* Fills a zeroed graph. */
void call_graph_build(struct call_graph *graph, const struct run *run, const struct flat *flat);
void call_graph_free(struct call_graph *graph);
