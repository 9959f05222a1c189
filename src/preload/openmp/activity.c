#include "preload/openmp/activity.h"

THREAD_LOCAL struct member member;

/* A microsecond or two, in ticks. */
static int64_t least_work_to_tell(void) {
#if defined(__aarch64__)
    int64_t ticks_per_second;
    __asm__("mrs %0, cntfrq_el0" : "=r"(ticks_per_second));
    return ticks_per_second >> 19;
#else
    return 4096;
#endif
}

/* A nested region may have many leaders at once, which would fight over its own team. */
static struct running_team *take_team(struct lead *lead, struct construct *construct) {
    struct running_team *team = &construct->team;
    if (member.stage != STAGE_OUTSIDE || __atomic_exchange_n(&team->is_taken, true, __ATOMIC_ACQUIRE)) {
        lead->spare = (struct running_team){.construct = construct};
        return &lead->spare;
    }
    if (!team->construct)
        team->construct = construct;
    STORE(team->most_work, 0);
    return team;
}

bool lead_begin(struct lead *lead, struct construct *construct) {
    lead->forked = probes()->fork();
    if (lead->forked == 0)
        return false;
    lead->team = take_team(lead, construct);
    lead->outer = member;
    member.stage = STAGE_OUTSIDE;
    member.is_leader = true;
    member.frame = NULL;
    member.idle = 0;
    return true;
}

void lead_end(struct lead *lead) {
    const int64_t of_workers = LOAD(lead->team->most_work), idle = member.idle;
    if (member.frame)
        probes()->join(member.frame, lead->forked, member.threads, MAX(member.framed - idle, of_workers));
    PUBLISH(lead->team->is_taken, false);
    member = lead->outer;
    member.idle += idle;
}

void member_begin(struct running_team *team) {
    struct probe *probe = &team->construct->probe;
    member.team = team;
    member.enclosing = team->construct;
    member.framed = member.idle = member.told = 0;
    member.frame = probes()->open(probe, probe->code);
    member.stage = member.frame ? STAGE_WORKING : STAGE_OUTSIDE;
}

/* Telling moves a cache line, which would slow a short region down. So a little work may stay untold. */
static void close_region_frame(void *frame) {
    member.framed += probes()->close(frame);
    member.stage = STAGE_ARRIVED;
    const int64_t work = member.framed - member.idle;
    if (member.is_leader || work - member.told < least_work_to_tell())
        return;
    member.told = work;
    int64_t most = LOAD(member.team->most_work);
    while (most < work && !__atomic_compare_exchange_n(&member.team->most_work, &most, work, true,
                                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

void member_arrive(void) {
    if (member.stage == STAGE_WORKING)
        close_region_frame(member.frame);
}

struct span wait_begin(struct construct *construct) {
    void *frame = probes()->open(&construct->probe, construct->probe.code);
    if (frame)
        member.stage = STAGE_WAITING;
    return (struct span){frame};
}

void wait_end(const struct span *wait) {
    if (!wait->frame)
        return;
    member.idle += probes()->close(wait->frame);
    member.stage = STAGE_WORKING;
}

struct span task_begin(struct construct *construct, bool is_resumed) {
    const struct probes *table = probes();
    struct span task = {.outer = member.enclosing, .outer_stage = member.stage};
    if (member.stage == STAGE_ARRIVED) {
        struct probe *region = &member.team->construct->probe;
        task.region_frame = table->reopen(region, region->code);
    }
    if (member.stage == STAGE_OUTSIDE || (member.stage == STAGE_ARRIVED && !task.region_frame))
        return (struct span){0};
    member.stage = STAGE_WORKING;
    member.enclosing = construct;
    task.frame = (is_resumed ? table->reopen : table->open)(&construct->probe, construct->probe.code);
    return task;
}

void task_end(const struct span *task) {
    if (task->outer_stage == STAGE_OUTSIDE)
        return;
    const int64_t duration = task->frame ? probes()->close(task->frame) : 0;
    if (task->outer_stage == STAGE_WAITING)
        member.idle -= duration;
    member.stage = task->outer_stage;
    member.enclosing = task->outer;
    if (task->region_frame)
        close_region_frame(task->region_frame);
}

static void describe_as_enclosing(const void *key, struct probe *probe) {
    probe->code = member.enclosing->probe.code;
    probe->line = member.enclosing->probe.line;
}

struct construct *construct_in_enclosing(uint32_t kind) {
    const void *key = member.stage == STAGE_WORKING && member.enclosing ? LOAD(member.enclosing->key) : NULL;
    return key ? construct_with(key, kind, describe_as_enclosing) : NULL;
}
