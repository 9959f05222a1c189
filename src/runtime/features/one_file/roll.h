/* Lets the ranks of a run agree, without MPI, on whether all of them will gather. A message might match a
 * receive of the program's, and a collective call would hang if one rank lacked the setting or the library.
 *
 * Each willing rank signs a hidden file in PROFILEDIR, the roll: it writes the time into a slot of its own. A
 * rank that comes to MPI_Finalize renames a complete roll, which makes it the verdict, or removes an
 * incomplete one. Only one of these can succeed, so all ranks find the same answer. */
#pragma once

#include "runtime/process/paths.h"

struct roll {
    uint32_t rank;
    uint32_t size;
    uint64_t run_id;
    uint64_t signature;   /* nanoseconds since 1970 */
    int64_t signed_at_ns; /* by the monotonic clock */
    struct file_path folder, path;
    struct file_path verdict; /* once roll_settle has found it */
};

enum roll_gap {
    GAP_UNKNOWN,   /* another rank found it */
    GAP_ABSENT,    /* a rank has not signed */
    GAP_CONTESTED, /* another run has signed the same roll */
};

struct roll_result {
    bool all_gather;
    enum roll_gap gap; /* if not */
    uint32_t absent;   /* the lowest such rank */
    bool has_removed_roll;
};

/* Gives 0 or an errno. Call roll_settle either way. */
int roll_sign(struct roll *roll, uint64_t run_id, uint32_t rank, uint32_t size);
/* Waits for ranks that have yet to sign, but only until a few seconds after this one did. */
struct roll_result roll_settle(struct roll *roll);
/* In the place of roll_settle, for a rank that ends without MPI_Finalize. */
void roll_abandon(const struct roll *roll);
/* For one rank to call, once all are known to have settled. */
void roll_remove_verdict(const struct roll *roll);
