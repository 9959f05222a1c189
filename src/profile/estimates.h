/* Reconciles estimated times with measured ones. */
#pragma once

#include "profile/profile.h"

/* Makes the children of each node fit into it by changing estimates alone: an estimate is raised to cover its
 * children, and estimates that exceed what a measured parent has left are scaled down together.
 *
 * `quick_ns` has, by node, what all its calls would take if none lasted `slow_ns`. Children that are as slow
 * as that come on top of it. Uses no malloc. False when memory has run out. */
bool estimates_fit(struct profile *profile, const uint64_t *quick_ns, uint64_t slow_ns);
