/* The part of the events view that the default view borrows. */
#pragma once

#include "report/view.h"

/* The most frequent events, without their contexts. Prints nothing if there are none. */
void print_events_briefly(const struct run *run, const struct view_options *options);
/* How many lines that takes at most. */
size_t count_lines_of_events(const struct run *run);
