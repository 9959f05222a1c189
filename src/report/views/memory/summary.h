/* The part of the default report that is about memory. */
#pragma once

#include "analysis/choice.h"
#include "analysis/memory/heap.h"

/* Prints nothing if the run has no memory records. It says more if it `is_alone` on the screen. */
void print_memory_summary(const struct heap *heap, const struct view_options *options, bool is_alone);
