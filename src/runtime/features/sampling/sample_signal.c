#include "runtime/features/sampling/sample_signal.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

/* Not SIGPROF, which belongs to gprof and other profilers that may be in the program. */
#define PUBLIC_SIGNAL (SIGRTMAX - 3)

enum { RESERVED_SIGNAL = 33, FLAGS = SA_SIGINFO | SA_RESTART | SA_ONSTACK };

#if defined(__GLIBC__) && (defined(__x86_64__) || defined(__aarch64__) || defined(__powerpc64__))
enum { KNOWS_KERNEL_ACTION = true };
#else
enum { KNOWS_KERNEL_ACTION = false };
#endif

/* What rt_sigaction takes on those processors. */
struct kernel_action {
    sample_handler *handler;
    uint64_t flags;
    void (*restorer)(void);
    uint64_t mask;
};

extern void thread_sanitizer_start(void) __asm__("__tsan_init") __attribute__((weak, visibility("default")));

static bool is_reserved;
static struct sigaction previous;

static bool is_function(const struct sigaction *action) {
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static struct kernel_action reserved_action(void) {
    struct kernel_action action = {0};
    syscall(SYS_rt_sigaction, RESERVED_SIGNAL, NULL, &action, sizeof action.mask);
    return action;
}

static void *do_nothing(void *unused) {
    return unused;
}

/* Since version 2.34 glibc installs its handler when the first thread is made, which would replace ours. */
static void make_first_thread(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_t thread;
    if (pthread_create(&thread, NULL, do_nothing, NULL) == 0)
        pthread_join(thread, NULL);
    pthread_setcancelstate(cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* glibc's action has the code that returns from a handler, so ours is a copy of it. */
static bool install_reserved(sample_handler *handler) {
    if (!(reserved_action().flags & SA_SIGINFO))
        make_first_thread();
    struct kernel_action action = reserved_action();
    previous = (struct sigaction){.sa_sigaction = action.handler, .sa_flags = SA_SIGINFO};
    if (!is_function(&previous))
        return false;
    action.handler = handler;
    action.flags |= FLAGS;
    action.mask = UINT64_MAX;
    return syscall(SYS_rt_sigaction, RESERVED_SIGNAL, &action, NULL, sizeof action.mask) == 0;
}

void sample_signal_install(sample_handler *handler) {
    is_reserved = KNOWS_KERNEL_ACTION && !thread_sanitizer_start && install_reserved(handler);
    if (is_reserved)
        return;
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = FLAGS};
    sigfillset(&action.sa_mask);
    sigaction(PUBLIC_SIGNAL, &action, &previous);
}

int sample_signal_number(void) {
    return is_reserved ? RESERVED_SIGNAL : PUBLIC_SIGNAL;
}

bool sample_signal_is_reserved(void) {
    return is_reserved;
}

bool sample_signal_goes_to(sample_handler *handler) {
    if (is_reserved)
        return reserved_action().handler == handler;
    struct sigaction current;
    return sigaction(PUBLIC_SIGNAL, NULL, &current) != 0 || current.sa_sigaction == handler;
}

void sample_signal_pass_on(int signal, siginfo_t *info, void *context) {
    if (!is_function(&previous))
        return;
    if (previous.sa_flags & SA_SIGINFO)
        previous.sa_sigaction(signal, info, context);
    else
        previous.sa_handler(signal);
}

bool sample_signal_is_unwelcome(const void *context) {
    return is_reserved && sigismember(&((const ucontext_t *)context)->uc_sigmask, PUBLIC_SIGNAL) == 1;
}

void sample_signal_welcome(void) {
    sigset_t ours;
    sigemptyset(&ours);
    sigaddset(&ours, PUBLIC_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &ours, NULL);
}
