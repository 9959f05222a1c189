/* Finds the MPI calls among TAU's timers, and gives them the records that our own calls have, as far as TAU's
 * rows and its events on the sizes of messages tell. */
#pragma once

#include "profile/profile.h"

/* For the profile's last thread, whose events begin at `first_event`. */
void tau_find_mpi_calls(struct profile *profile, size_t first_event);
