/* How much CPU time each sample of the calling thread stands for, so that they add up to its CPU clock.
 *
 * A task clock's sample stands for its period. What those samples miss is time in the kernel. It goes to the
 * next tick that finds the thread in the kernel, whose signal arrives at the code that made the system call
 * or the page fault. On a thread with no task clock, each tick stands for the time since the last. */
#pragma once

#include <stdint.h>

#define SINCE_THREAD_START INT64_MAX

void weights_start(int64_t period_ns, int64_t tick_ns);
/* In the child of a fork. */
void weights_forget(void);

/* Taking a sample can last longer than a period, as in a deep recursion, and the program would then never run
 * again. So a rest follows each, in which weigh_user_time gives 0 and keeps the time for the next sample. */
void weights_rest_after(int64_t sampling_ns);
int64_t weigh_user_time(int64_t period_ns);
/* May give 0. `timed_ns` is how long the timer has run, and matters only at a thread's first tick. */
int64_t weigh_tick(int64_t timed_ns);
