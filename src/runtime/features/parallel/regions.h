/* The frames of MPI calls and OpenMP constructs. Their regions are automatic, so that users' regions may
 * cross them, but they are timed in full and no select file leaves them out: efficiencies rest on all of
 * them. */
#pragma once

#include "profile/contracts/probes.h"

/* Entry points: see profile/contracts/probes.h. */
void *probe_open(struct probe *probe, const void *site);
void *probe_reopen(struct probe *probe, const void *site);
int64_t probe_close(void *frame);
