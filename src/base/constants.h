/* Tells texts that can never change, and so may be known by their address. */
#pragma once

#include "base/text.h"

/* Call once. It takes the dynamic linker's lock. */
void constants_find(void);
/* True in the read-only memory of the program, and of libraries that are known to have come with it. A
 * library that dlopen brought is left out, since another may take its place. Safe in a signal handler. */
bool constants_hold(struct text text);
