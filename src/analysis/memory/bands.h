/* The heap over time, divided among its largest variables, on the rank with the highest peak. */
#pragma once

#include "analysis/memory/heap.h"

enum { MOST_HEAP_BANDS = 8 };

struct band_moment {
    struct heap_moment whole;
    uint64_t bytes[MOST_HEAP_BANDS]; /* they add up to no more than the whole */
};

struct bands {
    /* The one that lasts longest first, so that what comes and goes lies on top. NULL stands for all that
     * libraries allocated. */
    const struct heap_variable *variables[MOST_HEAP_BANDS];
    size_t count;
    VEC(struct band_moment) moments;
};

/* Fills zeroed ones. Of more than about `most_moments`, each stretch keeps its highest and its last. */
void bands_build(struct bands *bands, const struct heap *heap, size_t most_moments);
