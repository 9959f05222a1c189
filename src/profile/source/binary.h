/* All that a program's or library's file says of addresses in it. */
#pragma once

#include "base/lines/location.h"

/* Fills in locations that have only their address. */
void binary_locate(const char *path, const char *build_id, struct locations *locations);
