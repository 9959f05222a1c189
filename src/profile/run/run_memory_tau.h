/* The memory records that can be worked out from the events in TAU's files. */
#ifndef PROFILE_RUN_RUN_MEMORY_TAU_H
#define PROFILE_RUN_RUN_MEMORY_TAU_H

#include "profile/run/run.h"

/* Adds growth and allocations, several for one node, with the profile's nodes but the run's names. TAU keeps
 * neither order nor peak, so first_heap, last_heap and at_peak stay 0. */
void recover_tau_memory(struct run *run, const struct profile *profile, struct memory_records *records);

#endif
