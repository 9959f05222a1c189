#include "runtime/features/sampling/task_clocks.h"

#include "base/clock.h"
#include "runtime/core/thread.h"

#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>

enum {
    MAX_CLOCKS = 4096,
    /* A clock may send two batches of signals, and one more for each that was handled. So a thread that
     * cannot be reached does not fill the queue of signals, which the kernel would answer with a deadly
     * SIGIO. */
    BATCH = 8,
    EARLY_SIGNALS = 1000,
    REMOVE_ON_EXEC_BIT = 36,
};

static int clock_signal;
static struct sampling_periods mean;

/* It never moves, so the child of a fork can read it whatever another thread was doing. An identity of 0
 * marks a free place. */
static struct perf_event clocks[MAX_CLOCKS];
static uint32_t places_used;

static THREAD_LOCAL struct batch {
    uint64_t signals;
    int64_t period_ns; /* 0 for the first */
} batch;

void task_clocks_start(int signal, struct sampling_periods periods) {
    clock_signal = signal;
    mean = periods;
}

/* Closing on exec is not enough: a child may still have a copy of the descriptor, and the signal would kill
 * the new program. Linux before 5.13 refuses this flag, and its headers have no name for it. */
static void set_remove_on_exec(struct perf_event_attr *attributes) {
    char *place = (char *)attributes + offsetof(struct perf_event_attr, read_format) + sizeof(uint64_t);
    uint64_t flags;
    memcpy(&flags, place, sizeof flags);
    flags |= UINT64_C(1) << (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? REMOVE_ON_EXEC_BIT
                                                                       : 63 - REMOVE_ON_EXEC_BIT);
    memcpy(place, &flags, sizeof flags);
}

static bool start_signalling(const struct perf_event *clock, uint32_t tid) {
    const struct f_owner_ex owner = {F_OWNER_TID, (pid_t)tid};
    return perf_event_is_still_ours(clock) && fcntl(clock->descriptor, F_SETOWN_EX, &owner) == 0 &&
           fcntl(clock->descriptor, F_SETSIG, clock_signal) == 0 &&
           fcntl(clock->descriptor, F_SETFL, O_ASYNC) == 0 &&
           ioctl(clock->descriptor, PERF_EVENT_IOC_REFRESH, 2 * BATCH) == 0;
}

struct perf_event *task_clock_open(uint32_t tid) {
    uint32_t place = 0;
    while (place < places_used && clocks[place].identity != 0)
        place++;
    struct perf_event_attr attributes = {.type = PERF_TYPE_SOFTWARE,
                                         .config = PERF_COUNT_SW_TASK_CLOCK,
                                         .sample_period = (uint64_t)mean.early_ns,
                                         .disabled = 1};
    set_remove_on_exec(&attributes);
    struct perf_event opened;
    if (place == MAX_CLOCKS || perf_event_open_for(&opened, attributes, tid) != NULL)
        return NULL;
    places_used = MAX(places_used, place + 1);
    clocks[place] = opened;
    if (start_signalling(&opened, tid))
        return &clocks[place];
    task_clock_close(&clocks[place]);
    return NULL;
}

void task_clock_close(struct perf_event *clock) {
    perf_event_close(clock);
    clock->identity = 0;
}

void task_clocks_forget(void) {
    for (; places_used > 0; places_used--)
        if (clocks[places_used - 1].identity != 0)
            task_clock_close(&clocks[places_used - 1]);
    batch = (struct batch){0};
}

/* POLL_HUP marks the last signal that the clock was allowed. */
bool task_clock_sent(const siginfo_t *info) {
    return info->si_code == POLL_IN || info->si_code == POLL_HUP;
}

/* Each batch has a period of its own, within a quarter of the mean, so that samples do not keep step with a
 * loop of the program. The descriptor's signal shows that the host has not reused its number. */
int64_t task_clock_continue(const siginfo_t *info) {
    const int64_t ended_ns = batch.period_ns != 0 ? batch.period_ns : mean.early_ns;
    if (++batch.signals % BATCH != 0 || fcntl(info->si_fd, F_GETSIG) != clock_signal)
        return ended_ns;
    const int64_t mean_period_ns = batch.signals < EARLY_SIGNALS ? mean.early_ns : mean.usual_ns;
    const uint64_t random = hash_mix((uint64_t)clock_ns(CLOCK_MONOTONIC)) >> 32;
    const int64_t offset_ns = (int64_t)(random % (uint64_t)(mean_period_ns / 2)) - mean_period_ns / 4;
    const uint64_t period_ns = (uint64_t)(mean_period_ns + offset_ns);
    if (ioctl(info->si_fd, PERF_EVENT_IOC_PERIOD, &period_ns) == 0)
        batch.period_ns = (int64_t)period_ns;
    ioctl(info->si_fd, PERF_EVENT_IOC_REFRESH, BATCH);
    return ended_ns;
}
