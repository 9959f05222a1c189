#include "analysis/memory/variable_list.h"

#include <stdlib.h>

enum verdict { UNASKED, PICKED, PASSED_OVER };

struct lister {
    struct variable_list *list;
    const struct heap *heap;
    enum block_figure figure;
    const struct outline *outline;
    const struct view_options *options;
    VEC(struct variable_row) rows; /* by variable */
    VEC(uint8_t) variable_verdicts;
    VEC(uint8_t) node_verdicts;
};

bool is_growth_notable(const struct heap_variable *variable) {
    enum { LEAST_BYTES = 16 * KIB };
    uint64_t bytes = 0;
    for (size_t figure = BLOCKS_LOST; figure < BLOCK_FIGURES; figure++)
        bytes += variable->of[figure].bytes;
    return variable->grows && bytes >= LEAST_BYTES;
}

bool shows_growth(const struct heap *heap, enum block_figure figure, const struct heap_variable *variable) {
    return heap->coverage == COVERS_WHOLE_HEAP && figure >= BLOCKS_HELD && is_growth_notable(variable) &&
           variable->of[figure].bytes > variable->of[BLOCKS_LOST].bytes;
}

static bool variable_matches(const struct view_options *options, const struct variable *variable) {
    return name_matches(options, variable->name) || name_matches(options, variable_label(variable).text) ||
           name_matches(options, variable_place(variable).text) ||
           (variable->file && name_matches(options, basename(variable->file))) ||
           (variable->routine && name_matches(options, variable->routine));
}

static bool is_picked(struct lister *lister, uint32_t variable, uint32_t node) {
    if (!lister->options->match)
        return true;
    uint8_t *by_variable = &lister->variable_verdicts.items[variable],
            *by_node = &lister->node_verdicts.items[node];
    if (*by_variable == UNASKED)
        *by_variable = variable_matches(lister->options, &lister->heap->variables.items[variable].is)
                           ? PICKED
                           : PASSED_OVER;
    if (*by_node == UNASKED)
        *by_node =
            node != RUN_ROOT && name_matches(lister->options, path_label(&lister->outline->run, node).text)
                ? PICKED
                : PASSED_OVER;
    return *by_variable == PICKED || *by_node == PICKED;
}

static uint64_t amount_of(enum block_figure figure, struct block_total total) {
    return figure == BLOCKS_ALL ? total.blocks : total.bytes;
}

static void gather(struct lister *lister) {
    struct variable_list *list = lister->list;
    SCOPED_MAP struct map path_index = {0};
    for (size_t i = 0; i < lister->heap->blocks->origins.count; i++) {
        const struct heap_part part = heap_part_at(lister->heap, i, lister->figure);
        const uint32_t node = lister->outline->node_of.items[part.node];
        if ((part.total.blocks == 0 && part.total.bytes == 0) || !is_picked(lister, part.variable, node))
            continue;
        const uint32_t path = map_number(&path_index, map_key(part.variable, node), list->paths.count);
        struct variable_row *row = &lister->rows.items[part.variable];
        if (path == list->paths.count) {
            VEC_PUSH(list->paths, {part.variable, node});
            row->path_count++;
        }
        row->variable = &lister->heap->variables.items[part.variable];
        block_total_add(&list->paths.items[path].total, part.total);
        block_total_add(&row->total, part.total);
        block_total_add(&list->total, part.total);
    }
}

/* A library's blocks are the user's business if the user's call makes much of them, as when handles are never
 * closed. */
static bool stands_out(const struct lister *lister, const struct variable_row *row) {
    enum {
        BULK_BLOCKS = 100,
        BULK_BYTES = 64 * KIB,
        MANY_ALLOCATIONS = 1000,
        LARGE_BYTES = MIB,
        A_GOOD_PART = 10
    };
    const struct heap_variable *variable = row->variable;
    const struct block_total total = row->total, whole = lister->heap->of[lister->figure];
    const uint64_t ranks = MAX(variable->ranks, 1);
    if (!variable->is.routine || variable->is_of_mpi_setup)
        return false;
    switch (lister->figure) {
    case BLOCKS_ALL:
        return total.blocks >= MANY_ALLOCATIONS * ranks && total.blocks >= whole.blocks / A_GOOD_PART;
    case BLOCKS_AT_PEAK:
        return total.bytes >= LARGE_BYTES && total.bytes >= whole.bytes / A_GOOD_PART;
    case BLOCKS_LOST:
        return total.blocks >= BULK_BLOCKS * ranks || total.bytes >= BULK_BYTES * ranks ||
               is_growth_notable(variable);
    default:
        return is_growth_notable(variable);
    }
}

static void fold(struct folded_rows *folded, const struct variable_row *row) {
    folded->count++;
    block_total_add(&folded->total, row->total);
}

static void name_libraries(const struct lister *lister, const index_vec *folded) {
    enum { MOST_NAMED = 3, LONGEST = 24 };
    SCOPED_MAP struct map index = {0};
    SCOPED_VEC candidate_vec libraries = {0};
    for (size_t i = 0; i < folded->count; i++) {
        const struct variable_row *row = &lister->rows.items[folded->items[i]];
        const uint32_t at = map_number(&index, (uintptr_t)row->variable->is.library, libraries.count);
        if (at == libraries.count)
            VEC_PUSH(libraries, {folded->items[i], at});
        libraries.items[at].weight += (double)amount_of(lister->figure, row->total);
    }
    const size_t named = choose_rows(&libraries, &USUAL_VIEW_OPTIONS, MOST_NAMED);
    struct output text = output_to_string(lister->list->library_names, sizeof lister->list->library_names);
    for (size_t i = 0; i < named; i++) {
        const struct text name =
            text_start(text_of(lister->rows.items[libraries.items[i].item].variable->is.library), LONGEST);
        put_format(&text, "%s%.*s", i > 0 ? ", " : "", (int)name.length, name.start);
    }
    put_string(&text, named < libraries.count ? ", ..." : "");
    output_string(&text);
}

static struct candidate candidate_for(const struct lister *lister, uint32_t variable, struct arena *names) {
    const struct variable_row *row = &lister->rows.items[variable];
    const enum sort_key sort = lister->options->sort;
    const struct block_total whole = lister->heap->of[lister->figure];
    const double amount = (double)amount_of(lister->figure, row->total),
                 all = (double)amount_of(lister->figure, whole);
    const bool leads = lister->heap->coverage == COVERS_ANNOUNCED
                           ? lister->figure >= BLOCKS_HELD && row->variable->grows
                           : shows_growth(lister->heap, lister->figure, row->variable);
    const char *name = row->variable->is.name;
    return (struct candidate){variable, variable,
                              sort == SORT_NAME ? name_new(names, name, strlen(name), variable) : NULL,
                              sort == SORT_CALLS                        ? (double)row->total.blocks
                              : sort == SORT_TOTAL || sort == SORT_SELF ? (double)row->total.bytes
                                                                        : amount + (leads ? all : 0),
                              percent_of(amount, all)};
}

static void choose(struct lister *lister, size_t usual_count) {
    struct variable_list *list = lister->list;
    const bool folds = !lister->options->match && !wants_every_row(lister->options);
    SCOPED_VEC candidate_vec candidates = {0};
    SCOPED_VEC index_vec folded = {0};
    struct arena names = {0};
    for (uint32_t i = 0; i < lister->rows.count; i++) {
        const struct variable_row *row = &lister->rows.items[i];
        if (!row->variable)
            continue;
        if (folds && is_librarys(row->variable) && !stands_out(lister, row)) {
            fold(&list->libraries, row);
            VEC_PUSH(folded, i);
        } else if (folds && lister->figure == BLOCKS_ALL && row->total.blocks <= row->variable->ranks) {
            fold(&list->others, row);
        } else {
            VEC_PUSH(candidates, candidate_for(lister, i, &names));
        }
    }
    name_libraries(lister, &folded);
    const size_t shown = choose_rows(&candidates, lister->options, usual_count);
    for (size_t i = 0; i < candidates.count; i++) {
        if (i < shown)
            VEC_PUSH(list->rows, lister->rows.items[candidates.items[i].item]);
        else
            fold(&list->others, &lister->rows.items[candidates.items[i].item]);
    }
    arena_free(&names);
}

static int by_row_and_size(const void *a, const void *b, void *figure) {
    const struct path_row *ours = a, *theirs = b;
    const uint64_t our_amount = amount_of(*(const enum block_figure *)figure, ours->total),
                   their_amount = amount_of(*(const enum block_figure *)figure, theirs->total);
    return ours->row != theirs->row     ? ORDER(ours->row, theirs->row)
           : our_amount != their_amount ? ORDER(their_amount, our_amount)
                                        : ORDER(ours->node, theirs->node);
}

/* Until here, a path's `row` is its variable. */
static void hand_out_paths(struct lister *lister) {
    struct variable_list *list = lister->list;
    SCOPED_VEC index_vec row_of = {0}; /* plus 1 */
    VEC_RESIZE(row_of, lister->rows.count);
    for (uint32_t i = 0; i < list->rows.count; i++)
        row_of.items[list->rows.items[i].variable - lister->heap->variables.items] = i + 1;
    size_t kept = 0;
    for (size_t i = 0; i < list->paths.count; i++) {
        const struct path_row path = list->paths.items[i];
        if (row_of.items[path.row] == 0)
            continue;
        list->paths.items[kept++] = (struct path_row){row_of.items[path.row] - 1, path.node, path.total};
        list->has_paths |= users_region_around(&lister->outline->run, path.node) != RUN_ROOT;
    }
    list->paths.count = kept;
    if (kept > 1)
        qsort_r(list->paths.items, kept, sizeof *list->paths.items, by_row_and_size, &lister->figure);
    for (size_t i = 0, first = 0; i < list->rows.count; first += list->rows.items[i++].path_count)
        list->rows.items[i].paths = list->paths.items + first;
}

void variable_list_build(struct variable_list *list, const struct heap *heap, enum block_figure figure,
                         const struct outline *outline, const struct view_options *options,
                         size_t usual_count) {
    struct lister lister = {list, heap, figure, outline, options};
    VEC_RESIZE(lister.rows, heap->variables.count);
    if (options->match) {
        VEC_RESIZE(lister.variable_verdicts, heap->variables.count);
        VEC_RESIZE(lister.node_verdicts, outline->run.nodes.count);
    }
    gather(&lister);
    choose(&lister, usual_count);
    hand_out_paths(&lister);
    VEC_FREE(lister.rows);
    VEC_FREE(lister.variable_verdicts);
    VEC_FREE(lister.node_verdicts);
}

void variable_list_free(struct variable_list *list) {
    VEC_FREE(list->rows);
    VEC_FREE(list->paths);
}
