/* The functions of an OpenMP runtime. libphase links to none. The program may, and a plug-in that is loaded
 * later may bring one along, or a second one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* All are NULL if there is no runtime. Otherwise the first five are there. */
struct openmp_runtime {
    int (*in_parallel)(void);
    int (*get_thread_num)(void);
    int (*get_level)(void);
    int (*get_ancestor_thread_num)(int level);
    int (*get_team_size)(int level);
    int (*get_max_active_levels)(void);
    int (*get_supported_active_levels)(void);
    int (*get_nested)(void);
    int (*get_proc_bind)(void);
    uint64_t loads_seen; /* by the latest search for a later runtime */
};

/* The runtime that made the calling thread as a worker, if any did. Otherwise the one that was loaded with
 * libphase, if any was. */
struct openmp_runtime openmp_runtime_of_caller(bool may_be_worker);
/* For a thread that is no worker, and has called from `site`. Changes over to a runtime that was loaded
 * later, and keeps that loaded. True if it did. */
bool openmp_runtime_update(struct openmp_runtime *runtime, const void *site);
/* True if the process is known to have one. */
bool openmp_runtime_exists(void);
/* In the child. If another thread was searching, the list of loaded files is locked there for good. */
void openmp_runtime_after_fork(void);

bool openmp_runtime_may_nest(const struct openmp_runtime *runtime);
/* Where threads are bound to cores, they trade their numbers when a team's size changes. */
bool openmp_runtime_may_renumber(const struct openmp_runtime *runtime);
