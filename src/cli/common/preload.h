/* Makes the programs that this process starts load libphase, and sample themselves, time MPI and OpenMP or
 * track their heap. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

/* These change the environment, and give false after a message. */
bool preload_parallel(void);
bool preload_sampler(void);
bool preload_heap(void);

/* The rest is for the last two, under which every process writes a profile. */
struct preload {
    char standings_path[PATH_MAX + 32]; /* see profile/contracts/standing.h */
    int64_t began_ns;
    /* preload_end fills in the rest. */
    int64_t elapsed_ns;
    bool has_profile; /* other than a helper's */
    uint64_t profiled_cpu_ns;
    uint64_t children_cpu_ns;
};

/* Changes the environment, and makes the folder for the profile. Gives false after a message. */
bool preload_begin(struct preload *preload, const char *directory);
/* `status` is the command's. `lost_a_program` says that one which calls libphase left no profile. */
void preload_end(struct preload *preload, int status, bool lost_a_program);
/* If much of the children's time is in no profile, says why and what to do. */
void preload_explain_gaps(const struct preload *preload, const char *program);
