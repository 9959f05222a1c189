/* A way between the ranks for the runtime's own use, which none of the program's receives can match. */
#pragma once

#include "preload/mpi/library.h"

/* Over MPI_COMM_WORLD's ranks. NULL if this MPI lacks a function for it. This sends nothing yet. */
const struct rank_channel *channel_over(const struct mpi_library *library);
