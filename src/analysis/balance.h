/* Load balance: the regions whose time varies most over ranks, or over threads. A long series is shown by its
 * least even member, and by the sum of its members. */
#pragma once

#include "analysis/outline.h"
#include "analysis/spread.h"

struct balance_row {
    const struct name *name;
    const struct spread_row *spread;
    uint32_t members; /* of the series that it stands for, or 0 */
    bool is_sum;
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
