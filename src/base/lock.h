/* The library's two kinds of lock.
 *
 * A thread that needs several locks takes them in this order:
 *
 *   1. the once-only start of the library     runtime/core/entry.c
 *   2. the shared lock                        below; held across a fork too
 *   3. the writer's signal lock               runtime/process/writer.c
 *   4. the file lock on a rank's standing     runtime/process/claim.c
 *   5. one shard of the heap, or all in order runtime/features/heap/shards.c
 *   6. the signal lock of the heap's authors  runtime/features/heap/authors.c
 *   7. one of these, and then no other:
 *      the file lock on a rank's profile      runtime/process/tenancy.c
 *      the signal lock of the module list     runtime/process/modules.c
 *      the signal lock of the routine names   runtime/features/automatic/routine_names.c
 *      the signal lock of the CPU timers      runtime/features/sampling/cpu_timers.c
 *
 * A signal handler may interrupt a thread that holds 1, 2 or one of malloc's locks, so a handler starts at 3.
 * A memory sample takes malloc's locks, and releases them before it takes 2. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* One mutex that guards additions to all that threads share. It is held briefly, and a snapshot never needs
 * it. */
void shared_lock(void);
/* Never waits. False if any thread holds it, the calling one included. */
bool shared_try_lock(void);
void shared_unlock(void);
/* True if the calling thread holds it, or is about to. */
bool shared_lock_is_mine(void);

/* A lock that signal handlers may take. Its holder has all signals blocked and cannot be cancelled, so it is
 * never interrupted by something that waits for it; and waiting is bounded. A zeroed one is free. */
struct signal_lock {
    uint32_t held_in; /* the generation of the process that holds it */
};

/* What signal_unlock puts back. */
struct signal_hold {
    sigset_t signals;
    int cancel_state;
    int error_number;
};

/* False if another thread held it all the while. */
bool signal_lock(struct signal_lock *lock, struct signal_hold *hold, uint32_t patience_ms);
void signal_unlock(struct signal_lock *lock, const struct signal_hold *hold);
/* Frees them all, in the child of a fork: their holders were not copied. */
void signal_locks_release(void);
