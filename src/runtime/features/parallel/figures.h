/* What is kept of MPI calls and OpenMP teams beside their nodes. */
#pragma once

#include "profile/contracts/probes.h"

/* Entry points: see profile/contracts/probes.h. */
void probe_count_call(void *frame, const void *site, int64_t duration, struct probe_message message);
int64_t probe_fork(void);
void probe_join(void *frame, int64_t forked, uint32_t threads, int64_t most_work);
