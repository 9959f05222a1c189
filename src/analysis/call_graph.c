#include "analysis/call_graph.h"

static struct call_edge *edge_for(struct call_graph *graph, struct map *index_of, uint32_t caller,
                                  uint32_t callee) {
    struct call_ends *ends = graph->ends.items;
    /* Most regions have one caller, so a region's first edge stays out of the table. */
    const uint32_t latest = ends[callee].first_into;
    if (latest != NONE && graph->edges.items[latest].next_into == NONE)
        map_number(index_of, map_key(graph->edges.items[latest].caller, callee), latest);
    const uint32_t index = latest == NONE ? (uint32_t)graph->edges.count
                                          : map_number(index_of, map_key(caller, callee), graph->edges.count);
    if (index == graph->edges.count) {
        VEC_PUSH(graph->edges, {caller, callee, latest, ends[caller].first_from});
        ends[callee].first_into = ends[caller].first_from = index;
    }
    return &graph->edges.items[index];
}

void call_graph_build(struct call_graph *graph, const struct run *run, const struct flat *flat) {
    for (size_t i = 0; i < flat->rows.count; i++)
        VEC_PUSH(graph->ends, {NONE, NONE});
    if (run->process_flags & PROCESS_NO_CALLERS)
        return;
    SCOPED_MAP struct map index_of = {0};
    for (size_t i = RUN_ROOT + 1; i < run->nodes.count; i++) {
        const struct run_node *node = &run->nodes.items[i];
        const uint32_t caller = flat->row_of.items[run->nodes.items[node->parent].name];
        if (!node_ran(node) || caller == NONE)
            continue;
        struct call_edge *edge = edge_for(graph, &index_of, caller, flat->row_of.items[node->name]);
        edge->flags |= node->flags;
        edge->calls += node->calls;
        edge->recursive_calls += flat_nesting(flat, i) == NESTED ? node->calls : 0;
        amounts_add(&edge->time, &node->time, flat_nesting(flat, i));
        columns_add(&graph->columns, (size_t)(edge - graph->edges.items), &run->columns, i,
                    flat_nesting(flat, i));
    }
}

void call_graph_free(struct call_graph *graph) {
    VEC_FREE(graph->edges);
    VEC_FREE(graph->ends);
    columns_free(&graph->columns);
}
