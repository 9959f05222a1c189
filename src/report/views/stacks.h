/* The call tree of the samples. */
#pragma once

#include "analysis/code/sampled.h"
#include "report/view.h"

/* For a run that has samples. */
void print_stacks_table(struct sampled *sampled, const struct view_options *options, size_t usual_rows);
