/* Stands in for the functions by which code from GCC makes tasks.
 *
 * The runtime copies a task's data, and reads and writes parts of it, so nothing of ours can travel there.
 * Instead each outlined function gets a thunk, which knows by its own number what to run. */
#include "preload/openmp/activity.h"
#include "preload/openmp/runtimes.h"

enum { THUNK_COUNT = 1024 };
enum { TASKLOOP_HAS_NO_GROUP = 1 << 11 }; /* among its flags */

static struct construct *construct_of_thunk[THUNK_COUNT];
static uint32_t thunks_taken;

static NEVER_INLINE void run_task(void *data, uint32_t thunk) {
    struct construct *construct = construct_of_thunk[thunk];
    const struct span task = task_begin(construct, false);
    ((outlined_function)(uintptr_t)construct->probe.code)(data);
    task_end(&task);
}

/* Each number is pasted together from octal digits. */
/* clang-format off */
#define EACH_OF_8(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define EACH_OF_64(X, n) \
    EACH_OF_8(X, n##0) EACH_OF_8(X, n##1) EACH_OF_8(X, n##2) EACH_OF_8(X, n##3) \
    EACH_OF_8(X, n##4) EACH_OF_8(X, n##5) EACH_OF_8(X, n##6) EACH_OF_8(X, n##7)
#define EACH_OF_512(X, n) \
    EACH_OF_64(X, n##0) EACH_OF_64(X, n##1) EACH_OF_64(X, n##2) EACH_OF_64(X, n##3) \
    EACH_OF_64(X, n##4) EACH_OF_64(X, n##5) EACH_OF_64(X, n##6) EACH_OF_64(X, n##7)
#define EACH_THUNK(X) EACH_OF_512(X, 00) EACH_OF_512(X, 01)

#define DEFINE_THUNK(number) static void thunk_##number(void *data) { run_task(data, number); }
#define NAME_THUNK(number) thunk_##number,
/* clang-format on */

EACH_THUNK(DEFINE_THUNK)
static const outlined_function thunks[THUNK_COUNT] = {EACH_THUNK(NAME_THUNK)};

/* Threads that race for one construct must not use up a thunk each, so the losers try the winner's number
 * and find their construct there. NULL if all are taken. */
static NEVER_INLINE outlined_function assign_thunk(struct construct *construct) {
    for (uint32_t i = 0; construct->probe.code && ACQUIRE(thunks_taken) < THUNK_COUNT && i < THUNK_COUNT;
         i++) {
        struct construct *holder = ACQUIRE(construct_of_thunk[i]);
        if (!holder && __atomic_compare_exchange_n(&construct_of_thunk[i], &holder, construct, false,
                                                   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
            PUBLISH(construct->thunk, thunks[i]);
            __atomic_fetch_add(&thunks_taken, 1, __ATOMIC_RELEASE);
            return thunks[i];
        }
        if (holder == construct)
            return thunks[i];
    }
    const outlined_function thunk = ACQUIRE(construct->thunk);
    if (!thunk)
        probes()->note("processes have more than 1024 OpenMP task constructs; the tasks of the later ones "
                       "are not timed, and may count as waiting");
    return thunk;
}

/* What the runtime is to call for a task. */
static outlined_function timed(outlined_function body) {
    if (member.stage == STAGE_OUTSIDE)
        return body;
    struct construct *construct = construct_at((const void *)(uintptr_t)body, CONSTRUCT_TASK);
    outlined_function thunk = ACQUIRE(construct->thunk);
    thunk = LIKELY(thunk) ? thunk : assign_thunk(construct);
    return thunk ? thunk : body;
}

#define TASK_PARAMETERS \
    outlined_function body, void *data, void (*copy)(void *, void *), long size, long alignment

/* Older compilers pass fewer arguments. Their flags tell the runtime to ignore the rest. */
EXPORTED void GOMP_task(TASK_PARAMETERS, bool may_defer, unsigned flags, void **dependences, int priority,
                        void *event);
void GOMP_task(TASK_PARAMETERS, bool may_defer, unsigned flags, void **dependences, int priority,
               void *event) {
    __typeof__(GOMP_task) *real = REAL(GOMP_task, (const void *)(uintptr_t)body);
    real(timed(body), data, copy, size, alignment, may_defer, flags, dependences, priority, event);
    /* No tail call: libomp must see that the call came from here, or the task would be timed twice. */
    __asm__ volatile("");
}

/* The runtime waits for the loop's tasks within the call, so all of that is the wait. */
#define TASKLOOP(name, index)                                                                             \
    EXPORTED void name(TASK_PARAMETERS, unsigned flags, unsigned long tasks, int priority, index start,   \
                       index end, index step);                                                            \
    void name(TASK_PARAMETERS, unsigned flags, unsigned long tasks, int priority, index start, index end, \
              index step) {                                                                               \
        const void *code = (const void *)(uintptr_t)body;                                                 \
        __typeof__(name) *real = REAL(name, code);                                                        \
        const struct span wait =                                                                          \
            flags & TASKLOOP_HAS_NO_GROUP ? (struct span){0} : wait_begin_at(code, CONSTRUCT_TASKWAIT);   \
        real(timed(body), data, copy, size, alignment, flags, tasks, priority, start, end, step);         \
        wait_end(&wait);                                                                                  \
    }

TASKLOOP(GOMP_taskloop, long)
TASKLOOP(GOMP_taskloop_ull, unsigned long long)
