/* The tables of variables, of which the views on memory are made. Each prints nothing if the run has nothing
 * for it. */
#pragma once

#include "report/views/memory/report.h"

enum table_detail {
    TABLE_BRIEF,
    TABLE_EXACT, /* with sizes to the byte, and a row for each path */
};

/* A sentence on the peak, and what was live then. */
void print_variables_at_peak(const struct memory_report *report, size_t usual_count,
                             enum table_detail detail);
/* What was lost, held or still allocated: a sentence and a table for each. */
void print_variables_at_end(const struct memory_report *report, size_t usual_count, enum table_detail detail);
/* The sentences alone. */
void print_totals_at_end(const struct memory_report *report);
/* Lines by their number of allocations. */
void print_allocating_lines(const struct memory_report *report, size_t usual_count);
/* What the figures leave out. */
void print_coverage(const struct memory_report *report);
/* For a run that has no tracked blocks: how to get some. */
void print_nothing_tracked(const struct run *run);
