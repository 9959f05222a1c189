/* For the files that hold the kinds of finding. A kind is one function that looks at the evidence and offers
 * what it has found, and a line in findings.c. */
#pragma once

#include "analysis/imbalance.h"
#include "base/clock.h"
#include "report/findings/findings.h"
#include "report/text/units.h"

enum { NOTICEABLE_NS = NS_PER_SECOND / 50 };

/* What grows without end comes to matter, however small it is in a trial run. */
#define COST_OF_GROWTH 0.1
#define COST_OF_A_PEAK 0.08

struct evidence {
    const struct run *run;
    const struct sampled *sampled;
    const struct heap *heap;
    struct outline outline;
    double run_ns; /* of one rank */
    /* What the kinds for waiting and imbalance have found, so that later ones do not say it again. */
    double waiting_ns;
    uint32_t waited_for;   /* the outline's node in which the rank that others wait for is slow, or NONE */
    struct map told_names; /* of regions that one rank runs alone, or where the others wait */
    struct sampled_row told_line; /* as the hottest */
    bool has_told_growth;         /* of a variable, which says more than the samples can */
    struct findings *findings;
};

/* Keeps the finding if it is among the most costly. The format gives its text. */
void offer(struct evidence *evidence, struct finding finding, const char *format, ...) PRINTF_LIKE(3, 4);

/* "'Solve'" for the user's own name, and "sweep (relax.f90:8)" for a routine. The node is the outline's. */
struct place_label mention(const struct outline *outline, uint32_t node);
/* The same for one of the run's names. */
struct place_label mention_name(const struct run *run, uint32_t name);
/* "78%" */
struct label share_of_run(const struct evidence *evidence, double ns);
/* A finding about an outline's node, whose figure and cost are that time. */
struct finding about_time(const struct evidence *evidence, const char *kind, const char *view, uint32_t node,
                          double ns);
/* The same for memory, whose cost is its part of the peak. The node is the run's. */
struct finding about_bytes(const struct run *run, const char *kind, const char *view, double bytes,
                           uint32_t node);

void find_parallel_losses(struct evidence *evidence);
void find_rank_imbalance(struct evidence *evidence);
void find_thread_imbalance(struct evidence *evidence);
void find_uneven_steps(struct evidence *evidence);
void find_time(struct evidence *evidence);
/* For find_time. False if there are too few samples to tell. */
bool find_sampled_time(struct evidence *evidence);
void find_library_time(struct evidence *evidence);
void find_off_cpu_time(struct evidence *evidence);
void find_unaccounted(struct evidence *evidence);
void find_overhead(struct evidence *evidence);
void find_nesting_mistake(struct evidence *evidence);
void find_memory_growth(struct evidence *evidence);
void find_memory_peak(struct evidence *evidence);
void find_heap_peak(struct evidence *evidence);
void find_lost_blocks(struct evidence *evidence);
void find_growing_variable(struct evidence *evidence);
void find_blocks_left(struct evidence *evidence);
void find_hot_allocation(struct evidence *evidence);
