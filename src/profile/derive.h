/* Figures that follow from a tree and are never stored. The functions that give a bool give false when memory
 * has run out. */
#pragma once

#include "profile/profile.h"

typedef VEC(uint32_t) index_vec;
typedef VEC(uint64_t) figure_vec;

/* Each node's total less that of its children, unless the profile states it. `metric` may be WALL_TIME. */
bool derive_self(const struct profile *profile, uint32_t metric, figure_vec *self);

/* For each node, its nearest ancestor of the same name, or NONE. Totals by name add up only the nodes that
 * have none, so that recursion counts once. Takes linear time. A failure leaves `outer` empty. */
bool derive_recursion(struct tree_shape tree, index_vec *outer);
