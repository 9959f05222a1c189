/* The records of a profile that describe memory. Sizes are in bytes. */
#ifndef PROFILE_MEMORY_H
#define PROFILE_MEMORY_H

#include "base/vec.h"
#include "profile/records.h"

/* All the samples taken with one label by one call in one node. The figures are the largest seen. */
struct memory_point {
    uint32_t node;
    uint32_t label; /* or NONE */
    struct place site;
    uint64_t count;
    uint64_t heap; /* each of these may be UNAVAILABLE */
    uint64_t resident;
    uint64_t peak_resident;
};

struct memory_records {
    VEC(struct memory_point) points;
};

extern const struct record_type memory_record_types[];

static inline uint64_t larger_figure(uint64_t a, uint64_t b) {
    return a == UNAVAILABLE || (b != UNAVAILABLE && b > a) ? b : a;
}

#endif
