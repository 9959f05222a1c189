#include "runtime/features/one_file/one_file.h"

#include "base/message.h"
#include "base/pages.h"
#include "base/whole_file.h"
#include "profile/native.h"
#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/settings.h"
#include "runtime/features/heap/tracker.h"
#include "runtime/features/one_file/relay.h"
#include "runtime/features/one_file/roll.h"
#include "runtime/process/aftermath.h"
#include "runtime/process/lifecycle.h"
#include "runtime/process/rank.h"
#include "runtime/process/store.h"
#include "runtime/process/writer.h"

#include <errno.h>
#include <unistd.h>

enum { OBSTACLE_FINISHED = FIRST_CALLERS_OBSTACLE, OBSTACLE_RENUMBERED, OBSTACLE_NO_MEMORY };

static enum stage {
    STAGE_UNWANTED,
    STAGE_BEFORE_MPI,
    STAGE_UNKNOWN_MPI,
    STAGE_ENROLLED,
    STAGE_SETTLED,
} stage;

static const char *setting; /* as the user wrote it */
static struct roll roll;
static int signing_error;
static THREAD_LOCAL bool is_packing;

/* One rank's part in the gathering. */
struct gathering {
    const struct rank_channel *channel;
    struct whole_file own;
    struct obstacle obstacle;
    bool was_relayed;
    struct file_path draft; /* on rank 0: the whole file under a hidden name */
    int error;              /* of the file */
};

PRINTF_LIKE(1, 2) static void tell_failure(const char *format, ...) {
    char buffer[PATH_MAX + 200];
    struct output cause = output_to_string(buffer, sizeof buffer);
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&cause, format, arguments);
    va_end(arguments);
    message("%s, but each rank writes its own files: %s", setting, output_string(&cause));
}

void one_file_enrol(const struct rank_channel *channel) {
    if (!thread_enter())
        return;
    if (LOAD(stage) == STAGE_BEFORE_MPI) {
        if (channel)
            signing_error = roll_sign(&roll, rank_identity()->run_id, channel->rank, channel->size);
        PUBLISH(stage, channel ? STAGE_ENROLLED : STAGE_UNKNOWN_MPI);
    }
    thread_leave();
}

/* One rank tells: rank 0, or if that is not willing, the one that removed the roll. */
static void tell_gap(struct roll_result result) {
    static const char needs[] = "the setting, libphase_mpi.so and the same PROFILEDIR";
    if (roll.rank > 0 && !(result.has_removed_roll && result.gap == GAP_ABSENT && result.absent == 0))
        return;
    if (signing_error != 0)
        tell_failure("cannot write into %s: %s", roll.folder.text, error_text(signing_error));
    else if (result.gap == GAP_CONTESTED)
        tell_failure("another run of %u ranks has just used %s", roll.size, roll.folder.text);
    else if (result.gap == GAP_ABSENT)
        tell_failure("rank %u does not take part; every rank needs %s", result.absent, needs);
    else
        tell_failure("not all ranks take part; every rank needs %s, with no other run in it", needs);
}

static void tell_obstacle(const struct gathering *gathering) {
    static const char *const words[] = {
        [OBSTACLE_IN_MPI] = "got an error from MPI",
        [OBSTACLE_FINISHED] =
            "ended its profile before MPI_Finalize; leave out phase_finish, or call it later",
        [OBSTACLE_RENUMBERED] = "has set a node number that is not its MPI rank",
        [OBSTACLE_NO_MEMORY] = "has run out of memory",
    };
    const struct obstacle obstacle = gathering->obstacle;
    if (obstacle.reason != 0 && obstacle.reason < COUNT_OF(words))
        tell_failure("rank %u %s", obstacle.rank, words[obstacle.reason]);
    else
        tell_failure("cannot write the one file into %s: %s", roll.folder.text, error_text(gathering->error));
}

static void pack(const struct snapshot *snapshot, const void *context) {
    struct gathering *gathering = (struct gathering *)context;
    pages_close_reserve(); /* the bytes outlive this job */
    aftermath_begin(snapshot->profile);
    if (snapshot->profile->process.rank != gathering->channel->rank)
        gathering->obstacle.reason = OBSTACLE_RENUMBERED;
    else if (whole_file_write(&gathering->own, native_write, snapshot->profile) == 0)
        gathering->obstacle.reason = 0;
}

static void pack_own_profile(struct gathering *gathering) {
    gathering->obstacle.reason = lifecycle_finished_early() ? OBSTACLE_FINISHED : OBSTACLE_NO_MEMORY;
    tracker_conclude(false);
    is_packing = true;
    writer_run(ENDING_EXIT, 0, false, pack, gathering);
    is_packing = false;
}

static int relay_into(struct output *output, const void *context) {
    struct gathering *gathering = (struct gathering *)context;
    gathering->obstacle = relay_pass_on(gathering->channel, whole_file_text(&gathering->own),
                                        gathering->obstacle.reason, output);
    gathering->was_relayed = true;
    return gathering->obstacle.reason != 0 ? ECANCELED : 0;
}

static void publish(const struct snapshot *snapshot, const void *context) {
    struct gathering *gathering = (struct gathering *)context;
    gathering->error = store_gathered_run(snapshot->profile, gathering->draft.text);
}

/* The ranks are heard outside a writer job, which would block the signals that end a run. */
static bool write_file(struct gathering *gathering) {
    path_of_run_file(&gathering->draft, rank_identity()->run_id, roll.size, "draft");
    gathering->error = file_replace(gathering->draft.text, relay_into, gathering);
    if (!gathering->was_relayed)
        relay_into(NULL, gathering);
    if (gathering->error == 0) {
        gathering->error = ENOMEM;
        writer_run(ENDING_RUNNING, 0, false, publish, gathering);
    }
    if (gathering->error == 0)
        return true;
    unlink(gathering->draft.text);
    tell_obstacle(gathering);
    return false;
}

static void withdraw(const struct snapshot *snapshot, const void *context) {
    store_leave_to_rank_zero(snapshot->profile);
}

static void gather(const struct rank_channel *channel) {
    static struct gathering gathering;
    gathering.channel = channel;
    const bool is_open = channel->open();
    if (channel->rank == 0)
        roll_remove_verdict(&roll);
    if (!is_open) {
        if (channel->rank == 0)
            tell_failure("MPI gave no communicator to gather them");
        return;
    }
    pack_own_profile(&gathering);
    if (channel->rank > 0)
        relay_into(NULL, &gathering);
    const bool is_written = relay_share_result(channel, channel->rank == 0 && write_file(&gathering));
    channel->close();
    whole_file_free(&gathering.own);
    if (is_written)
        rank_keep_for_good();
    if (is_written && channel->rank > 0)
        writer_run(ENDING_RUNNING, 0, false, withdraw, NULL);
}

/* This does not go through thread_enter: after phase_finish, the others still count on this rank. */
void one_file_gather(const struct rank_channel *channel) {
    if (ACQUIRE(stage) != STAGE_ENROLLED)
        return;
    STORE(stage, STAGE_SETTLED);
    const int saved_errno = errno;
    const bool was_inside = thread_set_inside(true);
    const struct roll_result result = roll_settle(&roll);
    if (result.all_gather)
        gather(channel);
    else
        tell_gap(result);
    thread_set_inside(was_inside);
    errno = saved_errno;
}

/* Regions that are open around MPI_Finalize count as stopped there. If one never is, its rank finds that
 * violation at exit and writes again. */
static bool mark_as_gathered(struct snapshot *snapshot) {
    struct profile *profile = snapshot->profile;
    if (!is_packing || profile->process.ending != ENDING_EXIT)
        return true;
    profile->process.flags |= PROCESS_GATHERED;
    for (size_t i = 0; i < profile->nodes.count; i++)
        profile->nodes.items[i].flags &= ~(uint32_t)NODE_OPEN;
    return true;
}

/* After phase_finish, MPI_Finalize may yet come. */
static void tell_if_never_gathered(const struct profile *profile) {
    const enum stage reached = ACQUIRE(stage);
    const bool has_ended_in_mpi = reached == STAGE_ENROLLED && !lifecycle_finished_early();
    if (has_ended_in_mpi)
        roll_abandon(&roll);
    if (profile->process.rank > 0 || (profile->process.flags & PROCESS_ONLY_SAMPLED))
        return;
    if (reached == STAGE_BEFORE_MPI)
        tell_failure(
            "no MPI_Init was seen; that takes a shared MPI, and 'phase run --parallel' or libphase_mpi.so");
    else if (reached == STAGE_UNKNOWN_MPI)
        tell_failure("gathering takes Open MPI, an MPI of the MPICH family, or one with the standard ABI");
    else if (has_ended_in_mpi)
        tell_failure("rank 0 ended before MPI_Finalize");
}

static void read_setting(void) {
    const bool is_merged = text_is_any_case(text_of(setting_text("TAU_PROFILE_FORMAT")), "merged");
    const bool is_wanted = setting_flag("PHASE_ONE_FILE", is_merged) && store_writes_profile();
    setting = is_merged ? "TAU_PROFILE_FORMAT is merged" : "PHASE_ONE_FILE is set";
    STORE(stage, is_wanted ? STAGE_BEFORE_MPI : STAGE_UNWANTED);
}

static void leave_run(void) {
    stage = STAGE_UNWANTED;
}

const struct feature one_file_feature = {
    .start = read_setting,
    .after_fork = leave_run,
    .snapshot = mark_as_gathered,
    .last_written = tell_if_never_gathered,
};
