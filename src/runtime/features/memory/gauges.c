#include "runtime/features/memory/gauges.h"

#include "base/files.h"
#include "base/float_state.h"
#include "profile/tau/events.h"
#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/settings.h"
#include "runtime/core/stack.h"
#include "runtime/features/events/events.h"
#include "runtime/features/memory/headroom.h"
#include "runtime/features/memory/memory.h"
#include "runtime/process/proc.h"

typedef void gauge(struct thread *thread, uint32_t flags);

static bool gauges_first_footprint;
static struct loss unreadable = {"values of footprint, headroom or load left out: /proc could not be read"};

static void add_event(struct thread *thread, const char *name, uint32_t flags, uint64_t figure,
                      uint32_t unit) {
    if (figure == UNAVAILABLE) {
        SHARED_ADD(unreadable.count, 1);
        return;
    }
    /* The volatile copies keep the division between the two switches. */
    const float_state host = float_enter();
    const volatile uint64_t given = figure;
    const volatile double value = (double)given / unit;
    float_leave(host);
    events_add(thread, stack_top(thread), catalog_intern(text_of(name))->id, flags, value);
}

static void read_footprint(struct thread *thread, uint32_t flags) {
    enum { SIZES = 2 };
    static const char *const events[] = {EVENT_PEAK_RESIDENT, EVENT_RESIDENT, EVENT_THREADS,
                                         EVENT_VOLUNTARY_SWITCHES, EVENT_FORCED_SWITCHES};
    struct keyed_figure figures[] = {
        {"VmHWM"}, {"VmRSS"}, {"Threads"}, {"voluntary_ctxt_switches"}, {"nonvoluntary_ctxt_switches"}};
    proc_read_figures("/proc/self/status", figures, COUNT_OF(figures));
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        add_event(thread, events[i], flags, figures[i].value, i < SIZES ? KIB : 1);
}

static void read_headroom(struct thread *thread, uint32_t flags) {
    const uint64_t left = memory_headroom("");
    add_event(thread, EVENT_HEADROOM, flags, left == UNAVAILABLE ? left : left / MIB, 1);
}

/* The file begins like "0.52 ". */
static void read_load(struct thread *thread, uint32_t flags) {
    enum { HUNDREDTHS = 100 };
    char text[64];
    file_read_start("/proc/loadavg", text, sizeof text);
    struct text rest = text_of(text);
    uint64_t whole, part;
    const bool is_read = text_to_number(text_split(&rest, "."), 10, &whole) &&
                         text_to_number(text_split(&rest, " "), 10, &part);
    add_event(thread, EVENT_LOAD, flags, is_read ? whole * HUNDREDTHS + part : UNAVAILABLE, HUNDREDTHS);
}

static int take(gauge *read, uint32_t flags) {
    struct thread *thread = thread_enter();
    if (!thread)
        return 0;
    const int64_t began = clock_ticks();
    read(thread, flags);
    stack_discount(thread, began);
    return thread_leave();
}

int gauge_footprint(uint32_t flags) {
    return take(read_footprint, flags);
}

int gauge_headroom(uint32_t flags) {
    return memory_is_tracking(TRACKING_HEADROOM) ? take(read_headroom, flags) : 0;
}

int gauge_load(uint32_t flags) {
    return memory_is_tracking(TRACKING_LOAD) ? take(read_load, flags) : 0;
}

static void read_setting(void) {
    gauges_first_footprint = setting_flag("TAU_TRACK_MEMORY_FOOTPRINT", false);
}

static void gauge_at_start(struct thread *thread) {
    if (gauges_first_footprint && thread_is_first(thread))
        read_footprint(thread, 0);
}

const struct feature memory_gauges_feature = {
    .start = read_setting, .thread_start = gauge_at_start, .losses = {&unreadable}};
