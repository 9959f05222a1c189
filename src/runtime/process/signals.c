#include "runtime/process/signals.h"

#include "base/clock.h"
#include "runtime/core/feature.h"
#include "runtime/core/settings.h"
#include "runtime/process/proc.h"
#include "runtime/process/writer.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    /* These flags mean nothing but for SIGCHLD. By them, copies of libphase in one process know a handler
     * that saves a profile and then lets the signal end the process. */
    MARK_OF_FATAL = SA_NOCLDSTOP | SA_NOCLDWAIT,
    /* After saving for a fault that the host handles, this many times as long passes before the next. */
    FAULT_REST_FACTOR = 200,
};

enum meaning {
    HARMLESS,
    FAULT,      /* a handler mostly reports it and ends the program, but some repair it and go on */
    REQUEST,    /* someone wants the program to end */
    INCIDENTAL, /* a program that handles this one is not ending */
    SAVE_ONLY,
};

static struct watched {
    struct sigaction previous;
    int64_t resting_until_ns; /* of a fault */
    enum meaning meaning;
    bool is_spent; /* the previous handler was for one use, and has had it */
} watched_signals[NSIG];

/* One word, as any thread may read it. */
union handling {
    struct {
        uint32_t tid;
        uint16_t signal; /* 0 if no handler of the host's has been entered and not left */
        bool was_saved;
    };
    uint64_t bits;
};

static bool is_watching;
static bool saves_on_request;
static union handling handling;
static THREAD_LOCAL uint64_t usually_blocked;

static enum meaning meaning_of(int signal) {
    switch (signal) {
    case SIGSEGV:
    case SIGBUS:
    case SIGFPE:
    case SIGILL:
    case SIGABRT:
    case SIGTRAP:
    case SIGSYS:
    case SIGXFSZ:
        return FAULT;
    case SIGTERM:
    case SIGINT:
    case SIGQUIT:
    case SIGXCPU:
        return REQUEST;
    case SIGKILL:
    case SIGSTOP:
    case SIGCHLD:
    case SIGCONT:
    case SIGTSTP:
    case SIGTTIN:
    case SIGTTOU:
    case SIGURG:
    case SIGWINCH:
        return HARMLESS;
    default:
        return signal == SIGUSR1 && saves_on_request ? SAVE_ONLY : INCIDENTAL;
    }
}

/* Signal n is bit n - 1. */
static uint64_t blocked_signals(void) {
    sigset_t blocked;
    uint64_t bits;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    memcpy(&bits, &blocked, sizeof bits);
    return bits;
}

static NEVER_INLINE uint64_t blocked_signals_of(uint32_t tid) {
    char path[48];
    struct output text = output_to_string(path, sizeof path);
    put_format(&text, "/proc/self/task/%u/stat", tid);
    const uint64_t bits = proc_stat_field(output_string(&text), STAT_BLOCKED_SIGNALS, NULL);
    return bits == UNAVAILABLE ? 0 : bits;
}

/* A handler that left by siglongjmp never cleared `handling`, but it did unblock the signal. */
static uint32_t signal_in_hand(bool of_any_thread) {
    union handling seen = {.bits = LOAD(handling.bits)};
    if (seen.signal == 0)
        return 0;
    const bool is_own = seen.tid == syscall(SYS_gettid);
    if (!is_own && !(of_any_thread && seen.was_saved))
        return 0;
    if ((is_own ? blocked_signals() : blocked_signals_of(seen.tid)) >> (seen.signal - 1) & 1)
        return seen.signal;
    __atomic_compare_exchange_n(&handling.bits, &seen.bits, 0, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return 0;
}

uint32_t signals_being_handled(void) {
    return signal_in_hand(true);
}

bool signals_are_watched(void) {
    return LOAD(is_watching);
}

void signals_save_before(int signal) {
    if (signals_are_watched())
        writer_save((uint32_t)signal, false);
}

static void on_signal(int signal, siginfo_t *info, void *context);

static struct sigaction action_for(int signal) {
    struct sigaction action = {.sa_handler = SIG_DFL};
    sigaction(signal, NULL, &action);
    return action;
}

static bool is_fatal_handler(const struct sigaction *action) {
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN &&
           (action->sa_flags & (MARK_OF_FATAL | SA_SIGINFO)) == (MARK_OF_FATAL | SA_SIGINFO);
}

static bool is_hosts_handler(const struct sigaction *action) {
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN && !is_fatal_handler(action);
}

static bool host_handles(int signal) {
    const struct sigaction action = action_for(signal);
    return is_hosts_handler(action.sa_sigaction == on_signal ? &watched_signals[signal].previous : &action);
}

bool signals_host_may_be_handling(void) {
    const uint64_t blocked = blocked_signals();
    for (uint64_t rest = blocked & ~usually_blocked; rest != 0; rest &= rest - 1)
        if (host_handles(__builtin_ctzll(rest) + 1))
            return true;
    usually_blocked = blocked;
    return false;
}

static void call_previous(int signal, siginfo_t *info, void *context) {
    struct watched *watched = &watched_signals[signal];
    if ((uint32_t)watched->previous.sa_flags & SA_RESETHAND)
        STORE(watched->is_spent, true);
    if (watched->previous.sa_flags & SA_SIGINFO)
        watched->previous.sa_sigaction(signal, info, context);
    else
        watched->previous.sa_handler(signal);
}

/* A collector or a checkpointer may take thousands of faults a second. False if it is too soon. */
static bool save_before_handler(struct watched *watched, uint32_t cause) {
    const int64_t began_ns = clock_ns(CLOCK_MONOTONIC);
    if (began_ns < LOAD(watched->resting_until_ns))
        return false;
    writer_save(cause, false);
    const int64_t now_ns = clock_ns(CLOCK_MONOTONIC);
    if (watched->meaning == FAULT)
        STORE(watched->resting_until_ns, now_ns + FAULT_REST_FACTOR * (now_ns - began_ns));
    return true;
}

/* The handler may never return, so the profile is saved first. One that gives up on a fault takes itself
 * away, and returns to meet the signal again. */
static void pass_to_host(int signal, uint32_t cause, siginfo_t *info, void *context) {
    struct watched *watched = &watched_signals[signal];
    const uint64_t outer = LOAD(handling.bits);
    const int saved_errno = errno;
    const union handling own = {
        {(uint32_t)syscall(SYS_gettid), (uint16_t)cause, save_before_handler(watched, cause)}};
    const struct sigaction before = action_for(signal);
    errno = saved_errno;
    STORE(handling.bits, own.bits);
    call_previous(signal, info, context);
    STORE(handling.bits, cause == (uint32_t)signal ? 0 : outer);
    if (watched->meaning != FAULT)
        return;
    const int handlers_errno = errno;
    const struct sigaction after = action_for(signal);
    const bool has_given_up =
        after.sa_handler != before.sa_handler && after.sa_handler != watched->previous.sa_handler;
    if (has_given_up != own.was_saved)
        writer_save(has_given_up ? cause : 0, false);
    errno = handlers_errno;
}

/* A later handler that passes the signal on to this one would have passed over SIG_DFL. */
static bool is_fatal(int signal) {
    const struct sigaction current = action_for(signal);
    const enum meaning meaning = watched_signals[signal].meaning;
    return meaning == FAULT ||
           (meaning != SAVE_ONLY && (current.sa_sigaction == on_signal || is_fatal_handler(&current)));
}

static void on_signal(int signal, siginfo_t *info, void *context) {
    const int saved_errno = errno;
    const struct watched *watched = &watched_signals[signal];
    const uint32_t outer = signal_in_hand(false);
    const uint32_t cause = outer != 0 ? outer : watched->meaning == SAVE_ONLY ? 0 : (uint32_t)signal;
    if (is_hosts_handler(&watched->previous) && !LOAD(watched->is_spent)) {
        errno = saved_errno;
        pass_to_host(signal, cause, info, context);
        return;
    }
    const bool is_last = is_fatal(signal);
    if (is_last || watched->meaning != INCIDENTAL)
        writer_save(cause, is_last);
    if (is_fatal_handler(&watched->previous)) {
        call_previous(signal, info, context);
    } else if (is_last) {
        sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        raise(signal);
    }
    errno = saved_errno;
}

/* sigaction refuses the signals that glibc keeps for itself. */
static void watch(int signal, enum meaning meaning) {
    struct watched *watched = &watched_signals[signal];
    struct sigaction *previous = &watched->previous;
    if (sigaction(signal, NULL, previous) != 0 || previous->sa_handler == SIG_IGN ||
        (meaning == INCIDENTAL && is_hosts_handler(previous)))
        return;
    watched->meaning = meaning;
    struct sigaction ours = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    if (is_hosts_handler(previous)) { /* which must find the mask and the flags that it asked for */
        ours.sa_mask = previous->sa_mask;
        ours.sa_flags |= previous->sa_flags & (SA_RESTART | SA_ONSTACK | SA_NODEFER);
    } else { /* a small signal stack has no room for a second signal */
        sigfillset(&ours.sa_mask);
        ours.sa_flags |= SA_RESTART | SA_ONSTACK | (meaning == SAVE_ONLY ? 0 : MARK_OF_FATAL);
    }
    if (signal == SIGSEGV || signal == SIGBUS)
        ours.sa_flags |= SA_ONSTACK;
    sigaction(signal, &ours, NULL);
}

static void read_settings(void) {
    STORE(is_watching, setting_flag("PHASE_SIGNALS", true));
    saves_on_request = setting_flag("PHASE_SIGUSR1", false);
}

void signals_install(void) {
    static bool was_done;
    if (__atomic_exchange_n(&was_done, true, __ATOMIC_ACQ_REL))
        return;
    for (int signal = 1; signal < NSIG; signal++) {
        const enum meaning meaning = meaning_of(signal);
        if (meaning == SAVE_ONLY || (is_watching && meaning != HARMLESS))
            watch(signal, meaning);
    }
}

static void note_blocked_signals(struct thread *thread) {
    usually_blocked = blocked_signals();
}

const struct feature signals_feature = {
    .start = read_settings,
    .first_call = signals_install,
    .thread_start = note_blocked_signals,
};
