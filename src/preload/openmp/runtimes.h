/* The functions that a call would have reached without this library. Plug-ins may each bring their own copy
 * of a runtime, and a call that went to another copy would see no team. */
#pragma once

#include "preload/preload.h"

/* clang-format off */
#define ANNOUNCED_FUNCTIONS(X) /* see announcements.h */ \
    X(__kmpc_fork_call) X(__kmpc_fork_call_if) X(__kmpc_serialized_parallel) \
    X(__kmpc_barrier) X(__kmpc_cancel_barrier) X(__kmpc_copyprivate) \
    X(__kmpc_reduce) X(__kmpc_reduce_nowait) X(__kmpc_end_reduce) \
    X(__kmpc_critical) X(__kmpc_critical_with_hint) X(__kmpc_ordered) \
    X(__kmpc_omp_task) X(__kmpc_omp_task_with_deps) X(__kmpc_omp_task_begin_if0) \
    X(__kmpc_omp_taskwait) X(__kmpc_end_taskgroup)

#define RUNTIME_FUNCTIONS(X) \
    ANNOUNCED_FUNCTIONS(X) \
    X(GOMP_parallel) X(GOMP_parallel_reductions) X(GOMP_parallel_sections) \
    X(GOMP_parallel_loop_static) X(GOMP_parallel_loop_dynamic) X(GOMP_parallel_loop_guided) \
    X(GOMP_parallel_loop_nonmonotonic_dynamic) X(GOMP_parallel_loop_nonmonotonic_guided) \
    X(GOMP_parallel_loop_runtime) X(GOMP_parallel_loop_nonmonotonic_runtime) \
    X(GOMP_parallel_loop_maybe_nonmonotonic_runtime) \
    X(GOMP_parallel_start) X(GOMP_parallel_sections_start) X(GOMP_parallel_loop_static_start) \
    X(GOMP_parallel_loop_dynamic_start) X(GOMP_parallel_loop_guided_start) \
    X(GOMP_parallel_loop_runtime_start) X(GOMP_parallel_end) \
    X(GOMP_barrier) X(GOMP_barrier_cancel) X(GOMP_loop_end) X(GOMP_loop_end_cancel) \
    X(GOMP_sections_end) X(GOMP_sections_end_cancel) X(GOMP_single_copy_start) X(GOMP_single_copy_end) \
    X(GOMP_workshare_task_reduction_unregister) \
    X(GOMP_critical_start) X(GOMP_critical_name_start) X(GOMP_ordered_start) \
    X(GOMP_task) X(GOMP_taskloop) X(GOMP_taskloop_ull) \
    X(GOMP_taskwait) X(GOMP_taskwait_depend) X(GOMP_taskgroup_end) \
    X(__kmpc_taskloop) X(__kmpc_taskloop_5) \
    X(omp_set_lock) X(omp_set_lock_) X(omp_get_num_threads) X(omp_get_level)
/* clang-format on */

#define FUNCTION_INDEX(name) INDEX_OF_##name,
enum runtime_function { RUNTIME_FUNCTIONS(FUNCTION_INDEX) RUNTIME_FUNCTION_COUNT };
#undef FUNCTION_INDEX

struct runtime {
    any_function functions[RUNTIME_FUNCTION_COUNT]; /* NULL for those that it lacks */
};

/* The one that came with the program, if any. It serves plug-ins too, with the functions that it has. */
extern INTERNAL const struct runtime *programs_runtime;
any_function find_runtime_function(enum runtime_function function, const void *caller);

/* Ends the process, as the dynamic linker would, if there is no such function. Keeps errno. */
ALWAYS_INLINE any_function runtime_function(enum runtime_function function, const void *caller) {
    const struct runtime *runtime = ACQUIRE(programs_runtime);
    return LIKELY(runtime && runtime->functions[function]) ? runtime->functions[function]
                                                           : find_runtime_function(function, caller);
}

/* The function `name`, which must have been declared, for the code at `caller`. */
#define REAL(name, caller) ((__typeof__(name) *)runtime_function(INDEX_OF_##name, caller))
