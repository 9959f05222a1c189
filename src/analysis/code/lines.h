/* The time of each line of the user's code, with and without what it calls. */
#pragma once

#include "analysis/code/sampled.h"

struct line_time {
    const char *file;
    const char *routine;
    uint32_t line;
    uint128 self_ns;    /* in its own instructions */
    uint128 library_ns; /* in the libraries that it calls */
    double total_ns;    /* both, and all routines of the user's that it calls; recursion counts once */
    uint64_t stamp;
};

typedef VEC(struct line_time) line_times;

/* Fills an empty list, the largest total first. */
void line_times_build(line_times *lines, struct sampled *sampled);
