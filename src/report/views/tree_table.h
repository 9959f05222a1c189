/* The nested regions of a run, folded to fit on a screen or two. */
#pragma once

#include "analysis/choice.h"
#include "analysis/code/sampled.h"

void print_tree_table(const struct run *run, const struct sampled *sampled,
                      const struct view_options *options, size_t usual_rows);
