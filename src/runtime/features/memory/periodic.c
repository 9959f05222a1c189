#include "runtime/features/memory/periodic.h"

#include "base/lock.h"
#include "base/message.h"
#include "profile/tau/events.h"
#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/settings.h"
#include "runtime/core/snapshot.h"
#include "runtime/core/stack.h"
#include "runtime/core/steady.h"
#include "runtime/features/memory/budget.h"
#include "runtime/features/memory/headroom.h"
#include "runtime/features/memory/sizes.h"
#include "runtime/process/background.h"

enum { USUAL_SECONDS = 10 };

static void sample_all(void);

static struct background_job job = {"sample memory periodically", (int64_t)USUAL_SECONDS *NS_PER_SECOND,
                                    sample_all};
static bool is_wanted[TRACKING_KINDS];
static bool interval_is_fixed;
static struct thread *watched;
static STEADY(struct sizes) headroom;
static uint32_t headroom_name;
static struct loss skipped = {
    "periodic memory samples not taken: sampling backed off to stay within its share "
    "of the run time (PHASE_MEMORY_PERCENT)"};

static const struct node *watched_node(const struct thread *thread) {
    const struct node *node = stack_top(thread);
    (void)shelf_count(&thread->tree.nodes); /* acquires the node, which its thread may just have added */
    return node;
}

static void sample(enum tracking kind) {
    const struct thread *thread = ACQUIRE(watched);
    if (!memory_is_tracking(kind))
        return;
    if (kind == TRACKING_MEMORY) {
        memory_sample(&(struct sample_source){thread, watched_node(thread), NULL, NONE, SAMPLE_PERIODIC});
        return;
    }
    const uint64_t left = memory_headroom("");
    shared_lock();
    const struct sizes sizes =
        sizes_with_figure(&STEADY_VALUE(headroom), left == UNAVAILABLE ? left : left / MIB);
    STEADY_WRITE(headroom, sizes);
    shared_unlock();
}

/* The host waits in malloc while the heap is being walked, so even this thread's time is the host's. */
static void sample_all(void) {
    const int64_t began = clock_ticks();
    if (budget_spent() + budget_sample_cost() > budget_allowed(began)) {
        ADD(skipped.count, 1);
        return;
    }
    for (uint32_t kind = 0; kind < TRACKING_KINDS; kind++)
        if (ACQUIRE(is_wanted[kind]))
            sample(kind);
    budget_charge_sample(clock_ticks() - began);
}

/* The first sample comes before the thread starts, so that its cost is known by then. */
static void begin(struct thread *thread, enum tracking kind) {
    struct thread *nobody = NULL;
    const bool is_first =
        __atomic_compare_exchange_n(&watched, &nobody, thread, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    const int64_t began = clock_ticks();
    sample(kind);
    budget_charge_sample(clock_ticks() - began);
    if (is_first)
        background_start(&job);
    stack_discount(thread, began);
}

int periodic_start(enum tracking kind) {
    struct thread *thread = thread_enter();
    if (!thread)
        return 0;
    if (kind == TRACKING_HEADROOM)
        STORE(headroom_name, catalog_intern(text_of(EVENT_HEADROOM))->id);
    if (!__atomic_exchange_n(&is_wanted[kind], true, __ATOMIC_RELEASE))
        begin(thread, kind);
    return thread_leave();
}

int periodic_set_interval(int32_t seconds) {
    static bool has_complained;
    if (!thread_enter())
        return 0;
    if (seconds > 0 && !interval_is_fixed)
        STORE(job.period_ns, (int64_t)seconds * NS_PER_SECOND);
    if (seconds <= 0 && !__atomic_exchange_n(&has_complained, true, __ATOMIC_RELAXED))
        message("TAU_SET_INTERRUPT_INTERVAL needs an INTEGER of at least 1 second, not %d; ignored", seconds);
    return thread_leave();
}

static void read_interval(void) {
    const int64_t period_ns = setting_duration("PHASE_MEMORY_SECONDS");
    interval_is_fixed = is_wanted[TRACKING_MEMORY] = period_ns > 0;
    if (interval_is_fixed)
        job.period_ns = period_ns;
}

/* For the setting, and for the child of a fork. */
static void watch_first_thread(struct thread *thread) {
    for (uint32_t kind = 0; thread_is_first(thread) && kind < TRACKING_KINDS; kind++)
        if (LOAD(is_wanted[kind]))
            begin(thread, kind);
}

static void forget_samples(void) {
    watched = NULL;
    STEADY_CLEAR(headroom);
}

static bool add_headroom(struct snapshot *snapshot) {
    struct profile *profile = snapshot->profile;
    struct sizes sizes;
    STEADY_READ(headroom, sizes);
    const struct profile_thread *thread =
        sizes.count > 0 ? snapshot_thread(snapshot, ACQUIRE(watched)) : NULL;
    if (thread && snapshot_has_name(snapshot, LOAD(headroom_name)) &&
        !VEC_PUSH(profile->events, {thread->root, LOAD(headroom_name), 0, sizes_statistics(&sizes, 1)}))
        return false;
    return true;
}

const struct feature memory_periodic_feature = {
    .start = read_interval,
    .after_fork = forget_samples,
    .thread_start = watch_first_thread,
    .snapshot = add_headroom,
    .losses = {&skipped},
};
