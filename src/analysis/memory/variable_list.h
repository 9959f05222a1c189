/* The variables that have one of the figures, in the order to show them, with the rest folded. */
#pragma once

#include "analysis/memory/heap.h"
#include "analysis/outline.h"

struct path_row {
    uint32_t row;
    uint32_t node; /* of the outline */
    struct block_total total;
};

struct variable_row {
    const struct heap_variable *variable;
    struct block_total total;
    const struct path_row *paths; /* by which it came to be, the largest first; one at least */
    uint32_t path_count;
};

struct folded_rows {
    size_t count;
    struct block_total total;
};

struct variable_list {
    VEC(struct variable_row) rows;
    struct block_total total;     /* of all that --match picks, folded or not */
    struct folded_rows others;    /* too small for a row */
    struct folded_rows libraries; /* their own blocks */
    bool has_paths;               /* some row was allocated inside a region of the user's */
    char library_names[100];      /* like "MPI, Fortran I/O, ...", the largest first */
    VEC(struct path_row) paths;
};

/* Fills a zeroed list. BLOCKS_ALL goes by the number of blocks, and the others by bytes; of what is left at
 * the end, what grows comes first. Of BLOCKS_ALL, what each rank allocates once is folded. --match picks by
 * variable, routine, file or path, and it unfolds those and the libraries, as --min-percent 0 does. The
 * outline must be of the heap's run. */
void variable_list_build(struct variable_list *list, const struct heap *heap, enum block_figure figure,
                         const struct outline *outline, const struct view_options *options,
                         size_t usual_count);
void variable_list_free(struct variable_list *list);

/* The total less what libraries keep for themselves. */
static inline struct block_total variable_list_own(const struct variable_list *list) {
    return (struct block_total){list->total.blocks - list->libraries.total.blocks,
                                list->total.bytes - list->libraries.total.bytes};
}

/* True if it grows, and enough to be worth a word. */
bool is_growth_notable(const struct heap_variable *variable);
/* True if it is the blocks of that figure that grow. The latest block of a pointer that leaks is still held.
 */
bool shows_growth(const struct heap *heap, enum block_figure figure, const struct heap_variable *variable);
