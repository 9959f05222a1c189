#include "runtime/process/lifecycle.h"

#include "base/lock.h"
#include "base/message.h"
#include "base/pages.h"
#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/settings.h"
#include "runtime/core/stack.h"
#include "runtime/process/signals.h"
#include "runtime/process/store.h"
#include "runtime/process/writer.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static THREAD_LOCAL struct {
    uint32_t depth; /* a signal handler may fork in the middle of a fork */
    bool took_lock;
    bool was_inside;
} forking;
static bool is_strict;
static bool has_finished;
static bool finished_early;

/* The host's fork and signal handlers may run while the lock is held, so their calls are ignored. */
static void before_fork(void) {
    const bool was_inside = thread_set_inside(true);
    if (forking.depth++ > 0)
        return;
    forking.was_inside = was_inside;
    forking.took_lock = !shared_lock_is_mine(); /* a signal handler may fork while its thread has the lock */
    if (forking.took_lock)
        shared_lock();
}

static void after_fork_in_parent(void) {
    if (forking.depth > 1) {
        forking.depth--;
        return;
    }
    if (forking.took_lock)
        shared_unlock();
    const bool was_inside = forking.was_inside;
    STORE(forking.depth, 0);
    thread_set_inside(was_inside);
}

static void after_fork_in_child(void) {
    signal_locks_release();
    NOTIFY_FEATURES(after_fork, ());
    for (const struct feature *const *feature = features; *feature; feature++)
        for (size_t i = 0; i < MAX_LOSSES && (*feature)->losses[i]; i++)
            (*feature)->losses[i]->count = 0;
    after_fork_in_parent();
}

/* Runs after every other exit handler and destructor, so the host's buffers are written out by then. */
static void fail_at_exit(int status, void *context) {
    if (status != 0)
        return;
    fflush(NULL);
    _exit(EXIT_FAILURE);
}

static void write_last_profile(const struct snapshot *snapshot, const void *context) {
    const struct profile *profile = snapshot->profile;
    store_profile(profile);
    NOTIFY_FEATURES(last_written, (profile));
    if (pages_failures() > 0)
        message("out of memory: the profile is less detailed than usual; its report says how");
    if (is_strict && profile->violations.count > 0) {
        message("PHASE_STRICT is set, so the run fails");
        on_exit(fail_at_exit, NULL);
    }
}

static void finish(enum ending ending) {
    gate_set(GATE_OFF);
    if (!__atomic_exchange_n(&has_finished, true, __ATOMIC_ACQ_REL)) {
        snapshot_end_run();
        NOTIFY_FEATURES(finish, ());
    }
    /* Nothing starts any more, so the snapshot can have the memory of the lookup tables. */
    catalog_drop_index();
    tree_drop_index(&this_thread->tree);
    /* A second thread that comes here waits for the first, so its exit cannot cut the writing short. */
    const uint32_t signal = signals_being_handled();
    writer_run(signal ? ENDING_SIGNAL : ending, signal, true, write_last_profile, NULL);
}

/* A destructor rather than atexit, so that regions in the host's own exit handlers still count. */
__attribute__((destructor(101))) static void finish_at_exit(void) {
    if (threads_count() > 0)
        finish(ENDING_EXIT);
}

void lifecycle_on_violation(void) {
    if (!is_strict || LOAD(has_finished))
        return;
    finish(ENDING_STRICT);
    exit(EXIT_FAILURE);
}

int lifecycle_touch(void) {
    return thread_enter() ? thread_leave() : 0;
}

int lifecycle_save(void) {
    struct thread *thread = thread_enter();
    if (!thread)
        return 0;
    const int64_t before = clock_ticks();
    writer_save(signals_being_handled(), false);
    ADD(thread->overhead_ticks, clock_ticks() - before);
    return thread_leave();
}

bool lifecycle_finished_early(void) {
    return LOAD(finished_early);
}

int lifecycle_finish(void) {
    struct thread *thread = thread_enter();
    if (!thread)
        return 0;
    for (int64_t now = clock_ticks(); thread->folding.anchor || thread_open(thread)->depth > 0;)
        now = stack_pop(thread, now);
    STORE(finished_early, true);
    finish(ENDING_EXIT);
    return thread_leave();
}

static void start(void) {
    is_strict = setting_flag("PHASE_STRICT", false);
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

const struct feature lifecycle_feature = {.start = start};
