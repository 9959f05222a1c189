/* TAU's C and C++ macros, for programs written against TAU. New code is better served by phase.h.
 *
 * They are active with -DPROFILING_ON or -DTRACING_ON. Otherwise they vanish, and -lphase is not needed.
 * A macro ends in a semicolon exactly where TAU's does, since existing code may leave its own out. */
#ifndef PHASE_TAU_MACROS_H
#define PHASE_TAU_MACROS_H

/* C89 and C++98 have no variadic macros, and -pedantic would say so. */
#if defined(__GNUC__) && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif

#include <stdint.h>

/* PHASE_TAU_OR is for a macro that has a value, or holds code of the program's own. */
#if (defined(PROFILING_ON) || defined(TRACING_ON)) && !defined(PHASE_DISABLED)
#include "phase_tau.h"
/* Programs count on TAU's header for these. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef PTHREADS
#include <pthread.h>
#endif
#ifndef TAU_ENABLED
#define TAU_ENABLED
#endif
#define PHASE_TAU(...) __VA_ARGS__
#define PHASE_TAU_OR(active, otherwise) active
#else
#define PHASE_TAU(...)
#define PHASE_TAU_OR(active, otherwise) otherwise
#endif

#ifdef __cplusplus
#define PHASE_TAU_CXX(...) PHASE_TAU(__VA_ARGS__)
#else
#define PHASE_TAU_CXX(...)
#endif

typedef uint64_t TauGroup_t;

enum TauFork_t { TAU_EXCLUDE_PARENT_DATA, TAU_INCLUDE_PARENT_DATA };

/* The length of an array that takes a value for each metric. */
#ifndef TAU_MAX_COUNTERS
#define TAU_MAX_COUNTERS 25
#endif

/* Groups */

#define TAU_DEFAULT 0xffffffffU
#define TAU_USER 0x80000000U
#define TAU_USER1 0x40000000U
#define TAU_USER2 0x20000000U
#define TAU_USER3 0x10000000U
#define TAU_USER4 0x8000000U
#define TAU_UTILITY 0x200U
#define TAU_IO 0x10U
#define TAU_MESSAGE 0x1U
#define TAU_DISABLE 0U
#define TAU_PETE 0x2U
#define TAU_VIZ 0x4U
#define TAU_ASSIGN 0x8U
#define TAU_FIELD 0x20U
#define TAU_LAYOUT 0x40U
#define TAU_SPARSE 0x80U
#define TAU_DOMAINMAP 0x100U
#define TAU_REGION 0x400U
#define TAU_PARTICLE 0x800U
#define TAU_MESHES 0x1000U
#define TAU_SUBFIELD 0x2000U
#define TAU_COMMUNICATION 0x4000U
#define TAU_BLITZ 0x10000U
#define TAU_HPCXX 0x20000U
#define TAU_PYTHON 0x40000U
#define TAU_KOKKOS 0x80000U
#define TAU_FFT 0x100000U
#define TAU_ACLMPL 0x200000U
#define TAU_PAWS1 0x400000U
#define TAU_PAWS2 0x800000U
#define TAU_PAWS3 0x1000000U
#define TAU_GROUP_0 0x80000000U
#define TAU_GROUP_1 0x40000000U
#define TAU_GROUP_2 0x20000000U
#define TAU_GROUP_3 0x10000000U
#define TAU_GROUP_4 0x8000000U
#define TAU_GROUP_5 0x4000000U
#define TAU_GROUP_6 0x2000000U
#define TAU_GROUP_7 0x1000000U
#define TAU_GROUP_8 0x800000U
#define TAU_GROUP_9 0x400000U
#define TAU_GROUP_10 0x200000U
#define TAU_GROUP_11 0x100000U
#define TAU_GROUP_12 0x80000U
#define TAU_GROUP_13 0x40000U
#define TAU_GROUP_14 0x20000U
#define TAU_GROUP_15 0x10000U
#define TAU_GROUP_16 0x8000U
#define TAU_GROUP_17 0x4000U
#define TAU_GROUP_18 0x2000U
#define TAU_GROUP_19 0x1000U
#define TAU_GROUP_20 0x800U
#define TAU_GROUP_21 0x400U
#define TAU_GROUP_22 0x200U
#define TAU_GROUP_23 0x100U
#define TAU_GROUP_24 0x80U
#define TAU_GROUP_25 0x40U
#define TAU_GROUP_26 0x20U
#define TAU_GROUP_27 0x10U
#define TAU_GROUP_28 0x8U
#define TAU_GROUP_29 0x4U
#define TAU_GROUP_30 0x2U
#define TAU_GROUP_31 0x1U
#define TAU_GET_PROFILE_GROUP(name) PHASE_TAU_OR(phase_tau_group(phase_tau_text(name)), TAU_USER)

/* Set-up */

#define TAU_INIT(argc, argv) PHASE_TAU(phase_tau_init(argc, argv);)
#define TAU_PROFILE_INIT(argc, argv) PHASE_TAU(phase_tau_init(&(argc), &(argv));)
#define TAU_PROFILE_SET_NODE(node) PHASE_TAU(phase_set_rank(node);)
#define TAU_PROFILE_SET_CONTEXT(context) PHASE_TAU(phase_tau_set_context(context);)
#define TAU_PROFILE_EXIT(message) PHASE_TAU(phase_finish();)
#define TAU_REGISTER_THREAD() PHASE_TAU(tau_profile_init_();)
#define TAU_REGISTER_FORK(node, parents_data) \
    PHASE_TAU(phase_tau_register_fork(node, (parents_data) == TAU_INCLUDE_PARENT_DATA);)
#define TAU_PROFILE_GET_NODE() PHASE_TAU_OR(Tau_get_node(), -1)
#define TAU_PROFILE_GET_CONTEXT() PHASE_TAU_OR(Tau_get_context(), -1)
#define TAU_PROFILE_GET_THREAD() PHASE_TAU_OR(Tau_get_thread(), -1)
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
/* The arguments may be costly, as CT is, so they are evaluated only until the timer exists. */
#define PHASE_TAU_ONCE(var, name, type, mask, group) \
    PHASE_TAU(PHASE_TAU_IS_CREATED(var)              \
                  ? (void)0                          \
                  : phase_tau_timer_once(&(var), PHASE_TAU_NAMED(name, type), mask, group);)
#define PHASE_TAU_STATIC(var, name, type, mask, group) \
    PHASE_TAU(static void *var;) PHASE_TAU_ONCE(var, name, type, mask, group)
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
#define TAU_PROFILE_CREATE_TIMER(var, name, type, group) PHASE_TAU_ONCE(var, name, type, group, #group)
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
#define TAU_PROFILE_TIMER_SET_GROUP(var, mask) PHASE_TAU(phase_tau_set_mask(var, mask);)
#define TAU_PROFILE_TIMER_GET_NAME(var) PHASE_TAU_OR(phase_tau_describe(var).name, "")
#define TAU_PROFILE_TIMER_GET_TYPE(var) PHASE_TAU_OR(phase_tau_describe(var).type, "")
#define TAU_PROFILE_TIMER_GET_GROUP_NAME(var) PHASE_TAU_OR(phase_tau_describe(var).group, "")
#define TAU_PROFILE_TIMER_GET_GROUP(var) PHASE_TAU_OR(phase_tau_describe(var).mask, TAU_DISABLE)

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
#define TAU_PROFILER_GET_COUNTER_INFO(names, count) \
    PHASE_TAU(phase_tau_read_counters((const char ***)(names), count);)

/* Mappings: a timer is kept under a key, such as an object's address, and other code finds it by that. A
 * thread's argument is not evaluated: each acts on the calling thread. */

#define PHASE_TAU_MAP(key, name, type, mask, group)                                               \
    PHASE_TAU({                                                                                   \
        phase_tau_map((TauGroup_t)(key),                                                          \
                      phase_tau_timer(PHASE_TAU_NAMED(name, type), mask, phase_tau_text(group))); \
    })
#define TAU_MAPPING_CREATE(name, type, key, group, thread) \
    PHASE_TAU_MAP(key, name, type, phase_tau_mask_of_key((TauGroup_t)(key)), group)
#define TAU_MAPPING_CREATE1(name, type, key, mask, group, thread) PHASE_TAU_MAP(key, name, type, mask, group)
#define TAU_MAPPING_REGISTER(name, key) \
    PHASE_TAU_MAP(key, name, "", phase_tau_mask_of_key((TauGroup_t)(key)), #key)
#define TAU_MAPPING(statement, key)                                                                        \
    PHASE_TAU({                                                                                            \
        PHASE_TAU_STATIC(phase_tau_mapped, #statement, "", phase_tau_mask_of_key((TauGroup_t)(key)), #key) \
        phase_tau_map((TauGroup_t)(key), phase_tau_mapped);                                                \
        phase_tau_start_timer(phase_tau_mapped);) \
    statement PHASE_TAU(; phase_tau_stop(phase_tau_mapped);                                                \
    })
#define TAU_MAPPING_TIMER_CREATE(var, name, type, mask, group) \
    PHASE_TAU_ONCE(var, name, type, mask, phase_tau_text(group))
#define TAU_MAPPING_OBJECT(var) PHASE_TAU(void *var;)
#define TAU_MAPPING_LINK(var, key) PHASE_TAU((var) = phase_tau_find((TauGroup_t)(key));)
#define TAU_MAPPING_PROFILE(var) PHASE_TAU_CXX(const phase_tau_guard var##_scope(phase_tau_start_timer, var);)
#define TAU_MAPPING_PROFILE_TIMER(var, mapped, thread) PHASE_TAU(void *var = mapped;)
#define TAU_MAPPING_PROFILE_START(var, thread) TAU_PROFILE_START(var)
#define TAU_MAPPING_PROFILE_STOP(thread) TAU_GLOBAL_TIMER_STOP()
#define TAU_MAPPING_PROFILE_STOP_TIMER(var, thread) TAU_PROFILE_STOP(var)
#define TAU_MAPPING_PROFILE_EXIT(message, thread) TAU_PROFILE_EXIT(message)
#define TAU_MAPPING_DB_DUMP(thread) TAU_DB_DUMP()
#define TAU_MAPPING_DB_PURGE(thread) TAU_DB_PURGE()
#define TAU_MAPPING_PROFILE_SET_NODE(node, thread) TAU_PROFILE_SET_NODE(node)
#define TAU_MAPPING_PROFILE_SET_NAME(var, name) TAU_PROFILE_TIMER_SET_NAME(var, name)
#define TAU_MAPPING_PROFILE_SET_TYPE(var, type) TAU_PROFILE_TIMER_SET_TYPE(var, type)
#define TAU_MAPPING_PROFILE_SET_GROUP(var, mask) TAU_PROFILE_TIMER_SET_GROUP(var, mask)
#define TAU_MAPPING_PROFILE_SET_GROUP_NAME(var, group) TAU_PROFILE_TIMER_SET_GROUP_NAME(var, group)
#define TAU_MAPPING_PROFILE_GET_NAME(var) TAU_PROFILE_TIMER_GET_NAME(var)
#define TAU_MAPPING_PROFILE_GET_TYPE(var) TAU_PROFILE_TIMER_GET_TYPE(var)
#define TAU_MAPPING_PROFILE_GET_GROUP(var) TAU_PROFILE_TIMER_GET_GROUP(var)
#define TAU_MAPPING_PROFILE_GET_GROUP_NAME(var) TAU_PROFILE_TIMER_GET_GROUP_NAME(var)

/* What the calling thread has measured so far. phase_tau.h says who owns the results. */

#define TAU_GET_FUNC_NAMES(names, count) PHASE_TAU(phase_tau_timer_names(&(names), &(count));)
#define TAU_GET_COUNTER_NAMES(names, count) PHASE_TAU(phase_tau_counter_names(&(names), &(count));)
#define TAU_GET_FUNC_VALS(names, count, exclusive, inclusive, calls, child_calls, counters, counter_count) \
    PHASE_TAU(phase_tau_timer_values(names, count, &(exclusive), &(inclusive), &(calls), &(child_calls),   \
                                     &(counters), &(counter_count));)
#define TAU_GET_EVENT_NAMES(names, count) PHASE_TAU(phase_tau_event_names(&(names), &(count));)
#define TAU_GET_EVENT_VALS(names, count, counts, maxima, minima, means, squares) \
    PHASE_TAU(phase_tau_event_values(names, count, &(counts), &(maxima), &(minima), &(means), &(squares));)
#define TAU_QUERY_DECLARE_EVENT(frame) PHASE_TAU(void *frame;)
#define TAU_QUERY_GET_CURRENT_EVENT(frame) PHASE_TAU((frame) = phase_tau_innermost_frame();)
#define TAU_QUERY_GET_PARENT_EVENT(frame) PHASE_TAU((frame) = phase_tau_outer_frame(frame);)
#define TAU_QUERY_GET_EVENT_NAME(frame, name) PHASE_TAU((name) = phase_tau_frame_name(frame);)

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
#if defined(NO_RTTI) || (defined(__GNUC__) && !defined(__GXX_RTTI))
#define TAU_CT(object) PHASE_TAU_CXX(std::string())
#else
#define TAU_CT(object) PHASE_TAU_CXX(phase_tau_type_name(typeid(object).name()))
#endif
#if defined(__cplusplus) && !defined(CT)
#define CT(object) TAU_CT(object)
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

#ifdef __cplusplus /* a declaration, so that it may stand at file scope too */
#define TAU_REGISTER_EVENT(var, name) PHASE_TAU(static void *var = phase_tau_new_event(phase_tau_text(name));)
#else
#define TAU_REGISTER_EVENT(var, name) PHASE_TAU(static void *var; phase_tau_event_once(&var, name);)
#endif
#define TAU_REGISTER_CONTEXT_EVENT(var, name) TAU_REGISTER_EVENT(var, name)
#define TAU_EVENT(var, value) PHASE_TAU(phase_tau_event(var, value);)
#define TAU_CONTEXT_EVENT(var, value) PHASE_TAU(phase_tau_context_event(var, value);)
#define TAU_TRIGGER_EVENT(name, value) PHASE_TAU(phase_event(phase_tau_text(name), value))
#define TAU_TRIGGER_CONTEXT_EVENT(name, value) PHASE_TAU(phase_context_event(phase_tau_text(name), value))
#define TAU_EVENT_THREAD(var, value, thread) PHASE_TAU(phase_tau_event(var, value))
#define TAU_CONTEXT_EVENT_THREAD(var, value, thread) TAU_CONTEXT_EVENT(var, value)
#define TAU_TRIGGER_CONTEXT_EVENT_THREAD(name, value, thread) TAU_TRIGGER_CONTEXT_EVENT(name, value)
#define TAU_EVENT_SET_NAME(var, name) PHASE_TAU(phase_tau_rename_event(var, phase_tau_text(name));)
#define TAU_ENABLE_CONTEXT_EVENT(var) PHASE_TAU(phase_tau_switch_context(var, 1);)
#define TAU_DISABLE_CONTEXT_EVENT(var) PHASE_TAU(phase_tau_switch_context(var, 0);)
#define TAU_REPORT_STATISTICS() PHASE_TAU(tau_report_statistics_();)
#define TAU_REPORT_THREAD_STATISTICS() PHASE_TAU(tau_report_thread_statistics_();)
#define TAU_METADATA(name, value) PHASE_TAU(phase_metadata(PHASE_TAU_NAMED(name, value));)
#define TAU_CONTEXT_METADATA(name, value) PHASE_TAU(phase_tau_context_metadata(PHASE_TAU_NAMED(name, value));)
#define TAU_PHASE_METADATA(name, value) TAU_CONTEXT_METADATA(name, value)
#define TAU_METADATA_ITERATION(name, number, value) \
    PHASE_TAU({ phase_tau_numbered_metadata(phase_tau_text(name), number, phase_tau_text(value)); })

/* Structured metadata. All but the last three declare `var`. */

#define TAU_METADATA_STRING(var, text) \
    PHASE_TAU(Tau_metadata_value_t *var = phase_tau_text_value(phase_tau_text(text));)
#define TAU_METADATA_INTEGER(var, number) \
    PHASE_TAU(Tau_metadata_value_t *var = phase_tau_integer_value(number);)
#define TAU_METADATA_DOUBLE(var, number) PHASE_TAU(Tau_metadata_value_t *var = phase_tau_real_value(number);)
#define TAU_METADATA_TRUE(var) TAU_METADATA_STRING(var, "true")
#define TAU_METADATA_FALSE(var) TAU_METADATA_STRING(var, "false")
#define TAU_METADATA_NULL(var) TAU_METADATA_STRING(var, "null")
#define TAU_METADATA_ARRAY(var, length) TAU_METADATA_STRING(var, "")
#define TAU_METADATA_OBJECT(var, key, value) \
    TAU_METADATA_STRING(var, "") TAU_METADATA_OBJECT_PUT(var, key, value)
#define TAU_METADATA_ARRAY_PUT(var, index, value) PHASE_TAU(phase_tau_put_element(var, index, value);)
#define TAU_METADATA_OBJECT_PUT(var, key, value) \
    PHASE_TAU(phase_tau_put_member(var, phase_tau_text(key), value);)
#define TAU_STRUCTURED_METADATA(name, value) \
    PHASE_TAU({ phase_tau_structured_metadata(phase_tau_text(name), value); })

/* Dumps */

#define TAU_DB_DUMP() PHASE_TAU(tau_db_dump_();)
#define TAU_DB_DUMP_INCR() PHASE_TAU(tau_db_dump_incr_();)
#define TAU_DB_DUMP_PREFIX(prefix) PHASE_TAU(phase_dump(phase_tau_text(prefix));)
#define TAU_DUMP_FUNC_NAMES() PHASE_TAU(phase_tau_dump_names();)
#define TAU_DUMP_FUNC_VALS(names, count) PHASE_TAU(phase_tau_dump_values(names, count, 0);)
#define TAU_DUMP_FUNC_VALS_INCR(names, count) PHASE_TAU(phase_tau_dump_values(names, count, 1);)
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
#define TAU_NEW(expression, size) \
    PHASE_TAU_OR(phase_tau_new(expression, size, __FILE__, __LINE__), expression)
#define TAU_DELETE(expression, pointer) PHASE_TAU(phase_dealloc(pointer, __FILE__, __LINE__), ) expression

/* In TAU these save a few instructions and leave the figure wrong. Here it stays true. */

#define TAU_EVENT_DISABLE_MIN(var) PHASE_TAU((void)(var);)
#define TAU_EVENT_DISABLE_MAX(var) PHASE_TAU((void)(var);)
#define TAU_EVENT_DISABLE_MEAN(var) PHASE_TAU((void)(var);)
#define TAU_EVENT_DISABLE_STDDEV(var) PHASE_TAU((void)(var);)

/* These do nothing in any TAU. */

#define TAU_PROFILE_SET_THREAD(thread)
#define TAU_PROFILE_CALLSTACK()
#define PROFILED_BLOCK(name, type)
#define TYPE_STRING(var, text)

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
