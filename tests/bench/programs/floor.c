/* The least that a start or a stop in a shared library could do. */
#include "base/clock.h"

void read_clock_(void);
void do_nothing_(void);

THREAD_LOCAL int64_t clock_sum;

__attribute__((aligned(64))) void read_clock_(void) {
    clock_sum += clock_cycles();
}

__attribute__((aligned(64))) void do_nothing_(void) {}
