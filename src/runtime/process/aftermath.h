/* What a rank does after its profile was gathered in MPI_Finalize, and whether that is worth writing it
 * again. Call these from a writer job. */
#pragma once

#include "profile/profile.h"

/* Takes note of the profile that is being gathered. */
void aftermath_begin(const struct profile *gathered);
/* True if the gathered profile would now mislead. Once true, it stays so. */
bool aftermath_matters(const struct profile *now);
/* For the last profile, if it does not matter: rank 0 tells of the program's own calls that are left out. */
void aftermath_tell(const struct profile *last);
