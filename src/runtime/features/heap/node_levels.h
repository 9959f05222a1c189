/* How large the heap was as each node opened. A node that allocates nothing has no other peak. */
#pragma once

#include "profile/derive.h"
#include "runtime/core/snapshot.h"

/* For a start hook. */
void node_levels_start(void);
/* Raises the figure of each of the profile's nodes. */
void node_levels_read(const struct snapshot *snapshot, figure_vec *levels);
