#include "analysis/memory/phase_peaks.h"

static void raise_to(struct run_level *level, struct run_level other) {
    if (other.bytes > level->bytes)
        *level = other;
}

void phase_peaks_build(phase_peaks *peaks, const struct run *run, const struct outline *outline) {
    const struct run_heap *heap = &run->heap;
    const uint32_t *node_of = outline->node_of.items;
    VEC_RESIZE(*peaks, outline->run.nodes.count);
    for (size_t i = 0; i < heap->levels.count; i++)
        raise_to(&peaks->items[node_of[i]].peak, heap->levels.items[i]);
    for (size_t i = 0; i < heap->blocks.origins.count; i++) {
        const struct run_origin *origin = &heap->blocks.origins.items[i];
        block_total_add(&peaks->items[node_of[origin->node]].allocated, origin->of[BLOCKS_ALL]);
    }
    for (size_t i = peaks->count; i-- > RUN_ROOT + 1;) {
        struct phase_peak *parent = &peaks->items[outline->run.nodes.items[i].parent];
        raise_to(&parent->peak, peaks->items[i].peak);
        block_total_add(&parent->allocated, peaks->items[i].allocated);
    }
}

void phase_peaks_list(const phase_peaks *peaks, const struct outline *outline,
                      const struct view_options *options, candidate_vec *list) {
    const struct run *tree = &outline->run;
    for (uint32_t node = RUN_ROOT + 1; node < peaks->count; node++) {
        const struct run_node *region = &tree->nodes.items[node];
        const struct phase_peak *own = &peaks->items[node];
        const double bytes = (double)own->peak.bytes;
        if (bytes > 0 && !(region->flags & (NODE_MPI | NODE_OPENMP)) &&
            outline_node_matches(outline, node, options))
            VEC_PUSH(*list, {node, node, run_labels(tree)[region->name],
                             options->sort == SORT_CALLS ? (double)own->allocated.blocks : bytes,
                             percent_of(bytes, (double)peaks->items[RUN_ROOT].peak.bytes)});
    }
}
