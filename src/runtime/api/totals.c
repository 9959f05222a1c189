#include "runtime/api/totals.h"

#include "base/clock.h"
#include "base/float_state.h"
#include "runtime/core/entry.h"
#include "runtime/core/totals.h"

static NEVER_INLINE void set_time(double *time, uint64_t ns, uint64_t unit_ns) {
    *time = (double)ns / (double)unit_ns;
}

static phase_totals add_up(struct thread *thread, uint32_t region, uint64_t unit_ns) {
    const struct region_totals read = totals_read(thread, region);
    phase_totals totals = {.calls = read.calls, .child_calls = read.child_calls};
    const struct clock_rate rate = clock_calibrate();
    const float_state host = float_enter();
    set_time(&totals.seconds, clock_to_ns(rate, read.ticks), unit_ns);
    set_time(&totals.self_seconds, clock_to_ns(rate, read.self_ticks), unit_ns);
    float_leave(host);
    return totals;
}

phase_totals totals_by_name(struct text name, const void *site) {
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return (phase_totals){0};
    const phase_totals totals = add_up(thread, catalog_intern(name)->id, NS_PER_SECOND);
    thread_leave();
    return totals;
}

phase_totals totals_in_microseconds(const uint32_t *handle, const void *site) {
    struct thread *thread = thread_enter();
    if (!thread)
        return (phase_totals){0};
    const phase_totals totals = add_up(thread, handle_id(thread, handle, HANDLE_REGION, site), 1000);
    thread_leave();
    return totals;
}
