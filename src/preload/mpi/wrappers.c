/* The exported names of MPI's functions: in C, in each compiler's spelling of Fortran, and in mpi_f08. A name
 * that the program's MPI lacks is simply never called. */
#include "preload/mpi/gate.h"

#define WRAP(symbol, name, binding)                                                            \
    USED_BY_ASSEMBLY struct spelling spelling_##symbol = {FIRST_ENTRY,      NULL,    NULL,     \
                                                          &function_##name, #symbol, binding}; \
    GATE(symbol, spelling_##symbol)

#define ALSO(name, lower, upper)                 \
    WRAP(mpi_##lower, name, BINDING_FORTRAN)     \
    WRAP(mpi_##lower##_, name, BINDING_FORTRAN)  \
    WRAP(mpi_##lower##__, name, BINDING_FORTRAN) \
    WRAP(MPI_##upper, name, BINDING_FORTRAN)

#define CALL(name, lower, upper, kind, effect, argument_count, count_at)               \
    static struct function function_##name = {                                         \
        {"MPI_" #name, NULL, CALL_##kind}, EFFECT_##effect, argument_count, count_at}; \
    WRAP(MPI_##name, name, 0)                                                          \
    WRAP(MPI_##name##_c, name, BINDING_LARGE)                                          \
    ALSO(name, lower, upper)                                                           \
    WRAP(mpi_##lower##_f08_, name, BINDING_FORTRAN)                                    \
    WRAP(mpi_##lower##_f08ts_, name, BINDING_FORTRAN | BINDING_DESCRIPTORS)            \
    WRAP(mpi_##lower##_f08ts_large_, name, BINDING_FORTRAN | BINDING_DESCRIPTORS | BINDING_LARGE)

#include "preload/mpi/functions.h"
