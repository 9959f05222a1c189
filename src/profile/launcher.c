#include "profile/launcher.h"

#include <stdlib.h>

struct launcher {
    const char *rank;
    const char *size;
    const char *job[2]; /* equal on all ranks, and new for each run */
};

/* Slurm comes last: under mpirun in a batch job, its variables describe the launcher's daemon, not the rank.
 */
static const struct launcher launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", {"PMIX_NAMESPACE", "SLURM_JOB_ID"}},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", {"SLURM_JOB_ID"}},
    {"PMI_RANK", "PMI_SIZE", {"PMI_JOBID", "SLURM_JOB_ID"}},
    {"PALS_RANKID", NULL, {"PALS_APID"}},
    {"PMIX_RANK", NULL, {"PMIX_NAMESPACE"}},
    {"ALPS_APP_PE", NULL, {"ALPS_APP_ID"}},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", {"SLURM_JOB_ID", "SLURM_STEP_ID"}},
};

static struct text variable(const char *name) {
    return text_of(name ? getenv(name) : NULL);
}

static bool read_number(const char *name, uint32_t *result) {
    uint64_t number;
    if (!text_to_number(variable(name), 10, &number) || number > INT32_MAX)
        return false;
    *result = (uint32_t)number;
    return true;
}

void launcher_identify(struct process *process) {
    for (size_t i = 0; i < COUNT_OF(launchers); i++) {
        if (!read_number(launchers[i].rank, &process->rank))
            continue;
        read_number(launchers[i].size, &process->ranks);
        for (size_t j = 0; j < COUNT_OF(launchers[i].job); j++) {
            const struct text job = variable(launchers[i].job[j]);
            if (job.length > 0)
                process->run_id = hash_pair(process->run_id, hash_bytes(job.start, job.length));
        }
        return;
    }
}
