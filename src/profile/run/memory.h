/* The memory records of all ranks, merged. analysis/memory labels and orders them. */
#pragma once

#include "base/map.h"
#include "profile/memory.h"
#include "profile/statistics.h"

struct merged_rank;
struct run;

/* One figure from each rank that has it. */
struct across_ranks {
    struct statistics bytes;
    uint32_t largest_rank;
};

/* All the samples with one label, or without one from one source. */
struct run_memory_point {
    struct memory_point all; /* over all ranks; the source is that of the first sample */
    bool has_many_nodes;
    struct across_ranks heap; /* of each rank's largest sample */
    struct across_ranks resident;
};

struct run_memory {
    VEC(struct memory_sample) timeline; /* of the rank with the largest heap, or failing that resident size */
    uint32_t timeline_rank;
    uint64_t samples; /* taken on all ranks */
    struct across_ranks peak_heap;
    struct across_ranks peak_resident;       /* as the last sample saw it */
    struct across_ranks final_peak_resident; /* at the time of writing, with or without samples */
    VEC(struct run_memory_point) points;

    /* These two are summed over ranks and threads. */
    VEC(struct memory_growth) growth;
    VEC(struct allocation_mistake) mistakes;

    struct map point_index;
    struct map growth_index;
    struct map mistake_index;
};

/* Older files have only what their samples saw. */
static inline const struct across_ranks *true_peak_resident(const struct run_memory *memory) {
    return memory->final_peak_resident.bytes.count > 0 ? &memory->final_peak_resident
                                                       : &memory->peak_resident;
}

/* Takes UNAVAILABLE as no figure. True if this rank is now the largest. */
bool across_ranks_add(struct across_ranks *figure, uint64_t value, uint32_t rank);
/* UNAVAILABLE if no rank has the figure. */
struct memory_range across_ranks_range(const struct across_ranks *figure);

/* Equal for the sources that share a point. */
uint64_t memory_source_identity(const struct memory_source *source);
/* Leaves the figures across ranks alone. */
void run_memory_point_add(struct run_memory_point *into, const struct memory_point *other);

void run_memory_merge(struct run *run, const struct merged_rank *rank);
void run_memory_free(struct run_memory *memory);
