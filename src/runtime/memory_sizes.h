/* A running summary of sizes. It is all integers, so it is exact and leaves the floating-point state alone. A
 * zeroed one is empty. */
#ifndef RUNTIME_MEMORY_SIZES_H
#define RUNTIME_MEMORY_SIZES_H

#include "profile/profile.h"

/* Arenas and STEADY align to 8 bytes only. */
typedef uint128 wide_sum __attribute__((aligned(8)));

struct sizes {
    uint64_t count;
    uint64_t least;
    uint64_t most;
    wide_sum sum;
    wide_sum sum_of_squares;
};

/* Passes over UNAVAILABLE. */
static inline void sizes_add(struct sizes *sizes, uint64_t bytes) {
    if (bytes == UNAVAILABLE)
        return;
    sizes->least = sizes->count == 0 ? bytes : MIN(sizes->least, bytes);
    sizes->most = MAX(sizes->most, bytes);
    sizes->count++;
    sizes->sum += bytes;
    sizes->sum_of_squares += (uint128)bytes * bytes;
}

struct memory_range sizes_range(const struct sizes *sizes);

/* For snapshots. Adds `event` with the sizes as its values, in multiples of `unit` bytes, unless there are
 * none. False when memory has run out, which a name of NONE also stands for. */
bool sizes_add_event(struct profile *profile, struct event event, const struct sizes *sizes, uint64_t unit);

#endif
