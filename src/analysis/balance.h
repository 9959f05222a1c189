/* Load balance: the regions whose time varies most over ranks, or over threads. A long series is shown by its
 * least even member, and by the sum of its members. */
#pragma once

#include "analysis/outline.h"
#include "analysis/spread.h"

struct balance_row {
    const struct name *name; /* its label */
    const struct code_parts *code;
    struct spread_row spread; /* over ranks, those that did not run it count as zero */
    uint64_t ran_on;
    double lost_ns;   /* what balance would save */
    bool is_by_step;  /* that is from comparing the ranks step by step, which shows more than their sums do */
    bool takes_turns; /* then no one rank is the slowest */
    uint32_t members; /* of the series that it stands for, or 0 */
    bool is_sum;
    bool is_waiting;   /* an MPI call or an idle construct, whose slowest rank is the least busy one */
    bool may_wait;     /* not all of those do: MPI_Isend waits for nobody */
    bool is_estimated; /* on some rank or thread */
};

struct balance {
    VEC(struct balance_row) rows; /* those to show, in their order */
    size_t listed;                /* with those that are not shown */
    struct arena storage;
};

/* Fills a zeroed balance, which refers to the run and the spreads. */
void balance_build(struct balance *balance, const struct run *run, const struct spreads *spreads,
                   const struct view_options *options, bool is_over_threads, size_t usual_count);
void balance_free(struct balance *balance);
