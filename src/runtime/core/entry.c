#include "runtime/core/entry.h"

#include "base/elf/pin.h"
#include "base/message.h"
#include "runtime/core/feature.h"
#include "runtime/core/openmp.h"
#include "runtime/core/settings.h"
#include "runtime/core/snapshot.h"
#include "runtime/core/stack.h"

#include <errno.h>
#include <pthread.h>

static THREAD_LOCAL bool is_inside;
static THREAD_LOCAL int host_errno;
static THREAD_LOCAL bool found_no_memory;
static THREAD_LOCAL const struct thread *before_fork;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static bool is_fork_child;
static pthread_key_t end_key;
static bool has_end_key;
static struct loss reentered_calls = {"calls ignored because they came from a signal handler that had "
                                      "interrupted libphase, or in the middle of a fork"};
static struct loss unrecorded_threads = {"threads not recorded because memory had run out"};

static void end_thread(void *state) {
    struct thread *thread = state;
    if (thread != this_thread) /* it belongs to the parent of a fork */
        return;
    is_inside = true;
    NOTIFY_FEATURES(thread_end, (thread));
    stack_abandon(thread);
    this_thread = &idle_thread;
    thread_vacate(thread);
    is_inside = false;
}

/* Handlers, destructors and threads will point into this file. Not at the first call: a worker would wait
 * there for the dlopen whose constructors wait for it. */
__attribute__((constructor(101))) static void stay_loaded(void) {
    const int saved_errno = errno;
    pin_file_at((uintptr_t)stay_loaded);
    errno = saved_errno;
}

/* A link defines this to switch the library off, as $(TAU_DISABLE) of the stub Makefile does. */
extern EXPORTED __attribute__((weak)) const char phase_is_linked_off;

static void start_process(void) {
    settings_load();
    if (&phase_is_linked_off || !setting_flag("PHASE_ENABLE", true)) {
        gate_set(GATE_OFF);
        return;
    }
    if (!catalog_start()) {
        message("out of memory: nothing will be measured");
        gate_set(GATE_OFF);
        return;
    }
    constants_find();
    clock_start(setting_flag("PHASE_CYCLE_COUNTER", true));
    if (!clock_counts_cycles)
        gate_set(GATE_SLOW_CLOCK);
    has_end_key = pthread_key_create(&end_key, end_thread) == 0;
    NOTIFY_FEATURES(start, ());
}

static void start_library(void) {
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (is_fork_child)
        NOTIFY_FEATURES(start_child, ());
    else
        start_process();
    gate_clear(GATE_UNSTARTED);
    pthread_setcancelstate(cancel_state, NULL);
}

/* The child may stop what its parent started untimed, and goes on with the same iteration. */
static void inherit_regions(struct thread *thread, const struct thread *parent) {
    for (size_t i = 0; i < parent->regions.capacity; i++) {
        const struct map_slot *slot = &parent->regions.slots[i];
        if (slot->value != 0)
            map_put(&thread->regions, slot->key, slot->value);
    }
}

static struct thread *start_thread(void) {
    if (this_thread != &idle_thread)
        return this_thread;
    pthread_once(&once, start_library);
    if (found_no_memory || (LOAD(runtime_gate) & GATE_OFF))
        return NULL;
    struct thread *thread = thread_take_seat(openmp_post_of_caller());
    if (!thread) { /* for good, or its later stops would have no starts */
        found_no_memory = true;
        if (SHARED_ADD(unrecorded_threads.count, 1) == 0)
            message("out of memory: a thread will not be measured");
        return NULL;
    }
    if (has_end_key)
        pthread_setspecific(end_key, thread);
    this_thread = thread;
    NOTIFY_FEATURES(thread_start, (thread));
    if (before_fork) {
        stack_inherit(thread, before_fork);
        inherit_regions(thread, before_fork);
    }
    before_fork = NULL;
    return thread;
}

void thread_start_at_load(void) {
    is_inside = true;
    host_errno = errno;
    start_thread();
    thread_leave();
}

static NEVER_INLINE struct thread *enter_first_time(void) {
    struct thread *thread = start_thread();
    if (!(LOAD(runtime_gate) & GATE_OFF))
        NOTIFY_FEATURES(first_call, ());
    gate_clear(GATE_UNCALLED);
    return thread;
}

struct thread *thread_enter(void) {
    const uint32_t gate = LOAD(runtime_gate);
    if (UNLIKELY(gate & GATE_OFF))
        return NULL;
    if (UNLIKELY(is_inside)) {
        SHARED_ADD(reentered_calls.count, 1);
        return NULL;
    }
    is_inside = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    host_errno = errno;
    struct thread *thread =
        LIKELY(this_thread != &idle_thread && !(gate & GATE_UNCALLED)) ? this_thread : enter_first_time();
    if (UNLIKELY(!thread))
        thread_leave();
    return thread;
}

struct thread *thread_enter_with(struct text text, const void *site) {
    struct thread *thread = thread_enter();
    if (LIKELY(!thread || text.length <= MAX_NAME_LENGTH))
        return thread;
    report_bad_call(thread, VIOLATION_BAD_LENGTH, site);
    thread_leave();
    return NULL;
}

int thread_leave(void) {
    errno = host_errno;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    is_inside = false;
    return 0;
}

bool thread_is_inside(void) {
    return is_inside;
}

bool thread_set_inside(bool inside) {
    const bool before = is_inside;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    is_inside = inside;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return before;
}

void report_bad_call(struct thread *thread, enum violation_kind kind, const void *site) {
    struct detected_violation violation = {.kind = kind, .name = NONE, .other = NONE, .stop_site = site};
    NOTIFY_FEATURES(violation, (thread, &violation));
}

uint32_t handle_id(struct thread *thread, const uint32_t *handle, enum handle_kind kind, const void *site) {
    if (handle && handle_is_filled(handle, kind)) {
        const uint32_t id = LOAD(handle[0]) >> HANDLE_ID_SHIFT;
        if (id < shelf_count(&catalog_entries) &&
            (kind != HANDLE_REGION || (region_flags(id) & REGION_DEFINED)))
            return id;
    }
    const bool is_zero = !handle || (LOAD(handle[0]) == 0 && LOAD(handle[1]) == 0);
    report_bad_call(thread, is_zero ? VIOLATION_ZERO_HANDLE : VIOLATION_GARBAGE_HANDLE, site);
    return NONE;
}

/* The child starts again if it ever makes a call. */
static void forget_parent(void) {
    if (this_thread != &idle_thread)
        before_fork = this_thread;
    this_thread = &idle_thread;
    is_fork_child = true;
    once = (pthread_once_t)PTHREAD_ONCE_INIT;
    gate_set(GATE_UNSTARTED);
}

static bool note_losses(struct snapshot *snapshot) {
    return profile_add_note(snapshot->profile,
                            "calls whose new name found no room (PHASE_MAX_NAMES, or memory) and is shown as "
                            "<other names>",
                            catalog_refusals());
}

const struct feature entry_feature = {
    .after_fork = forget_parent, .snapshot = note_losses, .losses = {&reentered_calls, &unrecorded_threads}};
