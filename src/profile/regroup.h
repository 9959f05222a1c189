/* Deals the nodes of a profile out to other threads. Uses neither malloc nor stdio. */
#pragma once

#include "profile/profile.h"

/* Afterwards the profile has `thread_count` threads, and node i belongs to thread `number_by_node[i]`. That
 * must be its parent's thread, unless the parent is a root. Nodes that come to have one place become one
 * node, and the records that refer to them follow. No thread then lasts much longer than `elapsed_ns`, and
 * thread 0 lasts as long if it got no root.
 *
 * False when memory has run out, which leaves the profile fit only for profile_free. */
bool profile_regroup(struct profile *profile, const uint32_t *number_by_node, uint32_t thread_count,
                     uint64_t elapsed_ns);
