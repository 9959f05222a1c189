#include "profile/launcher.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

struct launcher {
    const char *rank;
    const char *size;
    const char *job[5]; /* those that are set are equal on all ranks, and one is new for each run */
    bool is_set_by_srun;
    const char *only_with; /* a variable, or NULL */
};

/* A launcher leaves the variables of an outer one as they are, so the likely inner ones come first. Slurm is
 * last: under mpirun in a batch job, its variables describe the launcher's daemon, not the rank. */
static const struct launcher launchers[] = {
    {"GFORTRAN_IMAGE_NUM", "GFORTRAN_NUM_IMAGES", {"GFORTRAN_SHMEM_PPID"}},
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", {"PMIX_NAMESPACE", "SLURM_JOB_ID"}},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", {"MPIRUN_ID", "SLURM_JOB_ID"}},
    {"MVP_COMM_WORLD_RANK", "MVP_COMM_WORLD_SIZE", {"MPIRUN_ID", "SLURM_JOB_ID"}},
    {"PMI_ID", NULL, {"I_MPI_HYDRA_UUID", "SLURM_JOB_ID"}, .only_with = "PMI_PORT"},
    {"PMI_RANK",
     "PMI_SIZE",
     {"PMI_JOBID", "SLURM_JOB_ID", "I_MPI_HYDRA_UUID", "PALS_APID", "FLUX_JOB_ID"},
     true},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE", {"FLUX_JOB_ID", "FLUX_JOB_ID_PATH"}},
    {"PALS_RANKID", NULL, {"PALS_APID"}},
    {"JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE", {"PMIX_NAMESPACE", "LSB_JOBID"}},
    {"PMIX_RANK", NULL, {"PMIX_NAMESPACE"}, true},
    {"ALPS_APP_PE", NULL, {"ALPS_APP_ID"}},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", {"SLURM_JOB_ID", "SLURM_STEP_ID"}, true},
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

static const struct launcher *read_rank(struct process *process) {
    for (const struct launcher *launcher = launchers; launcher < launchers + COUNT_OF(launchers); launcher++)
        if ((!launcher->only_with || getenv(launcher->only_with)) &&
            read_number(launcher->rank, &process->rank))
            return launcher;
    return NULL;
}

static void read_size(const struct launcher *launcher, struct process *process) {
    uint32_t tasks = 0;
    read_number("SLURM_STEP_NUM_TASKS", &tasks);
    if (!read_number(launcher->size, &process->ranks) && launcher->is_set_by_srun &&
        text_begins(variable("PMIX_NAMESPACE"), "slurm.pmix."))
        process->ranks = tasks;
    /* The tasks of an srun inside that shell inherit the variable, so it proves nothing. */
    if (launcher->is_set_by_srun && getenv("SLURM_PTY_PORT") && process->rank == 0 && process->ranks == tasks)
        process->flags |= PROCESS_MAY_BE_ALONE;
}

static void read_job(const struct launcher *launcher, struct process *process) {
    for (size_t i = 0; i < COUNT_OF(launcher->job); i++) {
        const struct text job = variable(launcher->job[i]);
        if (job.length > 0)
            process->run_id = hash_pair(process->run_id, hash_bytes(job.start, job.length));
    }
}

/* Hydra gives no id. If all ranks are on one host, the process at the other end of their sockets serves as
 * one. */
static void read_hydra_job(struct process *process) {
    uint32_t descriptor, local_ranks;
    struct ucred proxy;
    socklen_t size = sizeof proxy;
    if (read_number("PMI_FD", &descriptor) && read_number("MPI_LOCALNRANKS", &local_ranks) &&
        local_ranks == process->ranks &&
        getsockopt((int)descriptor, SOL_SOCKET, SO_PEERCRED, &proxy, &size) == 0 && proxy.pid > 0)
        process->run_id = hash_pair(process->run_id, (uint64_t)proxy.pid);
}

void launcher_identify(struct process *process) {
    enum { FAMILIES = 1000000000 };
    process->family = (uint32_t)getpid();
    const struct launcher *launcher = read_rank(process);
    if (!launcher)
        return;
    read_size(launcher, process);
    read_job(launcher, process);
    if (strcmp(launcher->rank, "PMI_RANK") == 0)
        read_hydra_job(process);
    /* A batch script has Slurm's rank 0 and no size. */
    const bool is_script =
        launcher == &launchers[COUNT_OF(launchers) - 1] && process->ranks + process->rank == 0;
    if (process->ranks != 1 && !is_script && !(process->flags & PROCESS_MAY_BE_ALONE))
        process->family = process->run_id != 0 ? (uint32_t)(process->run_id % FAMILIES) : (uint32_t)getppid();
    if (text_is(variable("PMI_SPAWNED"), "1") || getenv("OMPI_PARENT_PORT")) {
        process->flags |= PROCESS_SPAWNED;
        process->run_id = hash_pair(process->run_id, PROCESS_SPAWNED); /* Hydra gives them their parents' */
    }
}
