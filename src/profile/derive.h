/* Figures that follow from a tree and are never stored. The functions that give a bool give false when memory
 * has run out. */
#ifndef PROFILE_DERIVE_H
#define PROFILE_DERIVE_H

#include "profile/profile.h"

typedef VEC(uint32_t) index_vec;
typedef VEC(uint64_t) figure_vec;

enum metric { METRIC_TIME, METRIC_CPU_TIME };

static inline uint64_t node_total(const struct profile_node *node, enum metric metric) {
    return metric == METRIC_TIME ? node->total_ns : node->cpu_ns;
}

/* Each node's total less that of its children, unless the profile states it. */
bool derive_self(const struct profile *profile, enum metric metric, figure_vec *self_ns);

/* For each node, its nearest ancestor of the same name, or NONE. Totals by name add up only the nodes that
 * have none, so that recursion counts once. Takes linear time. */
bool derive_recursion(struct tree_shape tree, index_vec *outer);

#endif
