/* A run's tracked blocks by variable: the one model under the views memory, leaks and heap, the findings, the
 * page and the JSON export. A run that has the whole heap has its announced blocks in that already. */
#pragma once

#include "analysis/paths.h"
#include "analysis/variables/variables.h"

enum coverage {
    COVERS_NOTHING,
    COVERS_ANNOUNCED, /* the blocks that TAU_ALLOC, phase_alloc or the memory directive told of */
    COVERS_WHOLE_HEAP,
};

/* One variable at one line, whatever paths, threads, ranks or copies of the code allocated it. */
struct heap_variable {
    struct variable is; /* an announced block's name may be empty */
    struct block_total of[BLOCK_FIGURES];
    uint64_t most_bytes; /* the highest levels of its sites on each rank, summed; 0 for announced blocks */
    uint32_t ranks;      /* on how many it was allocated, and on how many it left blocks */
    uint32_t ranks_with_live;
    uint32_t only_rank; /* the one with nearly all that is live at the end, or NONE */
    /* Its live bytes rose step by step. Of announced blocks all that is known is that several are left. */
    bool grows;
    bool is_of_mpi_setup; /* MPI_Init and MPI_Finalize */
};

struct heap {
    const struct run *run;
    enum coverage coverage;
    const struct run_blocks *blocks;
    VEC(struct heap_variable) variables;
    index_vec variable_of; /* by site */
    struct block_total of[BLOCK_FIGURES];
    struct places places;
    VEC(const char *) hints; /* why variables have no line */
};

/* It must not outlive the run. */
void heap_build(struct heap *heap, const struct run *run);
void heap_free(struct heap *heap);

/* The variable and figures of one of blocks->origins. The main program's own variables are never lost, unless
 * they gave their blocks away. */
struct heap_part {
    uint32_t variable;
    uint32_t node;
    struct block_total total;
};

struct heap_part heap_part_at(const struct heap *heap, size_t origin, enum block_figure figure);

/* Of the highest rank; UNAVAILABLE if it is unknown. */
static inline uint64_t heap_peak_bytes(const struct heap *heap) {
    return across_ranks_range(&heap->blocks->peak).most;
}

/* The node itself, unless it is an MPI call or an OpenMP construct. RUN_ROOT if there is none. */
uint32_t users_region_around(const struct run *run, uint32_t node);

struct routine_total {
    const char *routine; /* NULL if no block's is known */
    size_t variables;
    uint64_t bytes;
};

/* The routine whose variables take the most at the peak. */
struct routine_total heap_largest_routine(const struct heap *heap);

static inline bool is_librarys(const struct heap_variable *variable) {
    return variable->is.kind == VARIABLE_IN_LIBRARY;
}

/* For programs: "allocated", "automatic" and so on. */
const char *variable_kind_word(enum variable_kind kind);
/* What follows the name, like "automatic"; empty if the name says it all. */
const char *variable_remark(const struct variable *variable);
/* The name with that remark: "work (automatic)". */
struct long_label variable_label(const struct variable *variable);
/* "solver.f90:12", or without a line the file alone; empty if that is unknown too. */
struct place_label variable_place(const struct variable *variable);
