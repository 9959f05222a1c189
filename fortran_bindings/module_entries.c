/* The functions behind the module libphase, where those of phase.h will not do. The module has interfaces
 * only, so that the library needs no Fortran runtime. */
#include "externals.h"

#include "base/float_state.h"
#include "runtime/dumps.h"
#include "runtime/events.h"
#include "runtime/groups.h"
#include "runtime/metadata.h"
#include "runtime/numbered.h"
#include "runtime/rank.h"
#include "runtime/totals.h"

MODULE_ENTRY(start, const struct descriptor *name) {
    fast_start_name(described(name), KEY_PHASE, CALL_SITE);
}

MODULE_ENTRY(timer_start, const struct descriptor *name) {
    fast_start_name(described(name), KEY_TIMER, CALL_SITE);
}

MODULE_ENTRY(stop, const struct descriptor *name) {
    fast_stop_name(described(name), CALL_SITE);
}

MODULE_ENTRY(create, uint32_t *handle, const struct descriptor *name) {
    fast_create(handle, described(name), CALL_SITE);
}

#define INTEGER_ENTRIES(kind, integer)                                                             \
    MODULE_ENTRY(start_##kind, const struct descriptor *name, integer number) {                    \
        numbered_start(described(name), number, KEY_PHASE, CALL_SITE);                             \
    }                                                                                              \
    MODULE_ENTRY(timer_start_##kind, const struct descriptor *name, integer number) {              \
        numbered_start(described(name), number, KEY_TIMER, CALL_SITE);                             \
    }                                                                                              \
    MODULE_ENTRY(stop_##kind, const struct descriptor *name, integer number) {                     \
        numbered_stop(described(name), number, CALL_SITE);                                         \
    }                                                                                              \
    MODULE_ENTRY(create_##kind, uint32_t *handle, const struct descriptor *name, integer number) { \
        numbered_create(handle, described(name), number, CALL_SITE);                               \
    }                                                                                              \
    MODULE_ENTRY(set_rank_##kind, integer rank) {                                                  \
        rank_set(rank);                                                                            \
    }

INTEGER_ENTRIES(i4, int32_t)
INTEGER_ENTRIES(i8, int64_t)

/* Widening can raise a flag too. The volatile copies keep it between the two switches. */
#define EVENT_ENTRY(entry, type, flags)                                 \
    MODULE_ENTRY(entry, const struct descriptor *name, type value) {    \
        const float_state host = float_enter();                         \
        const volatile type given = value;                              \
        const volatile double widened = (double)given;                  \
        float_leave(host);                                              \
        events_add_by_name(described(name), flags, widened, CALL_SITE); \
    }
#define EVENT_ENTRIES(kind, type)      \
    EVENT_ENTRY(event_##kind, type, 0) \
    EVENT_ENTRY(context_event_##kind, type, EVENT_WITH_CONTEXT)

EVENT_ENTRIES(i4, int32_t)
EVENT_ENTRIES(i8, int64_t)
EVENT_ENTRIES(r4, float)
EVENT_ENTRIES(r8, double)

MODULE_ENTRY(enable_group, const struct descriptor *group) {
    groups_switch_named(described(group), true, CALL_SITE);
}

MODULE_ENTRY(disable_group, const struct descriptor *group) {
    groups_switch_named(described(group), false, CALL_SITE);
}

MODULE_ENTRY(metadata, const struct descriptor *name, const struct descriptor *value) {
    metadata_set(described(name), described(value), CALL_SITE);
}

MODULE_ENTRY(dump, const struct descriptor *prefix) {
    dumps_all_threads(described(prefix), CALL_SITE);
}

MODULE_ENTRY(read, const struct descriptor *name, phase_totals *totals) {
    *totals = totals_by_name(described(name), CALL_SITE);
}
