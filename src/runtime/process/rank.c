#include "runtime/process/rank.h"

#include "base/clock.h"
#include "base/message.h"
#include "profile/launcher.h"
#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/snapshot.h"

#include <unistd.h>

static struct process identity;
static bool program_has_set_rank;
static bool is_rank_final;

__attribute__((constructor(101))) static void note_loading(void) {
    if (identity.loaded_ns == 0)
        identity.loaded_ns = (uint64_t)clock_ns(CLOCK_REALTIME);
}

static void note_start(void) {
    note_loading(); /* in case another constructor came first */
    identity.pid = (uint32_t)getpid();
    identity.started_ns = (uint64_t)clock_ns(CLOCK_REALTIME);
}

static void ask_launcher(void) {
    note_start();
    launcher_identify(&identity);
}

const struct process *rank_identity(void) {
    return &identity;
}

void rank_learn_from_mpi(uint32_t rank, uint32_t size) {
    if (!LOAD(program_has_set_rank))
        STORE(identity.rank, rank);
    STORE(identity.ranks, size);
    STORE(identity.flags, identity.flags & ~(uint32_t)PROCESS_MAY_BE_ALONE);
}

static int set_number(uint32_t *field, int64_t number, const char *what) {
    if (!thread_enter())
        return 0;
    if (number >= 0 && number <= INT32_MAX)
        STORE(*field, (uint32_t)number);
    else
        message("%ld cannot be a %s; keeping %u", number, what, LOAD(*field));
    return thread_leave();
}

void rank_keep_for_good(void) {
    STORE(is_rank_final, true);
}

int rank_set(int64_t rank) {
    if (LOAD(is_rank_final) && rank != LOAD(identity.rank)) {
        message("the profile of rank %u is in the run's one file already; it cannot become %ld",
                LOAD(identity.rank), rank);
        return 0;
    }
    STORE(program_has_set_rank, true);
    return set_number(&identity.rank, rank, "rank");
}

int rank_set_context(int64_t context) {
    return set_number(&identity.context, context, "context");
}

static bool describe(struct snapshot *snapshot) {
    struct process *process = &snapshot->profile->process;
    process->rank = LOAD(identity.rank);
    process->ranks = LOAD(identity.ranks);
    process->context = LOAD(identity.context);
    process->pid = identity.pid;
    process->run_id = identity.run_id;
    process->started_ns = identity.started_ns;
    process->loaded_ns = identity.loaded_ns;
    process->family = identity.family;
    process->flags |= LOAD(identity.flags) | (LOAD(runtime_gate) & GATE_UNCALLED ? PROCESS_ONLY_SAMPLED : 0);
    return true;
}

static void leave_run(void) {
    is_rank_final = false;
    identity.loaded_ns = 0;
    note_start();
    identity.ranks = identity.flags = 0;
    identity.family = identity.pid;
}

const struct feature rank_feature = {.start = ask_launcher, .start_child = leave_run, .snapshot = describe};
