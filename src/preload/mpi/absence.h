/* Every process of a command loads this library, so one that has no MPI still finds MPI's names. Loading the
 * library gives weak references to them back the null that they would have had. The rest is for other ways of
 * looking, like dlsym. */
#pragma once

#include "preload/preload.h"

/* True if some file refers to `name` and not weakly: it could not have run without this library either. */
bool is_needed_by_linker(const char *name);
/* A function that gives an MPI error code. The first time, a message says that `name` was called in vain. */
any_function stand_in_for_absent(const char *name);
