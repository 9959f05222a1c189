#include "runtime/rank.h"

#include "base/clock.h"
#include "base/message.h"
#include "runtime/feature.h"
#include "runtime/thread.h"

#include <stdlib.h>
#include <unistd.h>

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

static struct process identity;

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

static void note_start(void) {
    identity.pid = (uint32_t)getpid();
    identity.started_ns = (uint64_t)clock_ns(CLOCK_REALTIME);
}

static void ask_launcher(void) {
    note_start();
    for (size_t i = 0; i < COUNT_OF(launchers); i++) {
        if (!read_number(launchers[i].rank, &identity.rank))
            continue;
        read_number(launchers[i].size, &identity.ranks);
        for (size_t j = 0; j < COUNT_OF(launchers[i].job); j++) {
            const struct text job = variable(launchers[i].job[j]);
            if (job.length > 0)
                identity.run_id = hash_pair(identity.run_id, hash_bytes(job.start, job.length));
        }
        return;
    }
}

static int set_number(uint32_t *field, int64_t number, const char *what) {
    if (!thread_enter())
        return 0;
    if (number >= 0 && number <= INT32_MAX)
        STORE(*field, (uint32_t)number);
    else
        message("%ld cannot be a %s; keeping %u", number, what, LOAD(*field));
    thread_leave();
    return 0;
}

int rank_set(int64_t rank) {
    return set_number(&identity.rank, rank, "rank");
}

int rank_set_context(int64_t context) {
    return set_number(&identity.context, context, "context");
}

void rank_describe(struct process *process) {
    process->rank = LOAD(identity.rank);
    process->ranks = identity.ranks;
    process->context = LOAD(identity.context);
    process->pid = identity.pid;
    process->run_id = identity.run_id;
    process->started_ns = identity.started_ns;
}

static void leave_run(void) {
    note_start();
    identity.ranks = 0;
}

static const struct feature rank_feature = {.start = ask_launcher, .start_child = leave_run};
REGISTER(feature, rank_feature);
