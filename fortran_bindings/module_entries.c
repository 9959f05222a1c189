/* The functions behind the module libphase, where those of phase.h will not do. The module has interfaces
 * only, so that the library needs no Fortran runtime. */
#include "externals.h"

#include "base/float_state.h"
#include "runtime/api/numbered.h"
#include "runtime/api/totals.h"
#include "runtime/core/groups.h"
#include "runtime/features/events/events.h"
#include "runtime/process/dumps.h"
#include "runtime/process/metadata.h"
#include "runtime/process/rank.h"

MODULE_STRING_ENTRY(start, (const void *name, uint32_t name_length),
                    fast_start_name(TEXT(name), KEY_PHASE, CALL_SITE))

MODULE_STRING_ENTRY(timer_start, (const void *name, uint32_t name_length),
                    fast_start_name(TEXT(name), KEY_TIMER, CALL_SITE))

MODULE_STRING_ENTRY(stop, (const void *name, uint32_t name_length), fast_stop_name(TEXT(name), CALL_SITE))

MODULE_STRING_ENTRY(create, (uint32_t handle[], const void *name, uint32_t name_length),
                    fast_create(handle, TEXT(name), CALL_SITE))

#define INTEGER_ENTRIES(kind, integer)                                                                       \
    MODULE_STRING_ENTRY(start_##kind, (const void *name, const integer *number, uint32_t name_length),       \
                        numbered_start(TEXT(name), *number, KEY_PHASE, CALL_SITE))                           \
    MODULE_STRING_ENTRY(timer_start_##kind, (const void *name, const integer *number, uint32_t name_length), \
                        numbered_start(TEXT(name), *number, KEY_TIMER, CALL_SITE))                           \
    MODULE_STRING_ENTRY(stop_##kind, (const void *name, const integer *number, uint32_t name_length),        \
                        numbered_stop(TEXT(name), *number, CALL_SITE))                                       \
    MODULE_STRING_ENTRY(create_##kind,                                                                       \
                        (uint32_t handle[], const void *name, const integer *number, uint32_t name_length),  \
                        numbered_create(handle, TEXT(name), *number, CALL_SITE))                             \
    MODULE_ENTRY(set_rank_##kind, const integer *rank) {                                                     \
        return rank_set(*rank);                                                                              \
    }

INTEGER_ENTRIES(i4, int32_t)
INTEGER_ENTRIES(i8, int64_t)

/* Widening can raise a flag too. The volatile accesses keep it between the two switches. */
#define EVENT_ENTRIES(kind, type)                                                                          \
    static double widen_##kind(const volatile type *value) {                                               \
        const float_state host = float_enter();                                                            \
        const volatile double widened = (double)*value;                                                    \
        float_leave(host);                                                                                 \
        return widened;                                                                                    \
    }                                                                                                      \
    MODULE_STRING_ENTRY(event_##kind, (const void *name, const type *value, uint32_t name_length),         \
                        events_add_by_name(TEXT(name), 0, widen_##kind(value), CALL_SITE))                 \
    MODULE_STRING_ENTRY(context_event_##kind, (const void *name, const type *value, uint32_t name_length), \
                        events_add_by_name(TEXT(name), EVENT_WITH_CONTEXT, widen_##kind(value), CALL_SITE))

EVENT_ENTRIES(i4, int32_t)
EVENT_ENTRIES(i8, int64_t)
EVENT_ENTRIES(r4, float)
EVENT_ENTRIES(r8, double)

MODULE_STRING_ENTRY(enable_group, (const void *group, uint32_t group_length),
                    groups_switch_named(TEXT(group), true, CALL_SITE))

MODULE_STRING_ENTRY(disable_group, (const void *group, uint32_t group_length),
                    groups_switch_named(TEXT(group), false, CALL_SITE))

MODULE_STRING_ENTRY(metadata,
                    (const void *name, const void *value, uint32_t name_length, uint32_t value_length),
                    metadata_set(TEXT(name), TEXT(value), CALL_SITE))

MODULE_STRING_ENTRY(dump, (const void *prefix, uint32_t prefix_length),
                    dumps_all_threads(TEXT(prefix), CALL_SITE))

MODULE_STRING_ENTRY(read, (const void *name, phase_totals *totals, uint32_t name_length),
                    (*totals = totals_by_name(TEXT(name), CALL_SITE), 0))
