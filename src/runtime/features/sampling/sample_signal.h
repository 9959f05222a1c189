/* The signal that samples come by.
 *
 * Any signal that a program can block can also reach its sigwait or signalfd, or stay pending until after an
 * exec. So this is the one that glibc reserves for telling threads of a setuid: sigfillset leaves it out, and
 * sigprocmask and sigaction do not accept it. glibc's own uses are passed on to its handler. With another C
 * library, or under ThreadSanitizer, which must know of every handler, it is SIGRTMAX-3. */
#pragma once

#include <signal.h>
#include <stdbool.h>

typedef void sample_handler(int signal, siginfo_t *info, void *context);

/* Once, before the others. The handler starts with all signals blocked. */
void sample_signal_install(sample_handler *handler);
int sample_signal_number(void);
bool sample_signal_is_reserved(void);
/* False if another handler has taken its place. */
bool sample_signal_goes_to(sample_handler *handler);
/* Calls the handler that was there before, if any. */
void sample_signal_pass_on(int signal, siginfo_t *info, void *context);

/* True if the interrupted code has blocked SIGRTMAX-3, as all code does that blocks every signal. It counts
 * on not being interrupted, and may hold a signal lock, so it must not be sampled. */
bool sample_signal_is_unwelcome(const void *context);
/* Undoes that for the calling thread, which may have inherited its mask. */
void sample_signal_welcome(void);
