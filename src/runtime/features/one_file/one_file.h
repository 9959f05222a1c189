/* PHASE_ONE_FILE: the ranks gather their profiles in MPI_Finalize, and rank 0 writes them one after another
 * into its own file. Whatever goes wrong, each rank still writes its own files at exit. */
#pragma once

#include "profile/contracts/probes.h"

/* See `enrol` and `gather` in struct probes. */
void one_file_enrol(const struct rank_channel *channel);
void one_file_gather(const struct rank_channel *channel);
