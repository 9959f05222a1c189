#include "profile/run/run.h"

/* One rank on its way into the blocks of a run. */
struct merger {
    struct run_blocks *blocks;
    uint32_t rank;
    bool has_highest_peak;
    index_vec sites; /* that have an origin on it */
};

static struct merger begin_rank(struct run_blocks *blocks, uint32_t rank, struct allocation_peak peak) {
    const struct merger merger = {blocks, rank, across_ranks_add(&blocks->peak, peak.bytes, rank)};
    blocks->ranks++;
    if (!merger.has_highest_peak)
        return merger;
    blocks->peak_ns = peak.time_ns;
    blocks->peak_node = peak.node;
    for (size_t i = 0; i < blocks->at_peak.count; i++)
        blocks->origins.items[blocks->at_peak.items[i]].of[BLOCKS_AT_PEAK] = (struct block_total){0};
    blocks->at_peak.count = 0;
    return merger;
}

static uint32_t site_for(struct run_blocks *blocks, uint64_t identity, struct run_site site) {
    const uint32_t index = map_number(&blocks->site_index, identity, blocks->sites.count);
    if (index == blocks->sites.count)
        VEC_PUSH(blocks->sites, site);
    return index;
}

static void add_origin(struct merger *merger, struct run_origin own) {
    struct run_blocks *blocks = merger->blocks;
    const uint32_t index =
        map_number(&blocks->origin_index, map_key(own.node, own.site), blocks->origins.count);
    if (index == blocks->origins.count)
        VEC_PUSH(blocks->origins, {own.node, own.site});
    if (merger->has_highest_peak)
        VEC_PUSH(blocks->at_peak, index);
    else
        own.of[BLOCKS_AT_PEAK] = (struct block_total){0};
    for (size_t figure = 0; figure < BLOCK_FIGURES; figure++)
        block_total_add(&blocks->origins.items[index].of[figure], own.of[figure]);
    struct run_site *site = &blocks->sites.items[own.site];
    if (site->latest_rank != blocks->ranks) {
        site->latest_rank = blocks->ranks;
        site->latest_live = (struct block_total){0};
        VEC_PUSH(merger->sites, own.site);
    }
    for (size_t figure = BLOCKS_LOST; figure < BLOCK_FIGURES; figure++)
        block_total_add(&site->latest_live, own.of[figure]);
}

static void end_rank(struct merger *merger) {
    uint64_t live_bytes = 0;
    for (size_t i = 0; i < merger->sites.count; i++) {
        struct run_site *site = &merger->blocks->sites.items[merger->sites.items[i]];
        if (site->ranks++ == 0 || site->latest_live.bytes > site->fullest.live.bytes)
            site->fullest = (struct site_ending){merger->rank, site->latest_live};
        site->ranks_with_live += site->latest_live.blocks > 0;
        live_bytes += site->latest_live.bytes;
    }
    across_ranks_add(&merger->blocks->live, live_bytes, merger->rank);
    VEC_FREE(merger->sites);
}

void run_announced_merge(struct run *run, const struct merged_rank *rank, const struct profile *holder) {
    const struct memory_records *records = &holder->memory;
    if (records->allocations.count == 0)
        return;
    struct allocation_peak peak = {NONE, .bytes = UNAVAILABLE};
    if (records->peaks.count > 0) {
        peak = records->peaks.items[0];
        peak.node = rank->nodes[peak.node];
    }
    struct merger merger = begin_rank(&run->announced, rank->profile->process.rank, peak);
    for (size_t i = 0; i < records->allocations.count; i++) {
        const struct allocation *own = &records->allocations.items[i];
        const struct run_site site = {.text = run_intern(run, profile_text(holder, own->site)),
                                      .line = own->line};
        add_origin(&merger, (struct run_origin){
                                rank->nodes[own->node],
                                site_for(&run->announced, map_key(site.text, site.line), site),
                                {own->all, [BLOCKS_AT_PEAK] = own->at_peak, [BLOCKS_UNSCANNED] = own->live}});
    }
    end_rank(&merger);
}

void run_blocks_free(struct run_blocks *blocks) {
    VEC_FREE(blocks->sites);
    VEC_FREE(blocks->origins);
    VEC_FREE(blocks->at_peak);
    map_free(&blocks->site_index);
    map_free(&blocks->origin_index);
}

static uint32_t heap_site_for(struct run_heap *heap, const struct merged_rank *rank, struct heap_site own) {
    const struct heap_site code = {merged_place(rank, own.call), merged_place(rank, own.inner)};
    return site_for(&heap->blocks, heap_site_hash(code), (struct run_site){code, NONE});
}

/* Threads that go on during the scan can free a block that it has just found lost. */
static void divide_live(struct run_origin *origin, const struct heap_origin *own, bool is_scanned) {
    if (!is_scanned) {
        origin->of[BLOCKS_UNSCANNED] = own->live;
        return;
    }
    const struct block_total lost = {MIN(own->lost.blocks, own->live.blocks),
                                     MIN(own->lost.bytes, own->live.bytes)};
    origin->of[BLOCKS_LOST] = lost;
    origin->of[BLOCKS_HELD] =
        (struct block_total){own->live.blocks - lost.blocks, own->live.bytes - lost.bytes};
}

static void merge_courses(struct run_heap *heap, const struct merged_rank *rank) {
    const struct heap_records *records = &rank->profile->heap;
    for (size_t i = 0; i < records->courses.count; i++) {
        const struct heap_course *course = &records->courses.items[i];
        const uint32_t index = heap_site_for(heap, rank, course->site);
        struct run_site *site = &heap->blocks.sites.items[index];
        if (site->most_bytes == 0)
            site->order = course->order;
        site->most_bytes += course->most_bytes;
        if (site->fullest.rank == rank->profile->process.rank) {
            site->fullest.course = *course;
            site->fullest.end_ns = records->overviews.items[0].end_ns;
        }
    }
}

static void merge_levels(struct run_heap *heap, const struct merged_rank *rank) {
    const struct heap_records *records = &rank->profile->heap;
    for (size_t i = 0; i < records->levels.count; i++) {
        const struct heap_level *own = &records->levels.items[i];
        const uint32_t node = rank->nodes[own->node];
        if (node >= heap->levels.count)
            VEC_RESIZE(heap->levels, (size_t)node + 1);
        if (own->bytes > heap->levels.items[node].bytes)
            heap->levels.items[node] = (struct run_level){own->bytes, rank->profile->process.rank};
    }
}

static void take_details(struct run_heap *heap, const struct merged_rank *rank) {
    const struct heap_records *records = &rank->profile->heap;
    const uint64_t end_ns = records->overviews.items[0].end_ns;
    heap->moments.count = heap->shares.count = heap->residents.count = 0;
    heap->peak_resident = rank->profile->process.peak_resident;
    for (size_t i = 0; i < records->moments.count; i++)
        VEC_PUSH(heap->moments, records->moments.items[i]);
    const bool ends_early = heap->moments.count > 0 && VEC_LAST(heap->moments).time_ns < end_ns;
    if (ends_early)
        VEC_PUSH(heap->moments, {end_ns, VEC_LAST(records->moments).bytes});
    for (size_t i = 0; i < records->shares.count; i++) {
        const struct heap_share *own = &records->shares.items[i];
        const uint32_t site = heap_site_for(heap, rank, own->site);
        VEC_PUSH(heap->shares, {own->moment, site, own->bytes});
        if (ends_early && own->moment + 1 == records->moments.count)
            VEC_PUSH(heap->shares, {own->moment + 1, site, own->bytes});
    }
    for (size_t i = 0; i < records->residents.count; i++) {
        struct resident_part part = records->residents.items[i];
        part.symbol = merged_name(rank, part.symbol);
        part.module = merged_place(rank, (struct place){.module = part.module}).module;
        VEC_PUSH(heap->residents, part);
    }
}

void run_heap_merge(struct run *run, const struct merged_rank *rank) {
    const struct heap_records *records = &rank->profile->heap;
    if (records->overviews.count == 0)
        return;
    struct run_heap *heap = &run->heap;
    const struct heap_overview *overview = records->overviews.items;
    const struct allocation_peak peak = {overview->peak_node == NONE ? NONE
                                                                     : rank->nodes[overview->peak_node],
                                         overview->peak_ns, MIN(overview->peak_bytes, INT64_MAX)};
    struct merger merger = begin_rank(&heap->blocks, rank->profile->process.rank, peak);
    heap->flags |= overview->flags;
    for (size_t i = 0; i < records->origins.count; i++) {
        const struct heap_origin *own = &records->origins.items[i];
        struct run_origin origin = {
            rank->nodes[own->node], heap_site_for(heap, rank, own->site), {own->all, own->at_peak}};
        divide_live(&origin, own, overview->flags & HEAP_SCANNED);
        add_origin(&merger, origin);
    }
    end_rank(&merger);
    merge_courses(heap, rank);
    merge_levels(heap, rank);
    if (merger.has_highest_peak)
        take_details(heap, rank);
}

void run_heap_free(struct run_heap *heap) {
    run_blocks_free(&heap->blocks);
    VEC_FREE(heap->levels);
    VEC_FREE(heap->moments);
    VEC_FREE(heap->shares);
    VEC_FREE(heap->residents);
}
