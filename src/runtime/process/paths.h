/* Where the files go: PROFILEDIR, and the names of what is in it. Call these from a writer job. */
#pragma once

#include "base/output.h"
#include "profile/profile.h"

#include <limits.h>

struct file_path {
    char text[PATH_MAX];
    int error; /* ENAMETOOLONG or 0 */
};

/* A folder in PROFILEDIR, or PROFILEDIR itself if the name is empty. */
struct subfolder {
    char name[96];
};

/* The folder for this process's files unless another holds it: PROFILEDIR, or that of a fork's child. */
struct subfolder paths_home(void);
/* `metric` names a folder of TAU's inside the subfolder, or is NULL. */
void path_of_folder(struct file_path *path, const struct subfolder *subfolder, const char *metric);
void path_of_profile(struct file_path *path, const struct subfolder *subfolder, uint32_t rank);
void path_of_lock(struct file_path *path, uint32_t rank);
/* A hidden file that the ranks of one run share. */
void path_of_run_file(struct file_path *path, uint64_t run_id, uint32_t ranks, const char *suffix);
void path_of_tau_file(struct file_path *path, const struct subfolder *subfolder, const char *metric,
                      struct text prefix, const struct process *process, uint32_t thread);
/* The folder of TAU's files of one metric of the profile, or of WALL_TIME. NULL if there is only that. */
const char *paths_metric_folder(const struct profile *profile, uint32_t metric);

/* Makes the working directory take the place of PROFILEDIR, with a message. False if it has that place. */
bool paths_fall_back(int error);
/* For a fork's child that has become a rank of its own: it writes beside its parent. Needs no writer job. */
void paths_leave_fork_folder(void);
