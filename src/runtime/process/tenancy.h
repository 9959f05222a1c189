/* Keeps processes that share PROFILEDIR from overwriting each other's profiles.
 *
 * A process may replace the files of one that ended before it began. Of processes that overlap in time, the
 * one that began first holds the folder, and each other one has a subfolder. Nobody knows of the others until
 * it writes, so a holder that comes late moves their files aside. Call these from a writer job. */
#pragma once

#include "runtime/process/paths.h"

struct tenancy {
    struct subfolder subfolder; /* where to write */
    int lock;                   /* a descriptor, or -1 */
    struct process loser;       /* whose run has to leave the folder; zeroed if none */
};

/* Other processes of that rank wait until tenancy_end. */
void tenancy_begin(struct tenancy *tenancy, const struct profile *profile);
/* If the profile was written, this removes what the process had saved in another place. */
void tenancy_end(struct tenancy *tenancy, const struct profile *profile, bool was_written);
