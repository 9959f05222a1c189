/* Keeps processes that share PROFILEDIR from overwriting each other's profiles.
 *
 * A process may replace the files of one that ended before it began. Of processes that overlap in time, the
 * one that began first holds the folder, and each other one has a subfolder. Nobody knows of the others until
 * it writes, so a holder that comes late moves their files aside. The ranks of two runs may begin in any
 * order, so their ranks 0 decide for all. Call these from a writer job. */
#pragma once

#include "runtime/process/paths.h"

struct tenancy {
    struct subfolder subfolder; /* where to write */
    int lock;                   /* a descriptor, or -1 */
    uint32_t ranks_to_sort;     /* for rank 0: of the larger run, if it has met another one */
    uint64_t since_ns;          /* when the earlier of the two began */
};

/* Other processes of that rank wait until tenancy_end. */
void tenancy_begin(struct tenancy *tenancy, const struct profile *profile);
/* If the profile was written, this removes what the process had saved in another place. */
void tenancy_end(struct tenancy *tenancy, const struct profile *profile, bool was_written);

/* These three are for a gathered run. */
/* False if this process has saved nothing, and PROFILEDIR has no file of its rank. That takes no lock. */
bool tenancy_may_have_files(const struct process *ours);
/* Between tenancy_begin and tenancy_end: removes the files that a profile written now would replace. */
void tenancy_clear(const struct tenancy *tenancy, const struct process *ours);
/* After tenancy_end: what is there now is not removed if a later profile goes to another place. */
void tenancy_keep_written(void);
