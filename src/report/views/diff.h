/* Prints what changed between two sets of runs. */
#pragma once

#include "analysis/code/changes.h"

void print_diff(const struct comparison *comparison, const struct sampled_changes *samples,
                const struct view_options *options);

/* Names the regions that became slower by more than `limit_percent`, beyond noise, and gives their number.
 * Only those that --match picks and that reach --min-percent count; with neither option, those that take 1%.
 */
size_t print_regressions(const struct comparison *comparison, const struct view_options *options,
                         double limit_percent);
