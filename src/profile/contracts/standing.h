/* Under 'phase run --sample' or '--heap' every process is measured, shells and mpirun too, so several can
 * have the same rank. The one that calls libphase writes that rank's profile; failing that an MPI rank, and
 * then the one with the most CPU time. A process's "standing" is its place in that order. The file that
 * PHASE_STANDINGS names holds, as an array by rank, the standing of whichever wrote last. */
#pragma once

#include <stdint.h>

#define STANDINGS_VARIABLE "PHASE_STANDINGS"

enum standing_class { STANDING_NOBODY, STANDING_ANY_PROCESS, STANDING_MPI_RANK, STANDING_CALLS_LIBPHASE };

/* The first three are compared, in this order. */
struct standing {
    uint64_t class;
    uint64_t measured_ns; /* CPU time, and a second more if it allocated from code with debug information */
    uint64_t cpu_ns;
    uint64_t signal;     /* that ended it, or 0 */
    uint64_t all_cpu_ns; /* of all processes of the rank that came as far as writing */
};
