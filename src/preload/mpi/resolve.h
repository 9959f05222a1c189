/* What a name of MPI's stands for in this process: MPI's function, one of the program's own, or nothing. */
#pragma once

#include "preload/mpi/call.h"

/* Gives the function that a call from `site` must go to, and notes it in the spelling if it holds for all
 * calls. That is TIMED_ENTRY for a function of MPI's. Keeps errno. */
INTERNAL any_function resolve(struct spelling *spelling, const void *site);
