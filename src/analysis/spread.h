/* How each region's time varies over ranks and over threads. It is gathered while the ranks are merged, in
 * memory that does not grow with their number. */
#pragma once

#include "profile/run/run.h"

/* Over the ranks or threads on which the region ran. */
struct spread_row {
    struct statistics ns; /* empty if it ran on none */
    uint64_t calls;
    uint64_t most_work_ns; /* of one thread: inclusive time less MPI and less waiting for its team */
    uint32_t slowest_rank;
    uint32_t slowest_thread;
};

typedef VEC(struct spread_row) spread_rows;

/* Set the fields up to `context`, and zero the others. Rows are indexed by the run's names, and may end
 * before they do. */
struct spread {
    bool of_self_time; /* rather than inclusive time */
    bool of_work;      /* less MPI, and less waiting for a team; rows of those themselves keep their time */
    uint32_t depth;    /* anything deeper becomes self time of its ancestor; UINT32_MAX for no limit */
    bool of_series;    /* a name counts in the row of its region's first_alike */
    /* May be NULL. Sees the time of each region on each thread, in order of rank and thread. */
    void (*see)(void *context, uint32_t rank, uint32_t thread, uint32_t name, uint64_t ns);
    void *context;
    spread_rows over_ranks;   /* a rank's time is that of its busiest thread */
    spread_rows over_threads; /* of all ranks; empty unless some rank has several */
    uint32_t threads;         /* of all ranks together */
    struct spread_scratch *scratch;
};

/* Call for each rank, from a run_source's visit. */
void spread_add_rank(struct spread *spread, const struct run *run, const struct merged_rank *rank);
void spread_free(struct spread *spread);

/* Two spreads that differ only in `of_series`. */
struct spreads {
    struct spread names;
    struct spread series;
};

void spreads_add_rank(struct spreads *spreads, const struct run *run, const struct merged_rank *rank);
void spreads_free(struct spreads *spreads);

/* The row as if the region had taken no time on the others of `population`. */
struct spread_row spread_over_all(const struct spread_row *row, uint32_t population);
/* The time that perfect balance would save. */
double spread_lost_ns(const struct spread_row *row);
