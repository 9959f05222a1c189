/* Memory that keeps reaching new highs at the samples from one place, as at the end of each time step. */
#pragma once

#include "profile/run/run.h"

struct memory_rise {
    const struct memory_sample *first, *last; /* of the timeline; NULL if nothing rises */
    uint64_t samples;                         /* that were taken there, kept or not */
    bool is_of_heap;                          /* or else of the resident size */
    uint64_t bytes;                           /* from the first to the last */
    double bytes_each;                        /* from one sample there to the next */
};

/* The largest rise on the rank of the timeline. */
struct memory_rise memory_find_rise(const struct run *run);
