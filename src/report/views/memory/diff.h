/* Prints how the heap changed between two sets of runs. */
#pragma once

#include "analysis/memory/peak_changes.h"

/* Prints nothing if no run has a tracked heap. */
void print_peak_changes(const struct peak_changes *changes, const struct view_options *options);

/* True unless --match picks no region and no variable. */
bool has_peaks_to_judge(const struct peak_changes *changes, const struct view_options *options);
/* Names the peaks that rose by more than `limit_percent`, beyond noise, and gives their number. Those of the
 * whole heap and of each region count; with --match, those of the regions and variables that it picks. */
size_t print_peak_regressions(const struct peak_changes *changes, const struct view_options *options,
                              double limit_percent);
