/* The part of `phase diff` that compares samples. */
#pragma once

#include "analysis/code/changes.h"
#include "report/text/marks.h"

/* Names the routine, or the line's call to a library, that explains a change of the whole run. False if none
 * does. */
bool print_sampled_cause(const struct sampled_changes *samples, double whole_change_ns);
/* Prints nothing if neither side was sampled. Shares are of `run_ns`. */
void print_sampled_changes(const struct sampled_changes *samples, const struct view_options *options,
                           double run_ns, struct legend *legend);
