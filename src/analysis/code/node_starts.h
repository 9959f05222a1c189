/* Which frames of a sample's stack were there before its node was started. They end at the routine that
 * started it. If that was a wrapper and has returned, they are the calls that were also seen outside the
 * node. */
#pragma once

#include "analysis/code/sampled.h"

struct node_starts {
    const struct sampled *sampled;
    index_vec alike;      /* by node: the first that differs from it only in the numbers of series */
    struct map enclosing; /* by chain of calls: the innermost of those around all its samples, plus 1 */
};

void node_starts_begin(struct node_starts *starts, const struct sampled *sampled);
/* For every stack, before any is counted. */
void node_starts_learn(struct node_starts *starts, const struct run_sample *sample,
                       const struct sampled_row *frames, size_t count);
size_t node_starts_count_outside(const struct node_starts *starts, const struct run_sample *sample,
                                 const struct sampled_row *frames, size_t count);
void node_starts_free(struct node_starts *starts);
