/* Figures from the kernel's text files. One that cannot be read is UNAVAILABLE. Safe in a signal handler; may
 * change errno. */
#pragma once

#include "profile/memory.h"

/* A descriptor that stays open keeps clear of the standard streams, and of those a host expects to get next.
 */
enum { LOWEST_KEPT_DESCRIPTOR = 50 };

/* A line "KEY: NUMBER", "KEY: NUMBER kB" (which gives bytes) or "KEY NUMBER" of a file in /proc or /sys. */
struct keyed_figure {
    const char *key;
    uint64_t value;
};

void proc_read_figures(const char *path, struct keyed_figure *figures, size_t count);

enum stat_field {
    STAT_PARENT = 4,
    STAT_MINOR_FAULTS = 10,
    STAT_MAJOR_FAULTS = 12,
    STAT_THREADS = 20,
    STAT_START_TICKS = 22,     /* since the machine started */
    STAT_BLOCKED_SIGNALS = 32, /* the first 31 */
};

/* A field of a file like /proc/self/stat. Sets `state`, unless it is NULL, to the letter for the state. */
uint64_t proc_stat_field(const char *path, enum stat_field field, char *state);
/* The same for a process. */
uint64_t proc_field_of(uint32_t pid, enum stat_field field, char *state);

/* The pids of this process's parent, of that one's and so on, short of init. Gives how many. */
size_t proc_list_ancestors(uint32_t *pids, size_t capacity);

/* Shows the id of each of this process's threads. One may be missed while others end. */
void proc_each_thread(void (*visit)(uint32_t tid, void *context), void *context);
