/* The system calls are made directly: before version 2.34, glibc keeps them in librt and calls malloc. */
#include "runtime/features/sampling/cpu_timers.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/map.h"
#include "base/text.h"
#include "base/vec.h"
#include "runtime/core/thread.h"
#include "runtime/features/sampling/weights.h"
#include "runtime/process/proc.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PATIENCE_MS = 1000, NO_TIMER = -1 };

struct timer {
    uint32_t tid;
    int id;
    bool is_listed;
    struct perf_event *task_clock; /* or NULL */
};

static struct timers {
    struct signal_lock lock;
    int signal;
    int64_t period_ns;
    bool is_running;
    bool has_task_clocks;
    VEC(struct timer) all;
    struct map by_tid; /* index + 1 */
    uint32_t signalled;
    uint32_t refused;
} timers;

/* A signal carries the address of one of these. */
static char of_old_thread, of_new_thread;
static THREAD_LOCAL bool was_signalled;

static struct timespec timespec_of(int64_t ns) {
    return (struct timespec){ns / NS_PER_SECOND, ns % NS_PER_SECOND};
}

/* A new thread may not live long, so it gets its first signal at the first tick that finds it running. */
static int create_timer(uint32_t tid, bool is_new) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = timers.signal,
                             .sigev_value.sival_ptr = is_new ? &of_new_thread : &of_old_thread};
    event._sigev_un._tid = (pid_t)tid;
    int id;
    if (syscall(SYS_timer_create, cpu_clock_of(tid), &event, &id) != 0) {
        SHARED_ADD(timers.refused, errno != EINVAL); /* EINVAL: it has just ended */
        return NO_TIMER;
    }
    const struct itimerspec times = {timespec_of(timers.period_ns),
                                     timespec_of(is_new ? 1 : timers.period_ns)};
    syscall(SYS_timer_settime, id, 0, &times, NULL);
    return id;
}

static void delete_timer(const struct timer *timer) {
    if (timer->id != NO_TIMER)
        syscall(SYS_timer_delete, timer->id);
    if (timer->task_clock)
        task_clock_close(timer->task_clock);
}

/* New threads are found by the library's own thread, which is not sampled. */
static void start_timer(struct timer *timer, bool is_new) {
    if (is_new && timer->tid == (uint32_t)syscall(SYS_gettid))
        return;
    timer->id = create_timer(timer->tid, is_new);
    if (timer->id != NO_TIMER && timers.has_task_clocks)
        timer->task_clock = task_clock_open(timer->tid);
}

static void note_thread(uint32_t tid, void *is_new) {
    const uint64_t known = map_get(&timers.by_tid, tid);
    if (known)
        timers.all.items[known - 1].is_listed = true;
    else if (VEC_PUSH(timers.all, {tid, NO_TIMER, true, NULL}) &&
             map_put(&timers.by_tid, tid, timers.all.count))
        start_timer(&VEC_LAST(timers.all), *(const bool *)is_new);
}

static void list_threads(bool are_new) {
    proc_each_thread(note_thread, &are_new);
}

/* A listing can miss a thread while others end, so each absence is checked. */
static void drop_ended_threads(void) {
    size_t kept = 0;
    for (size_t i = 0; i < timers.all.count; i++) {
        const struct timer timer = timers.all.items[i];
        if (timer.is_listed || syscall(SYS_tgkill, getpid(), timer.tid, 0) == 0)
            timers.all.items[kept++] = (struct timer){timer.tid, timer.id, false, timer.task_clock};
        else
            delete_timer(&timer);
    }
    if (kept == timers.all.count)
        return;
    timers.all.count = kept;
    map_free(&timers.by_tid);
    for (size_t i = 0; i < kept; i++)
        map_put(&timers.by_tid, timers.all.items[i].tid, i + 1);
}

static int64_t kernel_tick_ns(void) {
    struct timespec tick = {0};
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    return tick.tv_nsec;
}

void cpu_timers_start(int signal, struct sampling_periods periods, bool may_use_task_clocks) {
    const int64_t tick_ns = kernel_tick_ns();
    timers.has_task_clocks = may_use_task_clocks && periods.early_ns <= tick_ns;
    task_clocks_start(signal, periods);
    weights_start(periods.usual_ns, tick_ns);
    timers.signal = signal;
    timers.period_ns = periods.usual_ns;
    timers.is_running = true;
    note_thread((uint32_t)syscall(SYS_gettid), &(bool){false});
    list_threads(false);
}

bool cpu_timers_update(void) {
    struct signal_hold hold;
    if (!signal_lock(&timers.lock, &hold, PATIENCE_MS))
        return false;
    const size_t before = timers.all.count;
    if (timers.is_running)
        list_threads(true);
    const bool has_new = timers.all.count > before;
    drop_ended_threads();
    signal_unlock(&timers.lock, &hold);
    return has_new;
}

void cpu_timers_stop(void) {
    struct signal_hold hold;
    if (!signal_lock(&timers.lock, &hold, PATIENCE_MS))
        return;
    timers.is_running = false;
    while (timers.all.count > 0)
        delete_timer(&timers.all.items[--timers.all.count]);
    signal_unlock(&timers.lock, &hold);
}

void cpu_timers_forget(void) {
    timers = (struct timers){0};
    was_signalled = false;
    task_clocks_forget();
    weights_forget();
}

static void count_thread(void) {
    if (!was_signalled)
        SHARED_ADD(timers.signalled, 1);
    was_signalled = true;
}

/* The kernel looks at CPU timers once a tick, and counts the periods that passed meanwhile as overruns. */
int64_t cpu_timers_weigh(const siginfo_t *info) {
    if (timers.has_task_clocks && task_clock_sent(info)) {
        count_thread();
        return weigh_user_time(task_clock_continue(info));
    }
    const void *origin = info->si_value.sival_ptr;
    if (info->si_code != SI_TIMER || (origin != &of_old_thread && origin != &of_new_thread))
        return FOREIGN_SIGNAL;
    count_thread();
    return weigh_tick(origin == &of_new_thread ? SINCE_THREAD_START
                                               : ((int64_t)info->si_overrun + 1) * timers.period_ns);
}

uint32_t cpu_timers_signalled(void) {
    return LOAD(timers.signalled);
}

uint32_t cpu_timers_refused(void) {
    return LOAD(timers.refused);
}
