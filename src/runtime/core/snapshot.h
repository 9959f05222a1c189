/* Copies the runtime's state into a profile while all threads carry on. Uses no lock, malloc or stdio, so the
 * same code serves exit, a dump and a signal. */
#pragma once

#include "base/clock.h"
#include "profile/derive.h"
#include "runtime/core/thread.h"

/* Threads, nodes and names that came after the snapshot began are not in it; nor is a record that refers to
 * one. */
struct snapshot {
    struct profile *profile;
    struct clock_rate rate;
    int64_t now;
    uint32_t thread_count;
    uint32_t name_count;
    uint32_t first_thread; /* the seat that is put first: the initial thread's */
    uint32_t *numbers;     /* by seat: its thread in the finished profile */
};

/* Later snapshots end open regions here, so that the library's own last work is not the program's time. */
void snapshot_end_run(void);

/* Fills an empty profile. False when memory has run out; the profile must be freed either way. */
bool snapshot_take(struct snapshot *snapshot, struct profile *profile, enum ending ending, uint32_t signal);

/* For the features' hooks, which see a thread for each seat. NULL or NONE if it is not in the snapshot. */
const struct profile_thread *snapshot_thread(const struct snapshot *snapshot, const struct thread *thread);
uint32_t snapshot_node(const struct snapshot *snapshot, const struct thread *thread, const struct node *node);

/* From the first call of the process to `ticks`. */
uint64_t snapshot_time_ns(const struct snapshot *snapshot, int64_t ticks);

/* Nodes are read one after another, and a throttled one is not measured: either can leave a parent short.
 * This raises each total to the sum of its children's. False when memory has run out. */
bool snapshot_cover_children(struct profile *profile, uint32_t metric);

/* True for NONE too. */
static inline bool snapshot_has_name(const struct snapshot *snapshot, uint32_t id) {
    return id == NONE || id < snapshot->name_count;
}
