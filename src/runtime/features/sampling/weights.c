#include "runtime/features/sampling/weights.h"

#include "base/clock.h"
#include "runtime/core/thread.h"

/* The kernel's numbers for the calling thread's clocks that advance by whole ticks. */
enum { USER_AND_KERNEL_CLOCK = -4, USER_CLOCK = -3 };

/* Missed time waits for a tick in the kernel only up to this many ticks' worth. More than that has another
 * cause, such as a task clock that the host has closed. */
enum { PATIENCE_TICKS = 6 };

/* The limit is for a sample that took long only because its thread lost the processor. */
enum { REST_FACTOR = 4, LONGEST_REST_NS = 2000000 };

static int64_t usual_period_ns, patience_ns;

static THREAD_LOCAL struct account {
    bool has_ticked, has_task_clock;
    int64_t weighed_ns; /* the reading of the CPU clock that the samples so far add up to */
    int64_t
        excess_ns; /* a task clock runs on while a hypervisor has the processor, and the CPU clock does not */
    int64_t user_ns, kernel_ns;
    int64_t rest_ends_ns, kept_ns;
} account;

void weights_start(int64_t period_ns, int64_t tick_ns) {
    usual_period_ns = period_ns;
    patience_ns = PATIENCE_TICKS * tick_ns;
}

void weights_forget(void) {
    account = (struct account){0};
}

void weights_rest_after(int64_t sampling_ns) {
    account.rest_ends_ns = clock_ns(CLOCK_MONOTONIC) + MIN(REST_FACTOR * sampling_ns, LONGEST_REST_NS);
}

int64_t weigh_user_time(int64_t period_ns) {
    const int64_t returned_ns = MIN(account.excess_ns, period_ns / 2);
    account.has_task_clock = true;
    account.excess_ns -= returned_ns;
    account.weighed_ns += period_ns - returned_ns;
    const int64_t weight_ns = account.kept_ns + period_ns - returned_ns;
    const bool is_resting = clock_ns(CLOCK_MONOTONIC) < account.rest_ends_ns;
    account.kept_ns = is_resting ? weight_ns : 0;
    return is_resting ? 0 : weight_ns;
}

static bool tick_was_in_kernel(void) {
    const int64_t user_ns = clock_ns(USER_CLOCK), kernel_ns = clock_ns(USER_AND_KERNEL_CLOCK) - user_ns;
    const bool was_in_kernel = kernel_ns - account.kernel_ns > user_ns - account.user_ns;
    account.user_ns = user_ns;
    account.kernel_ns = kernel_ns;
    return was_in_kernel;
}

int64_t weigh_tick(int64_t timed_ns) {
    const int64_t now_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    if (!account.has_ticked)
        account.weighed_ns += now_ns - MIN(now_ns, timed_ns);
    const int64_t missed_ns = now_ns - account.weighed_ns;
    const bool takes_all = !account.has_task_clock || tick_was_in_kernel() || !account.has_ticked;
    const int64_t weight_ns = MAX(0, takes_all ? missed_ns : missed_ns - patience_ns);
    account.has_ticked = true;
    account.excess_ns = MAX(0, -missed_ns - usual_period_ns);
    account.weighed_ns += weight_ns;
    return weight_ns;
}
