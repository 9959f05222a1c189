/* TAU's entry points for set-up, switches, events and dumps. */
#include "externals.h"

#include "runtime/core/groups.h"
#include "runtime/features/events/events.h"
#include "runtime/process/dumps.h"
#include "runtime/process/lifecycle.h"
#include "runtime/process/metadata.h"
#include "runtime/process/rank.h"

TAU_ENTRY(profile_init, PROFILE_INIT, void) {
    return lifecycle_touch();
}
TAU_SPELLING(TAU_PROFILE_INIT_, profile_init);
TAU_SYNONYM(register_thread, REGISTER_THREAD, profile_init);

/* TAU ignores the message, and callers often leave it out. */
TAU_ENTRY(profile_exit, PROFILE_EXIT, void) {
    return lifecycle_finish();
}
TAU_SPELLING(TAU_PROFILE_EXIT_, profile_exit);

TAU_ENTRY(profile_set_node, PROFILE_SET_NODE, const int32_t *node) {
    return rank_set(*node);
}

TAU_ENTRY(profile_set_context, PROFILE_SET_CONTEXT, const int32_t *context) {
    return rank_set_context(*context);
}

TAU_STRING_ENTRY(metadata, METADATA,
                 (const void *name, const void *value, uint32_t name_length, uint32_t value_length),
                 metadata_set(TEXT(name), TEXT(value), CALL_SITE))

TAU_ENTRY(enable_instrumentation, ENABLE_INSTRUMENTATION, void) {
    return groups_switch_timing(true);
}

TAU_ENTRY(disable_instrumentation, DISABLE_INSTRUMENTATION, void) {
    return groups_switch_timing(false);
}

/* A timer's mask has 32 bits, so the upper half of this one never matters. */
TAU_ENTRY(enable_group, ENABLE_GROUP, const uint32_t *mask) {
    return groups_switch_mask(*mask, true);
}

TAU_ENTRY(disable_group, DISABLE_GROUP, const uint32_t *mask) {
    return groups_switch_mask(*mask, false);
}

TAU_ENTRY(enable_all_groups, ENABLE_ALL_GROUPS, void) {
    return groups_switch_all(true);
}

TAU_ENTRY(disable_all_groups, DISABLE_ALL_GROUPS, void) {
    return groups_switch_all(false);
}

TAU_STRING_ENTRY(enable_group_name, ENABLE_GROUP_NAME, (const void *group, uint32_t group_length),
                 groups_switch_named(TEXT(group), true, CALL_SITE))

TAU_STRING_ENTRY(disable_group_name, DISABLE_GROUP_NAME, (const void *group, uint32_t group_length),
                 groups_switch_named(TEXT(group), false, CALL_SITE))

TAU_STRING_ENTRY(register_event, REGISTER_EVENT, (uint32_t handle[], const void *name, uint32_t name_length),
                 events_create(handle, TEXT(name), CALL_SITE))
TAU_STRING_SYNONYM(register_context_event, REGISTER_CONTEXT_EVENT, register_event);

TAU_ENTRY(event, EVENT, const uint32_t *handle, const double *value) {
    return events_add_by_handle(handle, 0, *value, CALL_SITE);
}

TAU_ENTRY(context_event, CONTEXT_EVENT, const uint32_t *handle, const double *value) {
    return events_add_by_handle(handle, EVENT_WITH_CONTEXT, *value, CALL_SITE);
}

TAU_ENTRY(report_statistics, REPORT_STATISTICS, void) {
    return dumps_print_events(false);
}

TAU_ENTRY(report_thread_statistics, REPORT_THREAD_STATISTICS, void) {
    return dumps_print_events(true);
}

TAU_ENTRY(db_dump, DB_DUMP, void) {
    return dumps_thread();
}

TAU_ENTRY(db_dump_incr, DB_DUMP_INCR, void) {
    return dumps_thread_dated();
}

TAU_STRING_ENTRY(db_dump_prefix, DB_DUMP_PREFIX, (const void *prefix, uint32_t prefix_length),
                 dumps_all_threads(TEXT(prefix), CALL_SITE))

TAU_ENTRY(db_purge, DB_PURGE, void) {
    return dumps_purge();
}

TAU_STRING_ENTRY(profile_snapshot, PROFILE_SNAPSHOT, (const void *label, uint32_t label_length),
                 dumps_tau_snapshot(TEXT(label), NULL, CALL_SITE))

TAU_STRING_ENTRY(profile_snapshot_1l, PROFILE_SNAPSHOT_1L,
                 (const void *label, const int32_t *number, uint32_t label_length),
                 dumps_tau_snapshot(TEXT(label), &(int64_t){*number}, CALL_SITE))

TAU_I8_FORM(profile_set_node);
TAU_I8_FORM(profile_set_context);
TAU_I8_FORM(enable_group);
TAU_I8_FORM(disable_group);
TAU_I8_FORM(event);
TAU_I8_FORM(context_event);
TAU_STRING_I8_FORM(register_event);
TAU_STRING_I8_FORM(register_context_event);
TAU_STRING_I8_FORM(profile_snapshot_1l);
