/* Where ranks wait for each other, and whose fault that is. Ranks are compared call path by call path, and so
 * step by step. One that did not run a path counts as zero. Times are those of one rank, less any that
 * was measured in MPI. */
#pragma once

#include "analysis/outline.h"

enum { FEWEST_STEPS = 3 };

struct imbalance {
    uint32_t node;
    uint32_t first;  /* lower for what came earlier in the run */
    uint32_t rank;   /* the slowest; NONE if they take turns */
    bool is_alone;   /* no other rank ran it */
    bool is_on_all;  /* every rank ran it */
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

/* The same over the threads that ran each node, with no rank and no range. */
void imbalances_of_threads(imbalances *list, const struct outline *outline);

/* True for a name like "MPI_Barrier", which is nothing but waiting. */
bool is_named_as_barrier(struct text label);
/* What makes a node of `tree` look like a place where ranks wait. The more, the higher. */
enum sign_of_waiting { SIGN_NAME = 1, SIGN_NO_FLOOR = 2 };
uint32_t imbalance_signs_of_waiting(const struct imbalance *imbalance, const struct run *tree);
/* True unless few ranks are slow in it, and it has no such signs. */
bool imbalance_may_be_waiting(const struct imbalance *imbalance, const struct run *tree);
/* True if one of the two is the other or lies in it. */
bool imbalances_overlap(const struct imbalance *a, const struct imbalance *b, const struct run *tree);
/* Of nodes that are out of balance, the one that was slow, and not one where the others waited for it. NULL
 * if there are none. */
const struct imbalance *imbalance_cause(const struct imbalance *suspects, size_t count,
                                        const struct run *tree);
/* The one where the other ranks seem to be meanwhile, or NULL. */
const struct imbalance *imbalance_mirror(const struct imbalance *cause, const struct imbalance *suspects,
                                         size_t count, const struct run *tree);
