/* What can be known of another process that has written into PROFILEDIR. Call these from a writer job. */
#pragma once

#include "runtime/process/paths.h"

/* False if there is no readable profile of that rank there. */
bool neighbour_read_head(const struct subfolder *subfolder, uint32_t rank, struct process *process);
/* The same for all of it, or for the first profile of a gathered run. Free the profile either way. */
bool neighbour_read(const struct subfolder *subfolder, uint32_t rank, struct profile *profile);

static inline bool neighbour_is(const struct process *a, const struct process *b) {
    return a->pid == b->pid && a->started_ns == b->started_ns;
}

/* `theirs` is the head of its file in `subfolder`. One that was saved on the way counts as ended, unless its
 * process is seen to run on this host. */
bool neighbour_ended_before(const struct subfolder *subfolder, const struct process *theirs,
                            uint64_t time_ns);
/* True if the calling process, `ours`, was started by a profiled program that is older than `theirs`. Both
 * then belong to that program's run. */
bool neighbour_has_same_driver(const struct process *ours, const struct process *theirs);
