/* A feature is a part of the runtime that keeps state of its own and follows the life cycle through these
 * hooks. They are the only way in which the core reaches the code above it. Any hook may be NULL. */
#pragma once

#include "base/compiler.h"

#include <stdbool.h>
#include <stdint.h>

struct detected_violation;
struct profile;
struct snapshot;
struct thread;

enum { MAX_LOSSES = 2 };

/* How often something was dropped or cut short. */
struct loss {
    const char *note;
    uint64_t count;
};

struct feature {
    /* Once, when settings, clock and catalog are ready: in the first call, or at load time if sampling. */
    void (*start)(void);
    /* When the program itself has called the library, from each thread's first call. */
    void (*first_call)(void);
    /* In the child of a fork, at once: forget the parent's results. Must be async-signal-safe. */
    void (*after_fork)(void);
    /* In the first call that such a child makes. */
    void (*start_child)(void);
    /* On the thread itself, so many times for one seat. At thread_end its frames are still open. That hook
     * does not run for threads that are alive at exit. */
    void (*thread_start)(struct thread *thread);
    void (*thread_end)(struct thread *thread);
    void (*purge)(struct thread *thread);
    /* After the core has repaired it. Need not return. */
    void (*violation)(struct thread *thread, struct detected_violation *violation);
    /* Adds the feature's records. Runs on any thread or in a signal handler while others carry on: no lock,
     * malloc or stdio. False when memory has run out. */
    bool (*snapshot)(struct snapshot *snapshot);
    /* Each becomes a note of the profile unless its count is 0. A forked child counts from 0. */
    struct loss *losses[MAX_LOSSES];
    /* Before the last write, and after it. Both may run inside a signal handler that calls exit. */
    void (*finish)(void);
    void (*last_written)(const struct profile *profile);
};

/* In the order of their hooks, and ended by NULL. The list is runtime/api/features.c. */
extern INTERNAL const struct feature *const features[];

#define NOTIFY_FEATURES(hook, arguments)                                           \
    do {                                                                           \
        for (const struct feature *const *feature = features; *feature; feature++) \
            if ((*feature)->hook)                                                  \
                (*feature)->hook arguments;                                        \
    } while (0)
