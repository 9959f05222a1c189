/* The samples of two sets of runs compared, by routine and by line. A line is known by its routine and its
 * text, so it stays itself when an edit has moved it. */
#pragma once

#include "analysis/code/sampled.h"
#include "analysis/comparison.h"

/* Of one side: the mean over its runs, and over their ranks. */
struct sampled_figure {
    double ns;
    double variance;
};

struct sampled_change {
    const struct name *name; /* like "flux", or "eos.f90:14 in pow" as the latest run has it */
    const struct name *text; /* of a line; may be empty */
    bool is_in_library;      /* for a line: this is its time in one */
    struct sampled_figure sums[SIDES];
    double squares[SIDES]; /* of each run's time */
};

/* A zeroed one is empty. */
struct sampled_changes {
    VEC(struct sampled_change) of[2]; /* by BY_LINE and BY_ROUTINE */
    struct names keys[2];
    struct sampled_change off_cpu; /* without a name */
    uint32_t runs[SIDES];          /* that have samples */
    uint32_t runs_with_stacks;     /* on both sides */
    bool has_wall_time;            /* some samples are TAU's, which count time off CPU too */
    struct arena storage;
};

void sampled_changes_add(struct sampled_changes *changes, enum side side, const struct run *run);
void sampled_changes_free(struct sampled_changes *changes);

/* Its `range` is twice the standard error, from the number of samples or from the differences among the runs
 * of a side, whichever is larger. So change_is_noise applies. */
struct change sampled_change_of(const struct sampled_changes *changes, const struct sampled_change *row);
