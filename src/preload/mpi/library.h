/* The MPI that the program runs on: its few handles and functions that libphase needs for itself. Those go by
 * their PMPI names, so another tool does not see them. */
#pragma once

#include "preload/mpi/call.h"

struct mpi_library {
    /* Handles, as C has them. */
    word world;
    word byte;
    word in_place;
    size_t handle_size;
    int32_t root_of_intercommunicator; /* MPI_ROOT */

    /* Where the address of Fortran's MPI_IN_PLACE is kept, since MPICH learns it late; and that address as a
     * descriptor has it. NULL if unknown. */
    const void *const *fortran_in_place;
    const void *described_in_place;

    /* NULL where Fortran's handles are C's. */
    word (*type_f2c)(int32_t handle);
    word (*comm_f2c)(int32_t handle);

    int (*type_size)(word type, int64_t *size);
    int (*comm_rank)(word comm, int32_t *rank);
    int (*comm_size)(word comm, int32_t *size);
    int (*comm_remote_size)(word comm, int32_t *size);
    int (*comm_test_inter)(word comm, int32_t *flag);
};

/* NULL before MPI_Init has returned, from MPI_Finalize on, and for an MPI that libphase does not know. */
extern INTERNAL const struct mpi_library *mpi_library;

/* Call it when MPI_Init has returned to `site`. Sets mpi_library if it can. */
void library_identify(const void *site);
/* One of its functions, like "PMPI_Send", or NULL. For after library_identify. */
any_function library_function(const char *name);
/* Stores that in a pointer of the function's own type. */
#define LOOK_UP(pointer, name) ((pointer) = (__typeof__(pointer))library_function(name))
