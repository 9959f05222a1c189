/* The memory records of all ranks, merged. */
#ifndef PROFILE_RUN_RUN_MEMORY_H
#define PROFILE_RUN_RUN_MEMORY_H

#include "base/map.h"
#include "profile/memory.h"

struct merged_rank;
struct run;

struct run_memory {
    VEC(struct memory_point) points; /* counts are summed; figures are the largest on any rank */
    struct map point_index;
};

void run_memory_merge(struct run *run, const struct merged_rank *rank);
void run_memory_free(struct run_memory *memory);

#endif
