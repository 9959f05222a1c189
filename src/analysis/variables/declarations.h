/* What is allocated with no statement of its own: automatic arrays, and OpenMP's private copies. gfortran
 * gives the first the line of their declaration, and the second that of the directive. flang keeps automatic
 * arrays on the stack, and gives a private copy the line of its declaration. */
#pragma once

#include "analysis/variables/candidates.h"

void read_declared(struct candidates *candidates, const struct fortran_file *file,
                   const struct statement *declaration);
void read_privatised(struct candidates *candidates, const struct fortran_file *file,
                     const struct statement *directive);
/* gfortran allocates a routine's automatic arrays in the order of the alphabet, but puts first those that a
 * contained procedure or another declaration needs. */
bool are_allocated_by_name(const struct fortran_file *file, const struct statement *declaration,
                           const candidate_vec *arrays);
