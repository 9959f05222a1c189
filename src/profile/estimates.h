/* Reconciles estimated times with measured ones. */
#pragma once

#include "profile/profile.h"

/* Makes the children of each node fit into it by changing estimates alone: an estimate is raised to cover its
 * children, and estimates that exceed what a measured parent has left are scaled down together. Uses no
 * malloc. False when memory has run out. */
bool estimates_fit(struct profile *profile);
