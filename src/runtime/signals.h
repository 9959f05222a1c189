/* Saves the profile when a signal is about to end the process, and then lets the signal take its course. */
#ifndef RUNTIME_SIGNALS_H
#define RUNTIME_SIGNALS_H

#include <stdint.h>

/* The signal whose handler in the host is running now, or 0. */
uint32_t signals_being_handled(void);
/* For endings that bypass the handlers. */
void signals_save_before(int signal);

#endif
