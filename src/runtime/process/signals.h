/* Saves the profile when a signal is about to end the process, and then lets the signal take its course. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Installs the handlers, the first time it is called after the library has started. Not at load time:
 * gfortran's start-up code would replace them, and Python and Open MPI would not install their own. */
void signals_install(void);
/* False with PHASE_SIGNALS=0. */
bool signals_are_watched(void);
/* The signal whose handler in the host is running now, or 0. */
uint32_t signals_being_handled(void);
/* True if the calling thread seems to be in a handler of the host's: the signal of one is blocked, and was
 * not when this was last false, or at the thread's first call. */
bool signals_host_may_be_handling(void);
/* For endings that bypass the handlers. */
void signals_save_before(int signal);
