/* The heaps of two sets of runs compared. A run's figure is that of its highest rank. */
#pragma once

#include "analysis/comparison.h"

enum { HEAP_PEAK, HEAP_LOST, HEAP_ALLOCATIONS }; /* the rows of `whole` */

/* Each comparison has its figures under MEASURE_TOTAL. Only runs with a tracked heap are in them. A zeroed
 * one is empty. */
struct peak_changes {
    struct comparison whole;
    struct comparison variables; /* live at the peak. Known by name and routine, so that lines may move. */
    struct comparison phases;
    uint32_t runs_without;
    bool has_unscanned; /* so lost bytes cannot be compared */
};

void peak_changes_add(struct peak_changes *changes, enum side side, const struct run *run,
                      const struct view_options *options);
void peak_changes_free(struct peak_changes *changes);

static inline bool can_compare_peaks(const struct peak_changes *changes) {
    return changes->whole.runs.count > 0 && changes->runs_without == 0;
}
