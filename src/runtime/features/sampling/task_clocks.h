/* The kernel's software task clock, through perf_event_open. It signals a thread after each period of its CPU
 * time, whatever the tick. A period that ends in the kernel gives no signal, so no sleep is cut short. */
#pragma once

#include "runtime/process/perf_event.h"

#include <signal.h>

struct sampling_periods {
    int64_t early_ns; /* of a task clock, for about the first thousand samples of its thread */
    int64_t usual_ns;
};

/* The signal must be one that no file of the host's sends. */
void task_clocks_start(int signal, struct sampling_periods periods);
/* NULL if the system refuses. One thread at a time may open and close. */
struct perf_event *task_clock_open(uint32_t tid);
void task_clock_close(struct perf_event *clock);
/* In the child of a fork: closes its copies, which leaves the parent's clocks running. */
void task_clocks_forget(void);

/* These two are for the handler. */
bool task_clock_sent(const siginfo_t *info);
/* Keeps the clock going, and gives the length of the period that has just ended. */
int64_t task_clock_continue(const siginfo_t *info);
