/* All that a program's or library's file says of addresses in it. */
#pragma once

#include "base/lines/location.h"

/* Fills in locations that have only their address. */
void binary_locate(const char *path, const char *build_id, struct locations *locations);
/* Lists the calls that take or free memory in the routines that hold the addresses, with only their address
 * and `callee`. The parts and clones that a compiler has made of those routines are searched too. */
void binary_find_memory_calls(const char *path, const char *build_id, const uint64_t *addresses, size_t count,
                              struct locations *found);
