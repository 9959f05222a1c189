/* The part of OpenMP's tool interface that we use. The standard fixes these numbers and layouts. */
#pragma once

#include "preload/preload.h"

union ompt_data {
    uint64_t value;
    void *pointer;
};

enum ompt_event {
    OMPT_THREAD_END = 2,
    OMPT_PARALLEL_BEGIN = 3,
    OMPT_PARALLEL_END = 4,
    OMPT_TASK_CREATE = 5,
    OMPT_TASK_SCHEDULE = 6,
    OMPT_IMPLICIT_TASK = 7,
    OMPT_SYNC_REGION_WAIT = 16,
    OMPT_MUTEX_ACQUIRE = 26,
    OMPT_MUTEX_ACQUIRED = 27,
};

enum ompt_endpoint { OMPT_BEGIN = 1, OMPT_END = 2 };

enum ompt_sync {
    OMPT_SYNC_BARRIER = 1, /* these two stood for a region's end as well, before OpenMP 5.1 */
    OMPT_SYNC_IMPLICIT_BARRIER = 2,
    OMPT_SYNC_TASKWAIT = 5,
    OMPT_SYNC_TASKGROUP = 6,
    OMPT_SYNC_END_OF_PARALLEL = 9,
    OMPT_SYNC_END_OF_TEAMS = 10,
};

enum ompt_mutex { OMPT_MUTEX_CRITICAL = 5, OMPT_MUTEX_ORDERED = 7 };

enum ompt_task_status {
    OMPT_TASK_COMPLETE = 1,
    OMPT_TASK_YIELD = 2,
    OMPT_TASK_CANCEL = 3,
    OMPT_TASK_DETACH = 4,
    OMPT_TASK_SWITCH = 7,
    OMPT_TASKWAIT_COMPLETE = 8,
};

enum { OMPT_TASK_IS_INITIAL = 0x1, OMPT_TASK_IS_TASKWAIT = 0x10, OMPT_PARALLEL_IS_LEAGUE = 0x40000000 };
/* What registering a callback gives at the least, if each begin will have its end. */
enum { OMPT_SET_PAIRED = 4 };

typedef any_function ompt_lookup(const char *name);
typedef int ompt_set_callback(enum ompt_event event, any_function callback);

struct ompt_tool {
    int (*initialize)(ompt_lookup *lookup, int initial_device, union ompt_data *tool_data);
    void (*finalize)(union ompt_data *tool_data);
    union ompt_data tool_data;
};

EXPORTED struct ompt_tool *ompt_start_tool(unsigned version, const char *runtime_name);
