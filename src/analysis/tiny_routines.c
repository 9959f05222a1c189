#include "analysis/tiny_routines.h"

#include <stdlib.h>

/* The cost of a pair is measured at its best, and part of it falls outside the routine's own time. So a
 * routine that takes under three times the cost of its timers does about as little work as they do. */
enum { MOST_TIMES_THE_COST = 3, LEAST_CALLS = 1000, LEAST_PERCENT = 1 };

/* Nearly all calls of an estimated or throttled node were only counted. */
static double cost_ns_of(const struct run *run, const struct run_node *node) {
    const bool is_counted = (node->flags & (NODE_ESTIMATED | NODE_THROTTLED)) && run->count_cost_ps > 0;
    return (double)node->calls * (is_counted ? count_ns_of(run) : pair_ns_of(run));
}

static void sum_by_name(const struct run *run, tiny_routines *routines) {
    const struct run_node *nodes = run->nodes.items;
    SCOPED_VEC VEC(double) cost_ns = {0};
    SCOPED_VEC index_vec outer = {0};
    SCOPED_MAP struct map index = {0};
    VEC_RESIZE(cost_ns, run->nodes.count);
    derive_recursion(TREE_SHAPE(*run), &outer);
    for (size_t i = run->nodes.count; i-- > RUN_ROOT + 1;) {
        cost_ns.items[i] += cost_ns_of(run, &nodes[i]);
        cost_ns.items[nodes[i].parent] += cost_ns.items[i];
        if ((nodes[i].flags & (NODE_AUTOMATIC | NODE_UNTIMED | NODE_MPI | NODE_OPENMP)) != NODE_AUTOMATIC ||
            !region_code(&run->regions, nodes[i].name))
            continue;
        const uint32_t at = map_number(&index, nodes[i].name, routines->count);
        if (at == routines->count)
            VEC_PUSH(*routines, {.name = nodes[i].name});
        routines->items[at].calls += nodes[i].calls;
        routines->items[at].cost_ns += cost_ns_of(run, &nodes[i]);
        if (outer.items[i] == NONE) {
            routines->items[at].total_ns += nodes[i].time.total;
            routines->items[at].inner_cost_ns += cost_ns.items[i];
        }
    }
}

static int most_calls_first(const void *a, const void *b) {
    const struct tiny_routine *ours = a, *theirs = b;
    if (ours->calls != theirs->calls)
        return ours->calls < theirs->calls ? 1 : -1;
    return ours->name < theirs->name ? -1 : 1;
}

void find_tiny_routines(const struct run *run, tiny_routines *routines) {
    if (run->regions.code.count == 0)
        return;
    const double thread_ns = (double)run->thread_ns;
    sum_by_name(run, routines);
    size_t tiny = 0;
    for (size_t i = 0; i < routines->count; i++) {
        const struct tiny_routine *routine = &routines->items[i];
        if (routine->calls >= LEAST_CALLS &&
            (double)routine->total_ns < MOST_TIMES_THE_COST * routine->inner_cost_ns &&
            percent_of(routine->cost_ns, thread_ns) >= LEAST_PERCENT)
            routines->items[tiny++] = *routine;
    }
    routines->count = tiny;
    if (tiny > 0)
        qsort(routines->items, tiny, sizeof *routines->items, most_calls_first);
}
