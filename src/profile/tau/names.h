/* How TAU, and so libphase, spells the name of a routine's or a loop's timer. */
#pragma once

#include "base/text.h"

/* Of "Loop: GRID::SWEEP [{relax.f90} {8,3}-{16,22}]". The texts are pieces of the name, and empty if it lacks
 * them. */
struct code_parts {
    struct text title;     /* "Loop: GRID::SWEEP", which is what select files match */
    struct text qualified; /* "GRID::SWEEP" */
    struct text module;    /* "GRID" */
    struct text routine;   /* "SWEEP" */
    struct text file;
    uint32_t first_line; /* 0 if unknown */
    uint32_t last_line;
    struct text tail; /* what follows the location, such as the "[7]" of a dynamic phase */
};

bool tau_name_has_location(struct text name);
struct code_parts tau_name_parts(struct text name);
/* For a timer that TAU has named, like "SWEEP [{g.f90} {8,3}-{16,22}]", "void sweep(int) C" or "MPI_Send()".
 */
bool tau_name_is_of_routine(struct text name, const char *routine);
