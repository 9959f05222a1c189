/* What mpirun, srun and their like tell a process through its environment. */
#pragma once

#include "profile/profile.h"

/* Fills in `family`, and as much of rank, ranks, run_id and flags as the launcher gives. They must be 0
 * before.
 */
void launcher_identify(struct process *process);
