/* Advice on routine timers that are mostly overhead. */
#pragma once

#include "profile/run/run.h"

/* Names them and prints the select file that leaves them out. Prints nothing if there are none. */
void print_tiny_routines(const struct run *run);
/* One sentence that points to the flat view. */
void print_tiny_routines_briefly(const struct run *run);
