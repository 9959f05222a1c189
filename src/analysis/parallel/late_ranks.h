/* Which rank is waited for in an MPI call, and in which region it spent the extra time. The profile has no
 * partners and no times of day, only who made which calls, how long they took, and the order in which regions
 * first ran. Where that leaves doubt, nobody is named. */
#pragma once

#include "analysis/parallel/losses.h"

/* A fence is a call that no rank leaves before all have come, so that no delay outlasts it. */
struct fences {
    uint32_t count;
    double most_calls; /* of one of them, on one rank */
};

/* What the searches of all calls share. */
struct suspects {
    const struct run *run;
    const struct outline *outline;
    imbalances imbalances;     /* these two are by the outline's node */
    VEC(struct fences) fences; /* that it is or holds */
};

/* Fills zeroed suspects. */
void suspects_build(struct suspects *suspects, const struct run *run, const struct outline *outline);
void suspects_free(struct suspects *suspects);

struct culprit culprit_among_ranks(const struct suspects *suspects, const struct loss_row *loss);

/* True if the ranks wait for one another in that call, and not for a rank or a process that was not read. */
bool ranks_wait_for_each_other(const struct run *run, const struct loss_row *loss);
