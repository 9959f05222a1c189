/* What a run says, in a few sentences: the most costly first, and none on weak evidence. The terminal, the
 * page and the JSON export all show these. */
#pragma once

#include "analysis/code/sampled.h"
#include "analysis/memory/heap.h"

enum { MOST_FINDINGS = 5 };

struct finding {
    const char *kind;
    char text[800];           /* a sentence less its full stop; users' text in it is raw */
    const char *view;         /* of 'phase report' that shows more, or NULL */
    const char *command;      /* that does so, if no view does */
    double value;             /* the figure behind it */
    const char *unit;         /* "ns", "bytes" or "count" */
    double cost;              /* as a part of the run, from 0 to 1; sets the order */
    uint32_t node;            /* one of the run's that it is about, or NONE */
    struct place_label place; /* like "solver.f90:12"; empty if the region's name is all there is */
};

struct findings {
    struct finding at[MOST_FINDINGS];
    size_t count;
};

/* True for a run with no regions and no samples, as under 'phase run --heap' alone. */
static inline bool has_only_heap(const struct heap *heap, const struct sampled *sampled) {
    return heap->coverage == COVERS_WHOLE_HEAP && heap->run->nodes.count == 1 && sampled->count == 0;
}

/* `sampled` and `heap` must be of the same run. */
void findings_make(struct findings *findings, const struct run *run, const struct sampled *sampled,
                   const struct heap *heap);
/* Only those on MPI calls and OpenMP constructs. */
void findings_make_parallel(struct findings *findings, const struct run *run);

struct finding_line {
    char text[sizeof((struct finding *)0)->text + 64];
};

/* Like "--view ranks" or "phase check". */
struct place_label finding_pointer(const struct finding *finding);
/* The whole sentence, with that pointer. */
struct finding_line finding_line(const struct finding *finding);
