/* Routine timers that cost about as much as the routines that they time. */
#pragma once

#include "profile/run/run.h"

struct tiny_routine {
    uint32_t name;
    uint64_t calls;
    uint128 total_ns;     /* this and the next count recursion once */
    double inner_cost_ns; /* of the timers within that time */
    double cost_ns;       /* of its own timers */
};

typedef VEC(struct tiny_routine) tiny_routines;

/* Fills an empty list, with the most calls first. */
void find_tiny_routines(const struct run *run, tiny_routines *routines);

/* The mean cost of a start and a stop. */
static inline double pair_ns_of(const struct run *run) {
    return (double)run->pair_cost_ps / run->ranks / 1000;
}

/* The same where they only count the call. */
static inline double count_ns_of(const struct run *run) {
    return (double)run->count_cost_ps / run->ranks / 1000;
}
