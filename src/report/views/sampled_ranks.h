/* The ranks view's tables of samples by rank and by thread. */
#pragma once

#include "analysis/code/workers.h"
#include "report/view.h"

/* Prints nothing unless there are several. */
void print_sampled_workers(const struct sampled_workers *workers, const struct sampled *sampled,
                           const struct view_options *options);
