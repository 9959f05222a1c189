/* The tables of sampled time that several views share. For a run that was not sampled they print nothing. */
#pragma once

#include "analysis/code/sampled.h"
#include "report/view.h"

/* For a view that shows only samples. Gives whether it said so. */
bool tell_if_not_sampled(const struct run *run);

/* For the flat view: time by routine and by library. */
void print_sampled_routines(const struct run *run, const struct view_options *options);

/* For the tree: the hottest routines and lines. */
void print_sampled_briefly(struct sampled *sampled, const struct view_options *options);
/* Names the routines behind the exclusive time of some nodes, as in ": solver::relax 62%, exp in libm.so.6
 * 30%", as far as they fit. Ends no line. */
void print_sampled_behind(const struct sampled *sampled, const uint32_t *nodes, size_t node_count,
                          size_t columns);

/* The parts of those. Shares are of all sampled time. */
void print_sampling_summary(const struct sampled *sampled);
/* Drops the rows whose file and line, routine and library all fail --match. */
void keep_matching_rows(sampled_rows *rows, const struct view_options *options);
/* Shows `usual_count` of the ranked rows, unless --min-percent decides. */
void print_sampled_table(struct sampled *sampled, enum sampled_by by, sampled_rows *rows,
                         const struct view_options *options, size_t usual_count);
/* What the marks mean, and the hints. Comes last, since tables add hints. */
void print_sampled_legend(const struct sampled *sampled);
/* "12.3%", with a mark if it rests on few samples. Takes SHARE_COLUMNS. */
enum { SHARE_COLUMNS = 7 };
void print_sampled_share(struct sampled *sampled, const struct sampled_row *row);
/* Tabs become blanks. */
void print_source_line(struct text line, size_t columns);
