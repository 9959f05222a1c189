/* Turns the seats of a snapshot into the threads of its profile.
 *
 * Thread 0 is the initial one. The workers of the outermost teams have their OpenMP numbers. Those of nested
 * teams follow, and then the threads that the program made itself. What was measured at one post is one
 * thread, in whichever seats it was measured. */
#pragma once

#include "runtime/core/snapshot.h"

/* The last step of a snapshot. False when memory has run out. */
bool numbering_apply(struct snapshot *snapshot);
