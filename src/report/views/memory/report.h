/* The parts of the views on memory, which the default view also borrows. Each prints nothing if the
 * run has nothing for it. */
#pragma once

#include "analysis/memory/lists.h"
#include "report/text/heap_words.h"
#include "report/text/marks.h"

struct memory_report {
    const struct run *run;
    const struct heap *heap;
    const struct view_options *options;
    struct places places;
    struct outline outline;
    struct legend legend;
};

void memory_report_open(struct memory_report *report, const struct heap *heap,
                        const struct view_options *options);
void memory_report_close(struct memory_report *report);

/* "+1.50 MiB"; empty for no change, or if either figure is unavailable. */
struct label size_change(uint64_t before, uint64_t after);
/* A source's label, and after a user's label its open phases. `marks` holds the latter until table_add. */
struct row_name source_name(struct memory_report *report, const struct run *tree,
                            const struct memory_source *source, struct marks *marks);

struct named_across {
    const char *name;
    const struct across_ranks *figure;
};

/* Minimum, mean, maximum and the largest rank, in a run of several. */
void print_across_ranks(const struct run *run, const struct named_across *rows, size_t count);

void print_memory_peaks(struct memory_report *report);
void print_memory_plots(const struct run *run);
void print_heap_plot(const struct run *run);
void print_memory_samples(struct memory_report *report);
/* Those of TAU_TRACK_HEAP are left out unless `has_entries_and_exits`. Gives whether it printed any. */
bool print_memory_points(struct memory_report *report, size_t usual_count, bool has_entries_and_exits);
/* With a count of 0, only the remarks on regions that keep growing. */
void print_memory_growth(struct memory_report *report, size_t usual_count);
void print_phase_peaks(struct memory_report *report, size_t usual_count);
