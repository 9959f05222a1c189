/* The files in PROFILEDIR. Call these from a writer job. A failure gets one message. */
#pragma once

#include "base/files.h"
#include "profile/tau/write.h"

/* The native file and TAU's, as the settings ask. Once the run is gathered, only the native one, and only if
 * aftermath_matters. */
void store_profile(const struct profile *profile);
bool store_writes_profile(void);

/* For rank 0: makes the finished file of a gathered run, `draft`, its profile. Gives 0 or an errno. */
int store_gathered_run(const struct profile *profile, const char *draft);
/* For the other ranks, once that is done: removes the files that their own profiles would have replaced. */
void store_leave_to_rank_zero(const struct profile *profile);

/* PREFIX.N.C.T for one thread, or for all if `thread` is NONE. `filter` may be NULL. */
void store_dump(const struct profile *profile, struct text prefix, uint32_t thread,
                const struct tau_row_filter *filter);
/* PREFIX.N.C.T with other contents. */
void store_file(const struct profile *profile, struct text prefix, uint32_t thread, file_writer *writer,
                const void *contents);
/* Adds a part to snapshot.N.C.T. */
void store_tau_snapshot(const struct profile *profile, uint32_t thread, struct text label,
                        struct tau_snapshot_ids *ids);
