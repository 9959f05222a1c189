/* What a thread is doing in its innermost team, as frames of the profile. Both runtimes report here.
 *
 * Each thread opens the region's frame inside the team, and closes it when it arrives at the region's end.
 * The waiting there has no frame: it follows from what the leader records of the team. Waits and tasks
 * outside all teams are not timed. */
#pragma once

#include "preload/openmp/constructs.h"
#include "preload/openmp/files.h"

enum stage {
    STAGE_OUTSIDE, /* in no team that is measured */
    STAGE_WORKING, /* the region's frame is open */
    STAGE_WAITING, /* and the innermost construct is a wait */
    STAGE_ARRIVED, /* at the region's end, where it may still run tasks */
};

struct member {
    enum stage stage;
    bool is_leader;
    uint32_t threads; /* only a leader knows */
    struct running_team *team;
    void *frame;
    const struct construct *enclosing; /* the innermost region or task */
    int64_t framed;                    /* the time in the region's frame */
    int64_t idle;                      /* the part of that spent waiting */
    int64_t told;                      /* the work that the team knows of */
};

extern INTERNAL THREAD_LOCAL struct member member;

/* What a leader keeps while its team runs. It must not move. */
struct lead {
    struct running_team *team;
    int64_t forked;
    struct member outer;
    struct running_team spare;
};

/* Before the team is made. If this gives false nothing is measured, and lead_end must not follow. */
bool lead_begin(struct lead *lead, struct construct *construct);
/* After the team has ended. */
void lead_end(struct lead *lead);

/* For each thread of the team. A second arrival is ignored. */
void member_begin(struct running_team *team);
void member_arrive(void);

/* A wait or a task. One that is all zeros is not timed, and may be ended all the same. */
struct span {
    void *frame;
    void *region_frame; /* reopened, for a task at the region's end */
    const struct construct *outer;
    enum stage outer_stage;
};

/* Only for a thread in STAGE_WORKING. */
struct span wait_begin(struct construct *construct);
void wait_end(const struct span *wait);
/* A task that is resumed has been counted already. */
struct span task_begin(struct construct *construct, bool is_resumed);
void task_end(const struct span *task);

/* Stands for a construct that has no line of its own, and has that of the enclosing region or task. NULL if
 * there is none. */
struct construct *construct_in_enclosing(uint32_t kind);

/* The code of the call that returns to `return_address`. A tail call from an outlined function returns into
 * this library, and is put down to that function. */
ALWAYS_INLINE const void *calling_code(const void *return_address) {
    return UNLIKELY(is_own_code(return_address) && member.enclosing && member.enclosing->probe.code)
               ? member.enclosing->probe.code
               : (const char *)return_address - 1;
}

#define CALLING_CODE calling_code(__builtin_return_address(0))

/* For a thread in any stage. A tail call may also return into the runtime. */
ALWAYS_INLINE struct span wait_begin_at(const void *code, uint32_t kind) {
    if (member.stage != STAGE_WORKING)
        return (struct span){0};
    struct construct *construct = construct_at(code, kind);
    struct construct *instead = UNLIKELY(construct->is_in_runtime) ? construct_in_enclosing(kind) : NULL;
    return wait_begin(instead ? instead : construct);
}
