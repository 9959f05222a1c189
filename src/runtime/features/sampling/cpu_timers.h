/* A timer on the CPU clock of each thread of the process, which signals that thread. Such a timer runs only
 * while its thread does, so it cuts no sleep short; a fork does not inherit it, and an exec deletes it.
 * It fires only at the kernel's tick, so for a shorter period a task clock (task_clocks.h) runs beside it. */
#pragma once

#include "runtime/features/sampling/task_clocks.h"

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* Gives timers to the threads that exist. */
void cpu_timers_start(int signal, struct sampling_periods periods, bool may_use_task_clocks);
/* Gives timers to new threads, and takes those of ended ones. True if there was a new one. */
bool cpu_timers_update(void);
void cpu_timers_stop(void);
/* In the child of a fork. */
void cpu_timers_forget(void);

enum { FOREIGN_SIGNAL = -1 };

/* For the handler: the CPU time that a signal stands for, which may be 0, or else FOREIGN_SIGNAL. */
int64_t cpu_timers_weigh(const siginfo_t *info);

/* The threads that got a signal, and those that the system refused a timer. */
uint32_t cpu_timers_signalled(void);
uint32_t cpu_timers_refused(void);
