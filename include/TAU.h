/* TAU's C and C++ macros, for programs written against TAU. New code is better served by phase.h.
 *
 * They are active with -DPROFILING_ON or -DTRACING_ON. Otherwise they vanish, and -lphase is not needed.
 * A macro ends in a semicolon exactly where TAU's does, since existing code may leave its own out. */
#ifndef PHASE_TAU_MACROS_H
#define PHASE_TAU_MACROS_H

#include <stdint.h>

#if (defined(PROFILING_ON) || defined(TRACING_ON)) && !defined(PHASE_DISABLED)
#include "phase_tau.h"
#define PHASE_TAU(...) __VA_ARGS__
#else
#define PHASE_TAU(...)
#endif

#ifdef __cplusplus
#define PHASE_TAU_CXX(...) PHASE_TAU(__VA_ARGS__)
#else
#define PHASE_TAU_CXX(...)
#endif

typedef uint64_t TauGroup_t;

#define TAU_DEFAULT 0xffffffffU
#define TAU_USER 0x80000000U
#define TAU_USER1 0x40000000U
#define TAU_USER2 0x20000000U
#define TAU_USER3 0x10000000U
#define TAU_USER4 0x08000000U
#define TAU_UTILITY 0x200U
#define TAU_IO 0x10U
#define TAU_MESSAGE 0x1U
#define TAU_DISABLE 0U

/* Set-up */

#define TAU_INIT(argc, argv) PHASE_TAU(phase_tau_init(argc, argv);)
#define TAU_PROFILE_INIT(argc, argv) PHASE_TAU(phase_tau_init(&(argc), &(argv));)
#define TAU_PROFILE_SET_NODE(node) PHASE_TAU(phase_set_rank(node);)
#define TAU_PROFILE_SET_CONTEXT(context) PHASE_TAU(phase_tau_set_context(context);)
#define TAU_PROFILE_EXIT(message) PHASE_TAU(phase_finish();)
#define TAU_REGISTER_THREAD() PHASE_TAU(tau_profile_init_();)
#define TAU_PROFILE_STMT(...) PHASE_TAU(__VA_ARGS__;)

/* Regions by name */

#define TAU_START(name) PHASE_TAU(Tau_start(phase_tau_text(name)))
#define TAU_STOP(name) PHASE_TAU(Tau_stop(phase_tau_text(name)))
#define TAU_STATIC_TIMER_START(name) TAU_START(name)
#define TAU_STATIC_TIMER_STOP(name) TAU_STOP(name)
#define TAU_STATIC_PHASE_START(name) PHASE_TAU(Tau_static_phase_start(phase_tau_text(name)))
#define TAU_STATIC_PHASE_STOP(name) TAU_STOP(name)
#define TAU_DYNAMIC_TIMER_START(name) PHASE_TAU(phase_tau_start_next_timer(phase_tau_text(name));)
#define TAU_DYNAMIC_TIMER_STOP(name) PHASE_TAU(phase_tau_stop_next(phase_tau_text(name));)
#define TAU_DYNAMIC_PHASE_START(name) PHASE_TAU(phase_tau_start_next_phase(phase_tau_text(name));)
#define TAU_DYNAMIC_PHASE_STOP(name) TAU_DYNAMIC_TIMER_STOP(name)

/* Regions by handle. Each macro spells out #group itself: passed on to another, it would be a number by then.
 */

#define PHASE_TAU_NAMED(name, type) phase_tau_text(name), phase_tau_text(type)
#define PHASE_TAU_STATIC(var, name, type, mask, group) \
    PHASE_TAU(static void *var; phase_tau_timer_once(&var, PHASE_TAU_NAMED(name, type), mask, group);)
#define PHASE_TAU_DYNAMIC(var, name, type, mask, group) \
    PHASE_TAU(void *var = phase_tau_timer(PHASE_TAU_NAMED(name, type), mask, group);)
#define PHASE_TAU_COUNTED(var, name, gap, type, mask, group)                            \
    PHASE_TAU(static uint64_t var##_count;                                              \
              void *var = phase_tau_next_timer(&var##_count, phase_tau_text(name), gap, \
                                               phase_tau_text(type), mask, group);)

#define TAU_PROFILE_TIMER(var, name, type, group) PHASE_TAU_STATIC(var, name, type, group, #group)
#define TAU_PROFILE_TIMER_DYNAMIC(var, name, type, group) PHASE_TAU_DYNAMIC(var, name, type, group, #group)
#define TAU_PROFILE_CREATE_DYNAMIC_AUTO(var, name, type, group) \
    PHASE_TAU_COUNTED(var, name, "", type, group, #group)
#define TAU_PROFILE_DECLARE_TIMER(var) PHASE_TAU(static void *var;)
#define TAU_PROFILE_CREATE_TIMER(var, name, type, group) \
    PHASE_TAU(phase_tau_timer_once(&(var), PHASE_TAU_NAMED(name, type), group, #group);)
#define TAU_PROFILE_START(var) PHASE_TAU(phase_tau_start_timer(var);)
#define TAU_PROFILE_STOP(var) PHASE_TAU(phase_tau_stop(var);)

#define TAU_PHASE_CREATE_STATIC(var, name, type, group) \
    PHASE_TAU_STATIC(var##_phase, name, type, group, #group)
#define TAU_PHASE_CREATE_DYNAMIC(var, name, type, group) \
    PHASE_TAU_DYNAMIC(var##_phase, name, type, group, #group)
#define TAU_PHASE_CREATE_DYNAMIC_AUTO(var, name, type, group) \
    PHASE_TAU_COUNTED(var##_phase, name, "", type, group, #group)
#define TAU_PHASE_START(var) PHASE_TAU(phase_tau_start_phase(var##_phase))
#define TAU_PHASE_STOP(var) PHASE_TAU(phase_tau_stop(var##_phase))

#define TAU_PROFILE_TIMER_SET_NAME(var, name) PHASE_TAU(phase_tau_rename(var, phase_tau_text(name), "");)
#define TAU_PROFILE_TIMER_SET_TYPE(var, type) PHASE_TAU(phase_tau_rename(var, NULL, phase_tau_text(type));)
#define TAU_PROFILE_TIMER_SET_GROUP_NAME(var, group) PHASE_TAU(phase_tau_regroup(var, phase_tau_text(group));)

#define TAU_PROFILER_CREATE(timer, name, type, group) \
    PHASE_TAU((timer) = phase_tau_timer(PHASE_TAU_NAMED(name, type), group, #group);)
#define TAU_PROFILER_START(timer) TAU_PROFILE_START(timer)
#define TAU_PROFILER_STOP(timer) TAU_PROFILE_STOP(timer)
#define TAU_PROFILER_GET_CALLS(timer, result) PHASE_TAU((void)(*(result) = (long)phase_tau_read(timer).calls))
#define TAU_PROFILER_GET_CHILD_CALLS(timer, result) \
    PHASE_TAU(*(result) = (long)phase_tau_read(timer).child_calls;)
#define TAU_PROFILER_GET_INCLUSIVE_VALUES(timer, results) \
    PHASE_TAU(*(double *)(results) = phase_tau_read(timer).seconds;)
#define TAU_PROFILER_GET_EXCLUSIVE_VALUES(timer, results) \
    PHASE_TAU(*(double *)(results) = phase_tau_read(timer).self_seconds;)

/* Regions defined at file scope */

#define PHASE_TAU_GLOBAL(var, name, type, mask, group)                                 \
    PHASE_TAU(void *phase_tau_global_##var(void); void *phase_tau_global_##var(void) { \
        PHASE_TAU_STATIC(timer, name, type, mask, group) return timer;                 \
    })
#define TAU_GLOBAL_TIMER(var, name, type, group) PHASE_TAU_GLOBAL(var, name, type, group, #group)
#define TAU_GLOBAL_TIMER_EXTERNAL(var) PHASE_TAU(void *phase_tau_global_##var(void);)
#define TAU_GLOBAL_TIMER_START(var) PHASE_TAU(phase_tau_start_timer(phase_tau_global_##var());)
#define TAU_GLOBAL_TIMER_STOP() PHASE_TAU(phase_tau_stop_innermost();)
#define TAU_GLOBAL_PHASE(var, name, type, group) PHASE_TAU_GLOBAL(var, name, type, group, #group)
#define TAU_GLOBAL_PHASE_EXTERNAL(var) PHASE_TAU(void *phase_tau_global_##var(void))
#define TAU_GLOBAL_PHASE_START(var) PHASE_TAU(phase_tau_start_phase(phase_tau_global_##var());)
#define TAU_GLOBAL_PHASE_STOP(var) PHASE_TAU(phase_tau_stop(phase_tau_global_##var());)

/* C++ scope guards, one to a scope. In C they are empty. */

#define PHASE_TAU_GUARD(kind) \
    const phase_tau_guard phase_tau_scope(phase_tau_start_##kind, phase_tau_scope_timer);
#define TAU_PROFILE(name, type, group) \
    PHASE_TAU_CXX(PHASE_TAU_STATIC(phase_tau_scope_timer, name, type, group, #group) PHASE_TAU_GUARD(timer))
#define TAU_PHASE(name, type, group) \
    PHASE_TAU_CXX(PHASE_TAU_STATIC(phase_tau_scope_timer, name, type, group, #group) PHASE_TAU_GUARD(phase))
#define TAU_DYNAMIC_PROFILE(name, type, group)                                             \
    PHASE_TAU_CXX(PHASE_TAU_COUNTED(phase_tau_scope_timer, name, " ", type, group, #group) \
                      PHASE_TAU_GUARD(timer))
#define TAU_DYNAMIC_PHASE(name, type, group)                                               \
    PHASE_TAU_CXX(PHASE_TAU_COUNTED(phase_tau_scope_timer, name, " ", type, group, #group) \
                      PHASE_TAU_GUARD(phase))
#define TAU_PROFILE_SET_GROUP_NAME(group) \
    PHASE_TAU_CXX(phase_tau_regroup(phase_tau_scope.timer, phase_tau_text(group));)
#define TAU_TYPE_STRING(var, text) PHASE_TAU_CXX(static const std::string var = text;)
#if defined(__cplusplus) && !defined(CT)
#define CT(object) PHASE_TAU(std::string(typeid(object).name()))
#endif

/* Switches */

#define TAU_ENABLE_INSTRUMENTATION() PHASE_TAU(phase_enable();)
#define TAU_DISABLE_INSTRUMENTATION() PHASE_TAU(phase_disable();)
#define TAU_ENABLE_GROUP(mask) PHASE_TAU(phase_tau_switch_mask(mask, 1);)
#define TAU_DISABLE_GROUP(mask) PHASE_TAU(phase_tau_switch_mask(mask, 0);)
#define TAU_ENABLE_GROUP_NAME(group) PHASE_TAU(phase_enable_group(phase_tau_text(group)))
#define TAU_DISABLE_GROUP_NAME(group) PHASE_TAU(phase_disable_group(phase_tau_text(group)))
#define TAU_ENABLE_ALL_GROUPS() PHASE_TAU(tau_enable_all_groups_())
#define TAU_DISABLE_ALL_GROUPS() PHASE_TAU(tau_disable_all_groups_())

/* Events and metadata */

#define TAU_REGISTER_EVENT(var, name) \
    PHASE_TAU(static void *var; phase_tau_event_once(&var, phase_tau_text(name));)
#define TAU_REGISTER_CONTEXT_EVENT(var, name) TAU_REGISTER_EVENT(var, name)
#define TAU_EVENT(var, value) PHASE_TAU(phase_tau_event(var, value);)
#define TAU_CONTEXT_EVENT(var, value) PHASE_TAU(phase_tau_context_event(var, value);)
#define TAU_TRIGGER_EVENT(name, value) PHASE_TAU(phase_event(phase_tau_text(name), value))
#define TAU_TRIGGER_CONTEXT_EVENT(name, value) PHASE_TAU(phase_context_event(phase_tau_text(name), value))
#define TAU_REPORT_STATISTICS() PHASE_TAU(tau_report_statistics_();)
#define TAU_REPORT_THREAD_STATISTICS() PHASE_TAU(tau_report_thread_statistics_();)
#define TAU_METADATA(name, value) PHASE_TAU(phase_metadata(PHASE_TAU_NAMED(name, value));)
#define TAU_CONTEXT_METADATA(name, value) PHASE_TAU(phase_tau_context_metadata(PHASE_TAU_NAMED(name, value));)
#define TAU_PHASE_METADATA(name, value) TAU_CONTEXT_METADATA(name, value)

/* Dumps */

#define TAU_DB_DUMP() PHASE_TAU(tau_db_dump_();)
#define TAU_DB_DUMP_INCR() PHASE_TAU(tau_db_dump_incr_();)
#define TAU_DB_DUMP_PREFIX(prefix) PHASE_TAU(phase_dump(phase_tau_text(prefix));)
#define TAU_DB_PURGE() PHASE_TAU(phase_purge();)
#define TAU_PROFILE_SNAPSHOT(label) PHASE_TAU(phase_tau_snapshot(phase_tau_text(label), 0, 0);)
#define TAU_PROFILE_SNAPSHOT_1L(label, number) \
    PHASE_TAU(phase_tau_snapshot(phase_tau_text(label), 1, number);)

/* Memory and load */

#define TAU_TRACK_MEMORY_HERE() PHASE_TAU(phase_memory_here(NULL))
#define TAU_TRACK_MEMORY() PHASE_TAU(tau_track_memory_())
#define TAU_TRACK_MEMORY_FOOTPRINT() PHASE_TAU(tau_track_memory_footprint_())
#define TAU_TRACK_MEMORY_FOOTPRINT_HERE() PHASE_TAU(tau_track_memory_footprint_here_())
#define TAU_TRACK_MEMORY_HEADROOM() PHASE_TAU(tau_track_memory_headroom_())
#define TAU_TRACK_MEMORY_HEADROOM_HERE() PHASE_TAU(tau_track_memory_headroom_here_())
#define TAU_TRACK_LOAD() PHASE_TAU(tau_track_load_())
#define TAU_TRACK_LOAD_HERE() PHASE_TAU(tau_track_load_here_())
#define TAU_ENABLE_TRACKING_MEMORY() PHASE_TAU(tau_enable_tracking_memory_())
#define TAU_DISABLE_TRACKING_MEMORY() PHASE_TAU(tau_disable_tracking_memory_())
#define TAU_ENABLE_TRACKING_MEMORY_HEADROOM() PHASE_TAU(tau_enable_tracking_memory_headroom_())
#define TAU_DISABLE_TRACKING_MEMORY_HEADROOM() PHASE_TAU(tau_disable_tracking_memory_headroom_())
#define TAU_ENABLE_TRACKING_LOAD() PHASE_TAU(tau_enable_tracking_load_())
#define TAU_DISABLE_TRACKING_LOAD() PHASE_TAU(tau_disable_tracking_load_())
#define TAU_SET_INTERRUPT_INTERVAL(seconds) PHASE_TAU(phase_tau_set_interval(seconds))

/* These do nothing, as in a TAU without MPI, power counters, guard pages or parameter profiling. */

#define TAU_ONLINE_DUMP()
#define TAU_TRACK_POWER()
#define TAU_TRACK_POWER_HERE()
#define TAU_ENABLE_TRACKING_POWER()
#define TAU_DISABLE_TRACKING_POWER()
#define TAU_TRACK_MPI_T()
#define TAU_TRACK_MPI_T_HERE()
#define TAU_ENABLE_TRACKING_MPI_T()
#define TAU_DISABLE_TRACKING_MPI_T()
#define TAU_TRACK_MUSE_EVENTS()
#define TAU_ENABLE_TRACKING_MUSE_EVENTS()
#define TAU_DISABLE_TRACKING_MUSE_EVENTS()
#define TAU_MEMDBG_PROTECT_ABOVE(value)
#define TAU_MEMDBG_PROTECT_BELOW(value)
#define TAU_MEMDBG_PROTECT_FREE(value)
#define TAU_PROFILE_PARAM1L(value, name)
#define TAU_TRACE_SENDMSG(tag, peer, bytes)
#define TAU_TRACE_RECVMSG(tag, peer, bytes)

#endif
