#include "analysis/flat.h"

static void add_node(struct flat *flat, uint32_t index, const struct run *run, uint32_t at) {
    struct flat_row *row = &flat->rows.items[index];
    const struct run_node *node = &run->nodes.items[at];
    const enum nesting nesting = flat_nesting(flat, at);
    row->flags |= node->flags;
    row->calls += node->calls;
    row->recursive_calls += nesting == NESTED ? node->calls : 0;
    row->shortest_ns = MIN(row->shortest_ns, node->shortest_ns);
    row->longest_ns = MAX(row->longest_ns, node->longest_ns);
    amounts_add(&row->time, &node->time, nesting);
    columns_add(&flat->columns, index, &run->columns, at, nesting);
    flat->thread_ns += node->time.self;
}

/* Workers add self time to a region that they enter below itself, or below a cut in the depth. */
static void cover_self(struct amounts *amounts) {
    amounts->total = MAX(amounts->total, amounts->self);
}

void flat_build(struct flat *flat, const struct run *run) {
    derive_recursion(TREE_SHAPE(*run), &flat->outer);
    VEC_RESIZE(flat->row_of, run->names.count);
    memset(flat->row_of.items, 0xff, run->names.count * sizeof *flat->row_of.items);
    for (uint32_t i = 0; i < run->nodes.count; i++) {
        const struct run_node *node = &run->nodes.items[i];
        if (i != RUN_ROOT && !node_ran(node))
            continue;
        uint32_t *row = &flat->row_of.items[node->name];
        if (*row == NONE) {
            *row = (uint32_t)flat->rows.count;
            VEC_PUSH(flat->rows, {node->name, i, .shortest_ns = UNAVAILABLE});
        }
        add_node(flat, *row, run, i);
    }
    for (size_t i = 0; i < flat->rows.count; i++) {
        cover_self(&flat->rows.items[i].time);
        for (uint32_t metric = 0; metric < flat->columns.count; metric++)
            cover_self(columns_cell(&flat->columns, metric, i));
    }
}

void flat_free(struct flat *flat) {
    VEC_FREE(flat->rows);
    VEC_FREE(flat->row_of);
    VEC_FREE(flat->outer);
    columns_free(&flat->columns);
}

void flat_list(const struct flat *flat, const struct outline *outline, const struct view_options *options,
               enum sort_key usual, candidate_vec *rows) {
    const enum sort_key time_key =
        options->sort == SORT_SELF || options->sort == SORT_TOTAL ? options->sort : usual;
    for (uint32_t i = 0; i < flat->rows.count; i++) {
        const struct flat_row *row = &flat->rows.items[i];
        const double ns = (double)(time_key == SORT_SELF ? row->time.self : row->time.total);
        if (outline_node_matches(outline, row->node, options))
            VEC_PUSH(*rows, {i, outline->nodes.items[row->node].source, run_labels(&outline->run)[row->name],
                             options->sort == SORT_CALLS ? (double)row->calls : ns,
                             percent_of(ns, (double)flat->thread_ns)});
    }
}
