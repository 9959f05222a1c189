#include "profile/run/run.h"

void run_memory_merge(struct run *run, const struct merged_rank *rank) {
    struct run_memory *memory = &run->memory;
    for (size_t i = 0; i < rank->profile->memory.points.count; i++) {
        struct memory_point own = rank->profile->memory.points.items[i];
        own.node = rank->nodes[own.node];
        own.label = merged_name(rank, own.label);
        own.site = merged_place(rank, own.site);
        const uint64_t identity = hash_pair(map_key(own.node, own.label), place_hash(own.site));
        const uint32_t index = map_number(&memory->point_index, identity, memory->points.count);
        if (index == memory->points.count) {
            VEC_PUSH(memory->points, own);
            continue;
        }
        struct memory_point *known = &memory->points.items[index];
        known->count += own.count;
        known->heap = larger_figure(known->heap, own.heap);
        known->resident = larger_figure(known->resident, own.resident);
        known->peak_resident = larger_figure(known->peak_resident, own.peak_resident);
    }
}

void run_memory_free(struct run_memory *memory) {
    VEC_FREE(memory->points);
    map_free(&memory->point_index);
}
