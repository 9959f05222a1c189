/* Saves the profile when a signal is about to end the process, and then lets the signal take its course. */
#ifndef RUNTIME_SIGNALS_H
#define RUNTIME_SIGNALS_H

#include <stdint.h>

/* Installs the handlers, the first time it is called after the library has started. Not at load time:
 * gfortran's start-up code would replace them, and Python and Open MPI would not install their own. */
void signals_install(void);
/* The signal whose handler in the host is running now, or 0. */
uint32_t signals_being_handled(void);
/* For endings that bypass the handlers. */
void signals_save_before(int signal);

#endif
