/* Places path rows in a tree. A row goes under the row that leads to its context. Where cut paths or phases
 * leave several such rows, it goes under the longest-running one that the root reaches; no row is split. */
#include "profile/tau/read/reader.h"

#include <stdlib.h>

uint32_t tau_add_node(struct tau_reader *reader, uint32_t parent, uint32_t name, struct row_figures figures) {
    const struct tau_name *region = &reader->names.items[name];
    const bool repeats = region->flags & ROW_REPEATS_TIME;
    VEC_PUSH(reader->profile->nodes,
             {parent, name, region->group, region->flags, figures.calls, figures.total_ns});
    VEC_PUSH(reader->profile->stated_self_ns, repeats ? 0 : figures.self_ns);
    reader->oddities[ODD_REPEAT] += repeats && figures.calls > 0;
    return tau_node_count(reader) - 1;
}

static uint32_t find_context(const struct tau_reader *reader, uint32_t context, uint32_t name) {
    return context == NONE ? NONE : (uint32_t)map_get(&reader->context_ids, map_key(context, name)) - 1;
}

static uint32_t if_in_use(const struct tau_reader *reader, uint32_t context) {
    return context != NONE && reader->contexts.items[context].stamp == reader->stamp ? context : NONE;
}

/* The children of a path of full depth have lost its first name. */
static uint32_t cut_context(const struct tau_reader *reader, const struct path_row *row) {
    if (row->length != reader->depth || row->length == 1)
        return NONE;
    uint32_t context = EMPTY_CONTEXT;
    for (uint32_t i = 1; i < row->length && context != NONE; i++)
        context = find_context(reader, context, reader->paths.items[row->path + i]);
    return context;
}

/* Gives whether several rows lead to one context. */
static bool find_leads(struct tau_reader *reader) {
    bool has_rivals = false;
    for (size_t i = 0; i < reader->rows.count; i++) {
        struct path_row *row = &reader->rows.items[i];
        row->leads[0] = row->leads[1] = NONE;
        if (!reader->names.items[row->name].has_callees)
            continue;
        row->leads[0] = if_in_use(reader, find_context(reader, row->context, row->name));
        row->leads[1] = if_in_use(reader, cut_context(reader, row));
        for (size_t j = 0; j < COUNT_OF(row->leads); j++)
            if (row->leads[j] != NONE) {
                has_rivals |= reader->contexts.items[row->leads[j]].is_claimed;
                reader->contexts.items[row->leads[j]].is_claimed = true;
            }
    }
    return has_rivals;
}

static int longest_first(const void *a, const void *b) {
    const struct path_row *ours = a, *theirs = b;
    if (ours->figures.total_ns != theirs->figures.total_ns)
        return ours->figures.total_ns < theirs->figures.total_ns ? 1 : -1;
    const uint64_t our_key = map_key(ours->context, ours->name),
                   their_key = map_key(theirs->context, theirs->name);
    return ORDER(our_key, their_key);
}

static void settle(struct tau_reader *reader, struct tau_context *context, uint32_t node) {
    context->node = node;
    for (uint32_t row = context->first_waiting; row != NONE; row = reader->rows.items[row].next_waiting)
        VEC_PUSH(reader->pending, row);
}

/* The first node to lead to a context gets its rows. */
static void claim(struct tau_reader *reader, struct tau_context *context, uint32_t node) {
    if (context->node == NONE) {
        settle(reader, context, node);
        return;
    }
    reader->oddities[ODD_POOLED] += !(tau_node(reader, context->node)->flags & NODE_POOLED);
    tau_node(reader, context->node)->flags |= NODE_POOLED;
}

/* A row that stands twice, such as with and without trailing blanks, is no rival of itself. */
static bool join_twin(struct tau_reader *reader, struct path_row *row, uint32_t parent) {
    const uint32_t lead = MIN(row->leads[0], row->leads[1]);
    const uint32_t twin = lead == NONE ? NONE : reader->contexts.items[lead].node;
    if (twin == NONE || tau_node(reader, twin)->parent != parent || tau_node(reader, twin)->name != row->name)
        return false;
    row->node = twin;
    tau_node(reader, twin)->calls += row->figures.calls;
    tau_node(reader, twin)->total_ns += row->figures.total_ns;
    *tau_self_ns(reader, twin) += tau_node(reader, twin)->flags & ROW_REPEATS_TIME ? 0 : row->figures.self_ns;
    return true;
}

static void place_pending(struct tau_reader *reader) {
    while (reader->pending.count > 0) {
        struct path_row *row = &reader->rows.items[reader->pending.items[--reader->pending.count]];
        const uint32_t parent = reader->contexts.items[row->context].node;
        if (join_twin(reader, row, parent))
            continue;
        row->node = tau_add_node(reader, parent, row->name, row->figures);
        for (size_t i = 0; i < COUNT_OF(row->leads); i++)
            if (row->leads[i] != NONE)
                claim(reader, &reader->contexts.items[row->leads[i]], row->node);
    }
}

static bool is_root_row(const struct tau_reader *reader, const struct path_row *row) {
    return row->length == 1 && row->name == reader->root_name;
}

/* Gives whether the file has a row for it; old ones do not. */
static bool place_root(struct tau_reader *reader) {
    VEC_PUSH(reader->profile->nodes, {NONE, reader->root_name, NONE, .calls = 1});
    VEC_PUSH(reader->profile->stated_self_ns, 0);
    reader->contexts.items[EMPTY_CONTEXT] = (struct tau_context){reader->stamp, THREAD_ROOT, NONE};
    const uint32_t below = if_in_use(reader, find_context(reader, EMPTY_CONTEXT, reader->root_name));
    if (below != NONE)
        reader->contexts.items[below].node = THREAD_ROOT;
    for (size_t i = 0; i < reader->rows.count; i++)
        if (is_root_row(reader, &reader->rows.items[i])) {
            tau_node(reader, THREAD_ROOT)->total_ns = reader->rows.items[i].figures.total_ns;
            *tau_self_ns(reader, THREAD_ROOT) = reader->rows.items[i].figures.self_ns;
            return true;
        }
    return false;
}

static void place_rows(struct tau_reader *reader) {
    for (uint32_t i = 0; i < reader->rows.count; i++) {
        struct path_row *row = &reader->rows.items[i];
        struct tau_context *context = &reader->contexts.items[row->context];
        if (context->node == NONE) {
            row->next_waiting = context->first_waiting;
            context->first_waiting = i;
        } else if (!is_root_row(reader, row)) {
            VEC_PUSH(reader->pending, i);
            place_pending(reader);
        }
    }
}

/* First the contexts that no row leads to, then those that only a cycle does. */
static void place_orphans(struct tau_reader *reader, bool even_if_claimed) {
    for (size_t i = 0; i < reader->rows.count; i++) {
        struct tau_context *context = &reader->contexts.items[reader->rows.items[i].context];
        if (context->node != NONE || (context->is_claimed && !even_if_claimed))
            continue;
        settle(reader, context, THREAD_ROOT);
        reader->oddities[ODD_ORPHAN] += reader->pending.count;
        place_pending(reader);
    }
}

/* Sums the totals of the nodes without an `outer` one (all, if it is NULL) into each region's `in_paths`, and
 * gives whether any differs from its flat row. */
static bool sum_by_name(struct tau_reader *reader, const uint32_t *outer) {
    for (size_t i = 0; i < reader->regions.count; i++)
        reader->names.items[reader->regions.items[i]].in_paths.total_ns = 0;
    for (uint32_t node = 0; node < tau_node_count(reader); node++)
        if (!outer || outer[node] == NONE)
            reader->names.items[tau_node(reader, node)->name].in_paths.total_ns +=
                tau_node(reader, node)->total_ns;
    for (size_t i = 0; i < reader->regions.count; i++) {
        const struct tau_name *region = &reader->names.items[reader->regions.items[i]];
        if (region->has_flat_row && region->in_paths.total_ns != region->flat.total_ns)
            return true;
    }
    return false;
}

static void correct_total(struct tau_reader *reader, uint32_t node) {
    struct tau_name *region = &reader->names.items[tau_node(reader, node)->name];
    uint64_t *total_ns = &tau_node(reader, node)->total_ns;
    const uint64_t others_ns = region->in_paths.total_ns - *total_ns;
    if (!region->has_flat_row || (region->flags & ROW_REPEATS_TIME))
        return;
    *total_ns =
        MAX(region->flat.total_ns - MIN(region->flat.total_ns, others_ns), *tau_self_ns(reader, node));
    region->in_paths.total_ns = others_ns + *total_ns;
}

/* Without whole paths, the tree can hide a recursion or show one that never happened. The flat row knows. */
static void match_flat_totals(struct tau_reader *reader) {
    if (!sum_by_name(reader, NULL) && reader->oddities[ODD_POOLED] + reader->oddities[ODD_ORPHAN] == 0)
        return;
    SCOPED_VEC index_vec outer = {0};
    const uint32_t count = tau_node_count(reader);
    derive_recursion((struct tree_shape){tau_node(reader, THREAD_ROOT), sizeof(struct profile_node), count,
                                         reader->names.count},
                     &outer);
    if (sum_by_name(reader, outer.items))
        for (uint32_t node = THREAD_ROOT + 1; node < count; node++)
            if (outer.items[node] == NONE)
                correct_total(reader, node);
}

/* Gives the most by which a node's total differs from its self time and its children's totals. */
static uint64_t largest_overlap_ns(struct tau_reader *reader) {
    reader->sums.count = 0;
    VEC_RESIZE(reader->sums, tau_node_count(reader));
    uint64_t largest = 0;
    for (uint32_t index = tau_node_count(reader); index-- > 0;) {
        const struct profile_node *node = tau_node(reader, index);
        const uint64_t parts_ns = reader->sums.items[index] + *tau_self_ns(reader, index);
        if (node->flags & ROW_REPEATS_TIME)
            continue;
        largest = MAX(largest, MAX(parts_ns, node->total_ns) - MIN(parts_ns, node->total_ns));
        if (node->parent != NONE)
            reader->sums.items[node->parent] += node->total_ns;
    }
    return largest;
}

static void describe_layout(struct tau_reader *reader) {
    enum { ROUNDING_NS = 1000 };
    const uint64_t overlap_ns = largest_overlap_ns(reader);
    uint32_t *flags = &reader->profile->process.flags;
    if (overlap_ns > 0 || reader->oddities[ODD_REPEAT] > 0)
        *flags |= PROCESS_OVERLAPS;
    if (overlap_ns > ROUNDING_NS && reader->depth == 1) {
        *flags |= PROCESS_NO_CALLERS;
        reader->oddities[ODD_FLAT]++;
    } else if (overlap_ns > ROUNDING_NS && reader->depth == 2 && reader->has_phases) {
        *flags |= PROCESS_PHASE_PARENTS;
        reader->oddities[ODD_PHASES]++;
    }
}

void tau_build_tree(struct tau_reader *reader) {
    if (find_leads(reader))
        qsort(reader->rows.items, reader->rows.count, sizeof *reader->rows.items, longest_first);
    const bool has_root_row = place_root(reader);
    place_rows(reader);
    place_orphans(reader, false);
    place_orphans(reader, true);
    match_flat_totals(reader);
    uint64_t self_ns = 0, longest_ns = 0;
    for (uint32_t node = 0; !has_root_row && node < tau_node_count(reader); node++) {
        self_ns += *tau_self_ns(reader, node);
        longest_ns = MAX(longest_ns, tau_node(reader, node)->total_ns);
    }
    if (!has_root_row)
        tau_node(reader, THREAD_ROOT)->total_ns = MAX(self_ns, longest_ns);
    describe_layout(reader);
}
