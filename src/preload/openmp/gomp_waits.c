/* Stands in for the functions in which code from GCC waits for other threads, and for omp_set_lock. */
#include "preload/openmp/activity.h"
#include "preload/openmp/runtimes.h"

#define WAIT(name, kind, parameters, arguments)             \
    EXPORTED void name parameters;                          \
    void name parameters {                                  \
        const void *code = CALLING_CODE;                    \
        __typeof__(name) *real = REAL(name, code);          \
        const struct span wait = wait_begin_at(code, kind); \
        real arguments;                                     \
        wait_end(&wait);                                    \
    }

#define BARRIER_WITH_RESULT(name, type)                                  \
    EXPORTED type name(void);                                            \
    type name(void) {                                                    \
        const void *code = CALLING_CODE;                                 \
        __typeof__(name) *real = REAL(name, code);                       \
        const struct span wait = wait_begin_at(code, CONSTRUCT_BARRIER); \
        type result = real();                                            \
        wait_end(&wait);                                                 \
        return result;                                                   \
    }

WAIT(GOMP_barrier, CONSTRUCT_BARRIER, (void), ())
WAIT(GOMP_loop_end, CONSTRUCT_BARRIER, (void), ())
WAIT(GOMP_sections_end, CONSTRUCT_BARRIER, (void), ())
WAIT(GOMP_single_copy_end, CONSTRUCT_BARRIER, (void *values), (values))
WAIT(GOMP_workshare_task_reduction_unregister, CONSTRUCT_BARRIER, (bool is_cancelled), (is_cancelled))
BARRIER_WITH_RESULT(GOMP_barrier_cancel, bool)
BARRIER_WITH_RESULT(GOMP_loop_end_cancel, bool)
BARRIER_WITH_RESULT(GOMP_sections_end_cancel, bool)
BARRIER_WITH_RESULT(GOMP_single_copy_start, void *)

WAIT(GOMP_taskwait, CONSTRUCT_TASKWAIT, (void), ())
WAIT(GOMP_taskwait_depend, CONSTRUCT_TASKWAIT, (void **dependences), (dependences))
WAIT(GOMP_taskgroup_end, CONSTRUCT_TASKWAIT, (void), ())

WAIT(GOMP_critical_start, CONSTRUCT_CRITICAL, (void), ())
WAIT(GOMP_critical_name_start, CONSTRUCT_CRITICAL, (void **lock), (lock))
WAIT(GOMP_ordered_start, CONSTRUCT_ORDERED, (void), ())

/* These serve libomp too, as its older versions report a failed omp_test_lock like a wait that never ends.
 * Nestable locks are left alone: libgomp has two layouts for them, and a stand-in cannot tell which version
 * of the function its caller was linked with. */
WAIT(omp_set_lock, CONSTRUCT_LOCK, (void *lock), (lock))
WAIT(omp_set_lock_, CONSTRUCT_LOCK, (void *lock), (lock))
