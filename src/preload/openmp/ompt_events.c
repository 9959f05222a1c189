/* libomp also serves code from GCC. The stand-ins of gomp_*.c have timed those calls already, so what libomp
 * reports from inside this library is left out here. */
#include "preload/openmp/ompt_events.h"

#include "preload/openmp/activity.h"
#include "preload/openmp/announcements.h"
#include "preload/openmp/runtimes.h"

#include <errno.h>
#include <stdlib.h>

/* A task's word is its construct, or 0 if it is not timed, plus this bit. */
enum { TASK_HAS_RUN = 1 };

/* Something that has begun on this thread, and whose end another callback will report. */
struct scope {
    enum scope_kind { SCOPE_TEAM, SCOPE_WAIT, SCOPE_TASK } kind;
    struct span span;
    union {
        struct {
            struct lead *lead; /* NULL if the team is not measured here */
            const void *return_address;
        } team;
        struct {
            const union ompt_data *own, *suspended;
        } task;
    };
};

static THREAD_LOCAL struct scopes {
    struct scope *items;
    size_t count, capacity;
    bool has_given_up; /* then the count stays 0 */
} scopes;

static void *reallocate(void *block, size_t size) {
    const int saved_errno = errno;
    block = realloc(block, size);
    errno = saved_errno;
    return block;
}

/* Without room, ends could no longer be matched with their beginnings. */
static NEVER_INLINE bool make_room(void) {
    if (scopes.has_given_up)
        return false;
    const size_t capacity = MAX(2 * scopes.capacity, 16);
    struct scope *items = reallocate(scopes.items, capacity * sizeof *items);
    if (items) {
        scopes = (struct scopes){items, scopes.count, capacity};
        return true;
    }
    scopes = (struct scopes){scopes.items, .has_given_up = true};
    member.stage = STAGE_OUTSIDE;
    probes()->note(
        "processes ran out of memory while timing OpenMP constructs; some stay open or are missing");
    return false;
}

/* NULL if there is no room. */
static struct scope *push_scope(enum scope_kind kind) {
    if (UNLIKELY(scopes.count == scopes.capacity) && !make_room())
        return NULL;
    struct scope *scope = &scopes.items[scopes.count++];
    scope->kind = kind;
    return scope;
}

/* NULL unless the innermost one is of that kind. */
static struct scope *innermost(enum scope_kind kind) {
    struct scope *scope = scopes.count > 0 ? &scopes.items[scopes.count - 1] : NULL;
    return scope && scope->kind == kind ? scope : NULL;
}

static void end_task(void) {
    task_end(&scopes.items[--scopes.count].span);
}

/* libomp reports no end for a part of an untied task, if another thread has still to leave an earlier part.
 */
static void end_tasks_inside(const union ompt_data *running) {
    for (const struct scope *scope; (scope = innermost(SCOPE_TASK)) && scope->task.own != running;)
        end_task();
}

/* Then the enclosing construct's key is its location. */
static bool are_lines_told(void) {
    return member.stage == STAGE_WORKING && member.enclosing && member.enclosing->probe.line > 0;
}

/* Flang gives all loops with one type of reduction the line of the first such loop in the file. */
static bool is_misplaced_wait(const struct construct *told) {
    if (!kind_is_idle(told->probe.kind) || !are_lines_told())
        return false;
    const struct construct *region = member.enclosing;
    return region->probe.kind == CONSTRUCT_PARALLEL && told->probe.line < region->probe.line && region->key &&
           locations_share_routine(told->key, region->key);
}

/* The code serves only to tell the source file. */
static void describe_announced(const void *location, struct probe *probe) {
    probe->code = (const char *)announcement.return_address - 1;
    const struct code_file *file = code_file_at(probe->code);
    if (file && file->is_runtime)
        probe->code = member.stage == STAGE_WORKING && member.enclosing ? member.enclosing->probe.code : NULL;
    probe->line = probe->code ? line_of_location(location) : 0;
}

/* NULL if the construct is not to be timed here. Where the compiler tells lines but not this one, its line
 * table is not to be trusted either. */
static struct construct *construct_for(const void *return_address, uint32_t kind) {
    if (is_own_code(return_address))
        return NULL;
    if (return_address == announcement.return_address && announcement.location) {
        struct construct *told = construct_with(announcement.location, kind, describe_announced);
        if (told->probe.line > 0 && !is_misplaced_wait(told))
            return told;
    }
    struct construct *construct =
        return_address && !are_lines_told() ? construct_at((const char *)return_address - 1, kind) : NULL;
    return construct && !construct->is_in_runtime ? construct : construct_in_enclosing(kind);
}

static void on_parallel_begin(union ompt_data *task, const void *task_frame, union ompt_data *region,
                              unsigned threads, int flags, const void *return_address) {
    region->pointer = NULL;
    struct scope *scope = push_scope(SCOPE_TEAM);
    if (!scope)
        return;
    struct construct *construct =
        flags & OMPT_PARALLEL_IS_LEAGUE ? NULL : construct_for(return_address, CONSTRUCT_PARALLEL);
    struct lead *lead = construct ? reallocate(NULL, sizeof *lead) : NULL;
    if (lead && lead_begin(lead, construct)) {
        region->pointer = lead->team;
    } else {
        free(lead);
        lead = NULL;
    }
    scope->team.lead = lead;
    scope->team.return_address = return_address;
}

/* For the thread's innermost team. A worker has no scope for that. */
static void arrive(void) {
    end_tasks_inside(NULL);
    const struct scope *scope = innermost(SCOPE_TEAM);
    if (!scope || scope->team.lead)
        member_arrive();
}

static void on_parallel_end(union ompt_data *region, union ompt_data *task, int flags,
                            const void *return_address) {
    end_tasks_inside(NULL);
    const struct scope *scope = innermost(SCOPE_TEAM);
    if (!scope)
        return;
    scopes.count--;
    if (scope->team.lead) {
        member_arrive();
        lead_end(scope->team.lead);
        free(scope->team.lead);
    }
}

/* A worker's end is reported only when its next team begins. A team of one has no barrier to arrive at. */
static void on_implicit_task(enum ompt_endpoint endpoint, union ompt_data *region, union ompt_data *task,
                             unsigned threads, unsigned number, int flags) {
    if (flags & OMPT_TASK_IS_INITIAL || scopes.has_given_up)
        return;
    if (endpoint != OMPT_BEGIN) {
        arrive();
        return;
    }
    if (number > 0)
        member.stage = STAGE_OUTSIDE;
    if (region && region->pointer) {
        member.threads = threads;
        member_begin(region->pointer);
    }
}

static void begin_wait(const void *return_address, uint32_t kind) {
    struct scope *scope = push_scope(SCOPE_WAIT);
    if (!scope)
        return;
    struct construct *construct = member.stage == STAGE_WORKING ? construct_for(return_address, kind) : NULL;
    scope->span = construct ? wait_begin(construct) : (struct span){0};
}

static void end_wait(void) {
    end_tasks_inside(NULL);
    const struct scope *scope = innermost(SCOPE_WAIT);
    if (scope) {
        scopes.count--;
        wait_end(&scope->span);
    }
}

/* Older versions of libomp give a worker no address there, and the leader that of the region. */
static bool is_end_of_region(enum ompt_sync sync, const void *return_address) {
    if (sync != OMPT_SYNC_BARRIER && sync != OMPT_SYNC_IMPLICIT_BARRIER)
        return sync == OMPT_SYNC_END_OF_PARALLEL || sync == OMPT_SYNC_END_OF_TEAMS;
    const struct scope *scope = innermost(SCOPE_TEAM);
    return !return_address || (scope && scope->team.return_address == return_address);
}

static void on_wait(enum ompt_sync sync, enum ompt_endpoint endpoint, union ompt_data *region,
                    union ompt_data *task, const void *return_address) {
    if (endpoint != OMPT_BEGIN)
        end_wait();
    else if (sync == OMPT_SYNC_TASKWAIT || sync == OMPT_SYNC_TASKGROUP)
        begin_wait(return_address, CONSTRUCT_TASKWAIT);
    else if (is_end_of_region(sync, return_address))
        arrive();
    else
        begin_wait(return_address, CONSTRUCT_BARRIER);
}

static void on_mutex_wanted(enum ompt_mutex mutex, unsigned hint, unsigned method, uint64_t identity,
                            const void *return_address) {
    if (mutex == OMPT_MUTEX_CRITICAL || mutex == OMPT_MUTEX_ORDERED)
        begin_wait(return_address, mutex == OMPT_MUTEX_CRITICAL ? CONSTRUCT_CRITICAL : CONSTRUCT_ORDERED);
}

static void on_mutex_acquired(enum ompt_mutex mutex, uint64_t identity, const void *return_address) {
    if (mutex == OMPT_MUTEX_CRITICAL || mutex == OMPT_MUTEX_ORDERED)
        end_wait();
}

/* A wait for dependences is reported as a task. */
static void on_task_create(union ompt_data *parent, const void *parent_frame, union ompt_data *task,
                           int flags, int has_dependences, const void *return_address) {
    if (flags & OMPT_TASK_IS_TASKWAIT)
        begin_wait(return_address, CONSTRUCT_TASKWAIT);
    else if (member.stage != STAGE_OUTSIDE)
        task->value = (uintptr_t)construct_for(return_address, CONSTRUCT_TASK);
}

static void begin_task(union ompt_data *task, const union ompt_data *suspended) {
    struct scope *scope = push_scope(SCOPE_TASK);
    if (!scope)
        return;
    scope->task.own = task;
    scope->task.suspended = suspended;
    scope->span = (struct span){0};
    if (task->value) {
        const uintptr_t word = (uintptr_t)task->value;
        task->value |= TASK_HAS_RUN;
        scope->span = task_begin((struct construct *)(word & ~(uintptr_t)TASK_HAS_RUN), word & TASK_HAS_RUN);
    }
}

/* An untied task may switch back to the one that it suspended, and go on later on any thread. */
static void switch_task(const union ompt_data *prior, union ompt_data *next) {
    const struct scope *scope = innermost(SCOPE_TASK);
    if (scope && scope->task.own != prior && scope->task.suspended == prior) {
        end_task();
        scope = innermost(SCOPE_TASK);
    }
    if (scope && scope->task.own == prior && scope->task.suspended == next)
        end_task();
    else if (next)
        begin_task(next, prior);
}

/* A task that was cancelled may never have begun. */
static void on_task_schedule(union ompt_data *prior, enum ompt_task_status status, union ompt_data *next) {
    const struct scope *scope = innermost(SCOPE_TASK);
    if (status == OMPT_TASK_SWITCH || status == OMPT_TASK_YIELD)
        switch_task(prior, next);
    else if (status == OMPT_TASKWAIT_COMPLETE)
        end_wait();
    else if (status <= OMPT_TASK_DETACH && scope && scope->task.own == prior)
        end_task();
}

static void on_thread_end(union ompt_data *thread) {
    free(scopes.items);
    scopes = (struct scopes){0};
}

bool ompt_events_register(ompt_set_callback *set_callback) {
    static const struct {
        enum ompt_event event;
        any_function callback;
    } callbacks[] = {
        {OMPT_PARALLEL_BEGIN, (any_function)on_parallel_begin},
        {OMPT_PARALLEL_END, (any_function)on_parallel_end},
        {OMPT_IMPLICIT_TASK, (any_function)on_implicit_task},
        {OMPT_SYNC_REGION_WAIT, (any_function)on_wait},
        {OMPT_MUTEX_ACQUIRE, (any_function)on_mutex_wanted},
        {OMPT_MUTEX_ACQUIRED, (any_function)on_mutex_acquired},
        {OMPT_TASK_CREATE, (any_function)on_task_create},
        {OMPT_TASK_SCHEDULE, (any_function)on_task_schedule},
        {OMPT_THREAD_END, (any_function)on_thread_end},
    };
    for (size_t i = 0; i < COUNT_OF(callbacks); i++)
        if (set_callback(callbacks[i].event, callbacks[i].callback) < OMPT_SET_PAIRED)
            return false;
    return true;
}

#define TASKLOOP_PARAMETERS                                                                     \
    void *place, int32_t thread, void *task, int32_t may_defer, uint64_t *start, uint64_t *end, \
        int64_t step, int32_t has_no_group, int32_t schedule, uint64_t grain
#define TASKLOOP_ARGUMENTS place, thread, task, may_defer, start, end, step, has_no_group, schedule, grain

/* libomp gives the tasks of a taskloop an address of its own, so these stand-ins supply the line. It calls
 * them itself for code from GCC, whose tasks have thunks. Gives what to put back. */
static const struct construct *enter_taskloop(const void *code) {
    const struct construct *outer = member.enclosing;
    if (member.stage != STAGE_OUTSIDE) {
        const struct construct *loop = construct_at(code, CONSTRUCT_TASK);
        member.enclosing = loop->is_in_runtime ? NULL : loop;
    }
    return outer;
}

EXPORTED void __kmpc_taskloop(TASKLOOP_PARAMETERS, void *copy);
void __kmpc_taskloop(TASKLOOP_PARAMETERS, void *copy) {
    const void *code = CALLING_CODE;
    const struct construct *outer = enter_taskloop(code);
    REAL(__kmpc_taskloop, code)(TASKLOOP_ARGUMENTS, copy);
    member.enclosing = outer;
}

EXPORTED void __kmpc_taskloop_5(TASKLOOP_PARAMETERS, int32_t modifier, void *copy);
void __kmpc_taskloop_5(TASKLOOP_PARAMETERS, int32_t modifier, void *copy) {
    const void *code = CALLING_CODE;
    const struct construct *outer = enter_taskloop(code);
    REAL(__kmpc_taskloop_5, code)(TASKLOOP_ARGUMENTS, modifier, copy);
    member.enclosing = outer;
}
