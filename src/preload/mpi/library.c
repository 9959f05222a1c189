#include "preload/mpi/library.h"

const struct mpi_library *mpi_library;

static const void *first_caller;

static void *find(const char *name) {
    return symbol_for(name, first_caller);
}

any_function library_function(const char *name) {
    return (any_function)(uintptr_t)find(name);
}

/* An MPI that is not built for the standard's ABI gives -1. */
static bool is_standard_abi(struct mpi_library *library) {
    int (*get_version)(int32_t *, int32_t *);
    int32_t major = 0, minor = 0;
    if (!LOOK_UP(get_version, "PMPI_Abi_get_version") || get_version(&major, &minor) != 0 || major != 1)
        return false;
    *library = (struct mpi_library){0x101, 0x247, 1, sizeof(void *), -4};
    return LOOK_UP(library->type_f2c, "PMPI_Type_fromint") && LOOK_UP(library->comm_f2c, "PMPI_Comm_fromint");
}

static const void *find_common_block_in_place(void) {
    static const char *const spellings[] = {"mpi_fortran_in_place_", "mpi_fortran_in_place__",
                                            "mpi_fortran_in_place", "MPI_FORTRAN_IN_PLACE"};
    const void *address = NULL;
    for (size_t i = 0; !address && i < COUNT_OF(spellings); i++)
        address = find(spellings[i]);
    return address;
}

/* Its handles are the addresses of variables. */
static bool is_open_mpi(struct mpi_library *library) {
    *library = (struct mpi_library){(word)find("ompi_mpi_comm_world"), 0, 1, sizeof(void *), -4};
    if (!library->world)
        return false;
    library->byte = (word)find("ompi_mpi_byte");
    library->described_in_place = find_common_block_in_place();
    library->fortran_in_place = &library->described_in_place;
    return LOOK_UP(library->type_f2c, "PMPI_Type_f2c") && LOOK_UP(library->comm_f2c, "PMPI_Comm_f2c");
}

/* Also Intel MPI, MVAPICH and Cray's. MPI_DUP_FN stands for this function, so their common ABI has it. */
static bool is_mpich(struct mpi_library *library) {
    if (!find("MPIR_Dup_fn"))
        return false;
    *library = (struct mpi_library){0x44000000, 0x4c00010d, (word)-1, sizeof(int32_t), -3};
    library->fortran_in_place = find("MPIR_F_MPI_IN_PLACE");
    library->described_in_place = find("MPIR_F08_MPI_IN_PLACE");
    return true;
}

/* A stub of MPI, as serial builds of solvers have, may stand before a real one that nobody started. */
static bool is_initialized(void) {
    int (*initialized)(int32_t *);
    int32_t flag = 0;
    return LOOK_UP(initialized, "PMPI_Initialized") && initialized(&flag) == 0 && flag;
}

void library_identify(const void *site) {
    static struct mpi_library library;
    first_caller = site;
    if (!LOAD(mpi_library) && is_initialized() &&
        (is_standard_abi(&library) || is_open_mpi(&library) || is_mpich(&library)) &&
        (LOOK_UP(library.type_size, "PMPI_Type_size_c") || LOOK_UP(library.type_size, "PMPI_Type_size_x")) &&
        LOOK_UP(library.comm_rank, "PMPI_Comm_rank") && LOOK_UP(library.comm_size, "PMPI_Comm_size") &&
        LOOK_UP(library.comm_remote_size, "PMPI_Comm_remote_size") &&
        LOOK_UP(library.comm_test_inter, "PMPI_Comm_test_inter"))
        PUBLISH(mpi_library, &library);
}
