/* Where ranks wait for each other, and whose fault that is. Ranks are compared call path by call path, and so
 * step by step. One that did not run a path counts as zero. Times are those of one rank. */
#pragma once

#include "analysis/outline.h"

enum { FEWEST_STEPS = 3 };

struct imbalance {
    uint32_t node;
    uint32_t first;  /* lower for what came earlier in the run */
    uint32_t rank;   /* the slowest; NONE if they take turns */
    bool is_alone;   /* no other rank ran it */
    bool is_by_step; /* it is a series, or lies in one */
    bool has_waits;  /* false for steps that the ranks did not take together */
    double most_ns;
    double lost_ns;  /* the most less the mean, which is what balance would save */
    double range_ns; /* the most less the least */
};

typedef VEC(struct imbalance) imbalances;

/* Of one of the run's own nodes. The run must have several ranks. */
struct imbalance imbalance_of(const struct run *run, uint32_t node);
/* Replaces the list with one for each node of the outline, or none for a run of one rank. A series whose
 * members the ranks divided among them has none of its own, and neither has what lies in it. */
void imbalances_of_outline(imbalances *list, const struct outline *outline, const struct run *source);

/* True for a name like "MPI_Barrier" or "halo_exchange". */
bool is_named_for_waiting(struct text label);
/* The same for its node of `tree`, unless one rank runs that alone. */
bool imbalance_is_named_for_waiting(const struct imbalance *imbalance, const struct run *tree);
/* True unless few ranks are slow in it, and its name says nothing of waiting. */
bool imbalance_may_be_waiting(const struct imbalance *imbalance, const struct run *tree);
/* Of nodes of `tree` that are out of balance, the one that was slow, and not one where the others waited for
 * it. NULL if there are none. */
const struct imbalance *imbalance_cause(const struct imbalance *suspects, size_t count,
                                        const struct run *tree);
