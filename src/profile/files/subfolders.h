/* The subfolders of a run's folder in which other processes of the same time have their profiles: forks,
 * helpers, and runs that began later. */
#pragma once

#include <stdint.h>

struct subfolders {
    uint64_t count;
    char first_names[400]; /* in order, with commas between */
};

/* Those that hold a profile which was written at `since_ns` or later. */
struct subfolders subfolders_find(const char *folder, uint64_t since_ns);
