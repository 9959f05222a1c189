#include "profile/run/run.h"

#include "profile/tau/read/memory.h"

#include <math.h>

static bool is_largest(const struct across_ranks *figure, uint64_t value) {
    return value != UNAVAILABLE && (figure->bytes.count == 0 || (double)value > figure->bytes.max);
}

bool across_ranks_add(struct across_ranks *figure, uint64_t value, uint32_t rank) {
    const bool leads = is_largest(figure, value);
    if (leads)
        figure->largest_rank = rank;
    if (value != UNAVAILABLE)
        statistics_add(&figure->bytes, (double)value);
    return leads;
}

struct memory_range across_ranks_range(const struct across_ranks *figure) {
    const struct statistics *bytes = &figure->bytes;
    return bytes->count == 0
               ? (struct memory_range){UNAVAILABLE, UNAVAILABLE, UNAVAILABLE}
               : (struct memory_range){whole_bytes(bytes->min), whole_bytes(floor(statistics_mean(bytes))),
                                       whole_bytes(bytes->max)};
}

static struct memory_source merged_source(const struct merged_rank *rank, struct memory_source source) {
    return (struct memory_source){source.cause, rank->nodes[source.node], merged_name(rank, source.label),
                                  merged_place(rank, source.site)};
}

static void merge_range(struct memory_range *into, uint64_t into_count, struct memory_range other,
                        uint64_t other_count) {
    if (into->most == UNAVAILABLE)
        *into = other;
    else if (other.most != UNAVAILABLE && other_count > 0)
        *into = (struct memory_range){
            MIN(into->least, other.least),
            (uint64_t)(((uint128)into->mean * into_count + (uint128)other.mean * other_count) /
                       ((uint128)into_count + other_count)),
            MAX(into->most, other.most),
        };
}

void run_memory_point_add(struct run_memory_point *into, const struct memory_point *other) {
    into->has_many_nodes |= into->all.source.node != other->source.node;
    merge_range(&into->all.heap, into->all.count, other->heap, other->count);
    merge_range(&into->all.resident, into->all.count, other->resident, other->count);
    into->all.count += other->count;
}

uint64_t memory_source_identity(const struct memory_source *source) {
    return source->label != NONE ? source->label
                                 : hash_pair(map_key(source->node, source->cause), place_hash(source->site));
}

static uint32_t merge_point(struct run_memory *memory, struct memory_point own) {
    const uint32_t index =
        map_number(&memory->point_index, memory_source_identity(&own.source), memory->points.count);
    memory->samples += own.count;
    if (index == memory->points.count)
        VEC_PUSH(memory->points, {own});
    else
        run_memory_point_add(&memory->points.items[index], &own);
    return index;
}

/* Gives the rank's largest heap and resident size. */
static struct memory_figures merge_points(struct run_memory *memory, const struct merged_rank *rank) {
    const struct memory_records *records = &rank->profile->memory;
    struct memory_figures peaks = {UNAVAILABLE, UNAVAILABLE, UNAVAILABLE};
    SCOPED_MAP struct map slot_of = {0};
    VEC(struct {
        uint32_t point;
        uint64_t heap;
        uint64_t resident;
    })
    largest = {0};
    for (size_t i = 0; i < records->points.count; i++) {
        struct memory_point own = records->points.items[i];
        own.source = merged_source(rank, own.source);
        const uint32_t point = merge_point(memory, own), slot = map_number(&slot_of, point, largest.count);
        if (slot == largest.count)
            VEC_PUSH(largest, {point, UNAVAILABLE, UNAVAILABLE});
        largest.items[slot].heap = larger_figure(largest.items[slot].heap, own.heap.most);
        largest.items[slot].resident = larger_figure(largest.items[slot].resident, own.resident.most);
        peaks.heap = larger_figure(peaks.heap, own.heap.most);
        peaks.resident = larger_figure(peaks.resident, own.resident.most);
    }
    for (size_t i = 0; i < largest.count; i++) {
        struct run_memory_point *point = &memory->points.items[largest.items[i].point];
        across_ranks_add(&point->heap, largest.items[i].heap, rank->profile->process.rank);
        across_ranks_add(&point->resident, largest.items[i].resident, rank->profile->process.rank);
    }
    VEC_FREE(largest);
    return peaks;
}

static void merge_samples(struct run_memory *memory, const struct merged_rank *rank) {
    const struct memory_records *records = &rank->profile->memory;
    const uint32_t number = rank->profile->process.rank;
    const struct memory_figures peaks = merge_points(memory, rank);
    uint64_t peak_resident = peaks.resident;
    for (size_t i = 0; i < records->samples.count; i++)
        peak_resident = larger_figure(peak_resident, records->samples.items[i].figures.peak_resident);
    const bool takes_timeline =
        memory->timeline.count == 0 || is_largest(&memory->peak_heap, peaks.heap) ||
        (memory->peak_heap.bytes.count == 0 && is_largest(&memory->peak_resident, peak_resident));
    across_ranks_add(&memory->peak_heap, peaks.heap, number);
    across_ranks_add(&memory->peak_resident, peak_resident, number);
    if (!takes_timeline || records->samples.count == 0)
        return;
    memory->timeline_rank = number;
    VEC_RESIZE(memory->timeline, records->samples.count);
    for (size_t i = 0; i < records->samples.count; i++) {
        memory->timeline.items[i] = records->samples.items[i];
        memory->timeline.items[i].source = merged_source(rank, records->samples.items[i].source);
    }
}

static void merge_growth(struct run_memory *memory, struct memory_growth own) {
    const uint32_t index = map_number(&memory->growth_index, own.node, memory->growth.count);
    if (index == memory->growth.count)
        VEC_PUSH(memory->growth, {own.node});
    memory_growth_add(&memory->growth.items[index], &own);
}

/* `holder` has the records and their names. */
static void merge_by_node(struct run *run, const struct merged_rank *rank, const struct profile *holder) {
    struct run_memory *memory = &run->memory;
    const struct memory_records *records = &holder->memory;
    for (size_t i = 0; i < records->growth.count; i++) {
        struct memory_growth own = records->growth.items[i];
        own.node = rank->nodes[own.node];
        merge_growth(memory, own);
    }
    run_announced_merge(run, rank, holder);
}

static void merge_mistakes(struct run_memory *memory, const struct merged_rank *rank) {
    for (size_t i = 0; i < rank->profile->memory.mistakes.count; i++) {
        struct allocation_mistake own = rank->profile->memory.mistakes.items[i];
        own.node = rank->nodes[own.node];
        own.site = rank->names[own.site];
        own.other_site = merged_name(rank, own.other_site);
        const uint64_t identity = hash_pair(hash_pair(map_key(own.site, own.line), own.fault),
                                            map_key(own.other_site, own.other_line));
        const uint32_t index = map_number(&memory->mistake_index, identity, memory->mistakes.count);
        if (index == memory->mistakes.count)
            VEC_PUSH(memory->mistakes, own);
        else
            memory->mistakes.items[index].count += own.count;
    }
}

/* The kernel's figure lags a little, so an earlier reading of it can be higher. */
static void merge_final_peak(struct run_memory *memory, const struct profile *profile) {
    uint64_t peak = profile->process.peak_resident;
    for (size_t i = 0; peak > 0 && i < profile->memory.samples.count; i++)
        peak = larger_figure(peak, profile->memory.samples.items[i].figures.peak_resident);
    across_ranks_add(&memory->final_peak_resident, peak > 0 ? peak : UNAVAILABLE, profile->process.rank);
}

void run_memory_merge(struct run *run, const struct merged_rank *rank) {
    if (rank->profile->process.flags & PROCESS_FROM_TAU) {
        struct profile recovered = {0};
        tau_recover_memory(rank->profile, &recovered);
        merge_by_node(run, rank, &recovered);
        profile_free(&recovered);
        return;
    }
    merge_final_peak(&run->memory, rank->profile);
    merge_samples(&run->memory, rank);
    merge_by_node(run, rank, rank->profile);
    merge_mistakes(&run->memory, rank);
}

void run_memory_free(struct run_memory *memory) {
    struct vec *const vecs[] = {&memory->timeline.raw, &memory->points.raw, &memory->growth.raw,
                                &memory->mistakes.raw};
    for (size_t i = 0; i < COUNT_OF(vecs); i++)
        vec_free(vecs[i]);
    map_free(&memory->point_index);
    map_free(&memory->growth_index);
    map_free(&memory->mistake_index);
}
