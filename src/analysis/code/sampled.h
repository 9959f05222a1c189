/* A run's samples, summed by line, routine or library. Prints nothing. Times are CPU time, summed over ranks
 * and threads. */
#pragma once

#include "analysis/code/source_text.h"
#include "profile/run/places.h"

/* The activity of a sample in libphase's own code. */
#define MEASURING_WORDS "being measured by libphase"

/* A count of n is uncertain by about its square root: from here on, by less than a third. */
enum { ENOUGH_SAMPLES = 10 };

/* By line, time in a library stands at the last line of the user's that was on the stack, with a row for each
 * activity. Code without lines has one row for each routine even so, and code without symbols one for its
 * module. */
enum sampled_by { BY_LINE, BY_ROUTINE, BY_LIBRARY };

/* Texts last until sampled_free, and equal ones are equal pointers. */
struct sampled_row {
    const char *routine; /* NULL if unknown, and by library */
    const char *label;   /* the same, with its module only where that is needed */
    const char *module;  /* the path of the program or library; NULL if unknown */
    const char *file;    /* a full path; NULL unless the row is a line */
    uint32_t line;
    const char *activity; /* like "in pow" or "copying an array section"; NULL for the user's own code */
    bool is_in_library;
    bool needs_no_library; /* beside its name, as with "pow" or "copying data" */
    uint64_t count;
    uint128 cpu_ns;
};

typedef VEC(struct sampled_row) sampled_rows;

/* The same routine, or code of the same file that has no name. */
static inline uint64_t frame_identity(const struct sampled_row *frame) {
    return hash_pair((uintptr_t)frame->routine, frame->needs_no_library ? 0 : (uintptr_t)frame->module);
}

struct sampled {
    const struct run *run;
    uint64_t count; /* 0 if the run has no samples */
    uint128 cpu_ns;
    uint128 unsampled_ns; /* CPU time of the sampled processes that no sample stands for */
    uint64_t threads;
    VEC(const char *) hints; /* what is missing and how to get it; sampled_source may add some */
    bool has_marks;          /* a row with too few samples was shown */

    struct places places;
    VEC(struct charged_sample {
        struct sampled_row line;
        struct sampled_row routine;
    }) charged;            /* beside the run's samples */
    index_vec by_node;     /* indexes of samples, in order of node */
    index_vec node_starts; /* where each node begins in by_node, and where the last ends */
    struct map owner_of_label;
    struct map is_program;   /* by module */
    struct map is_runtime;   /* the same: see activities.h */
    bool has_lines;          /* the program has */
    struct map activities;   /* for frames.c */
    struct map source_index; /* by a row's `file` */
    VEC(struct source_text *) sources;
    struct arena storage;
};

/* Runs addr2line. Costs nothing for a run without samples. */
void sampled_load(struct sampled *sampled, const struct run *run);
void sampled_free(struct sampled *sampled);

/* The row of one item of run->code.samples. */
struct sampled_row sampled_row_of(const struct sampled *sampled, const struct run_sample *sample,
                                  enum sampled_by by);

/* These replace `rows`, and put the most time first. A node's samples are those that fell while it was
 * innermost, so they explain its exclusive time. */
void sampled_rank(const struct sampled *sampled, enum sampled_by by, sampled_rows *rows);
void sampled_rank_nodes(const struct sampled *sampled, enum sampled_by by, const uint32_t *nodes,
                        size_t node_count, sampled_rows *rows);

/* The text of a row's file, which must not be NULL; read once. One that has moved or is newer than the
 * program adds a hint. */
const struct source_text *sampled_source(struct sampled *sampled, const struct sampled_row *row);

/* As for the routines of places. */
const char *sampled_label_of_routine(struct sampled *sampled, const char *routine);

/* "solver::relax", "exp in libm.so.6", "libblas.so.3" or "unknown". */
struct place_label sampled_name(const struct sampled_row *row);
/* The same for people: "relax". */
struct place_label sampled_label(const struct sampled_row *row);
/* For a line: "eos.f90:14", or "eos.f90:14 in pow". Without one, its program or library. */
struct place_label sampled_position(const struct sampled_row *row);

/* How long the threads of some nodes were in them with no child open, and yet not on a processor. `nodes` is
 * NULL for all. 0 if that is within the error of sampling, or if the samples are TAU's own, which are also
 * taken off CPU. */
double sampled_off_cpu_ns(const struct sampled *sampled, const uint32_t *nodes, size_t node_count);
