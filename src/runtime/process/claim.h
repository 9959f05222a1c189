/* If several processes have one rank, decides which of them writes its profile: see
 * profile/contracts/standing.h. Safe in a signal handler. */
#pragma once

#include "profile/profile.h"

/* After true, other processes of that rank wait until `descriptor` goes to claim_release. Always true for a
 * program that calls libphase itself, and outside 'phase run --sample' and '--heap'. */
bool claim_take(int *descriptor, const struct profile *profile);
void claim_release(int descriptor);
/* True under either of those. */
bool claim_is_in_force(void);
