#include "runtime/process/tenancy.h"

#include "base/files.h"
#include "runtime/core/feature.h"
#include "runtime/process/claim.h"
#include "runtime/process/neighbours.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifndef F_OFD_SETLK /* before glibc 2.20 */
#define F_OFD_SETLK 37
#endif

enum { PAUSE_NS = 1000000, MOST_PAUSES = 60000, MOST_PROGRAM_BYTES = 48, MOST_ATTEMPTS = 1000 };

static const struct subfolder top = {""};
static struct file_path from, to;
static struct {
    bool exists;
    struct subfolder subfolder;
    uint32_t rank;
} last_written;

static bool is_at(int descriptor, const char *path) {
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

/* Gives -1 where there are no locks, or after a minute: the writing goes on. The lock belongs to the
 * descriptor, so it also parts two copies of libphase in one process. */
static int lock_rank(uint32_t rank) {
    path_of_lock(&from, rank);
    for (uint32_t pauses = 0; from.error == 0 && pauses < MOST_PAUSES; pauses++) {
        const int descriptor = open(from.text, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
        if (descriptor < 0)
            break;
        const int error = fcntl(descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0 ? 0 : errno;
        if (error == 0 && is_at(descriptor, from.text))
            return descriptor;
        close(descriptor);
        if (error != 0 && error != EAGAIN && error != EACCES) {
            unlink(from.text);
            break;
        }
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    }
    return -1;
}

static void unlock_rank(int *descriptor, uint32_t rank) {
    if (*descriptor < 0)
        return;
    path_of_lock(&from, rank);
    unlink(from.text);
    close(*descriptor);
    *descriptor = -1;
}

static struct subfolder name_subfolder(const struct profile *profile, uint32_t attempt) {
    const struct process *process = &profile->process;
    struct text program = profile_metadata(profile, "Executable");
    for (struct text rest = program; rest.length > 0;)
        program = text_split(&rest, "/");
    struct subfolder subfolder;
    struct output text = output_to_string(subfolder.name, sizeof subfolder.name);
    for (size_t i = 0; i < MIN(program.length, MOST_PROGRAM_BYTES); i++) {
        const char byte = program.start[i];
        const bool is_letter = ((byte | ' ') >= 'a' && (byte | ' ') <= 'z') || (byte >= '0' && byte <= '9');
        put_bytes(&text, is_letter || (i > 0 && char_is_among(byte, "+-.")) ? &byte : "_", 1);
    }
    put_format(&text, "%s-%u", program.length > 0 ? "" : "program",
               process->family ? process->family : process->pid);
    if (attempt > 0)
        put_format(&text, ".%u", process->family == process->pid ? attempt + 1 : process->pid + attempt - 1);
    output_string(&text);
    return subfolder;
}

/* One whose profile of that rank is the process's own, or missing, or ended before `since_ns`. */
static struct subfolder find_subfolder(const struct profile *profile, uint64_t since_ns) {
    for (uint32_t attempt = 0;; attempt++) {
        const struct subfolder subfolder = name_subfolder(profile, attempt);
        struct process theirs;
        if (attempt == MOST_ATTEMPTS || !neighbour_read_head(&subfolder, profile->process.rank, &theirs) ||
            neighbour_is(&theirs, &profile->process) || neighbour_ended_before(&subfolder, &theirs, since_ns))
            return subfolder;
    }
}

/* Moves `from` to `to`, or removes it. */
static void transfer(bool is_kept) {
    if (from.error == 0 && !is_kept)
        unlink(from.text);
    else if (from.error == 0 && to.error == 0)
        rename(from.text, to.text);
}

static void transfer_metric(const struct profile *profile, uint32_t metric, const struct subfolder *source,
                            const struct subfolder *target) {
    const char *folder = paths_metric_folder(profile, metric);
    path_of_folder(&from, source, folder);
    path_of_folder(&to, target ? target : source, folder);
    if (target && folder && to.error == 0 && access(from.text, F_OK) == 0)
        mkdir(to.text, 0777);
    for (uint32_t thread = 0; thread < profile->threads.count; thread++) {
        path_of_tau_file(&from, source, folder, text_of("profile"), &profile->process, thread);
        path_of_tau_file(&to, target ? target : source, folder, text_of("profile"), &profile->process,
                         thread);
        transfer(target);
    }
    path_of_folder(&from, source, folder);
    if (folder && source->name[0])
        rmdir(from.text);
}

/* With no target, the files are removed. */
static void transfer_files(const struct profile *profile, const struct subfolder *source,
                           const struct subfolder *target) {
    transfer_metric(profile, WALL_TIME, source, target);
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        transfer_metric(profile, metric, source, target);
    path_of_profile(&from, source, profile->process.rank);
    path_of_profile(&to, target ? target : source, profile->process.rank);
    transfer(target);
    path_of_folder(&from, source, NULL);
    if (source->name[0])
        rmdir(from.text);
}

/* False if its files are still there. */
static bool move_aside(uint32_t rank, uint64_t since_ns) {
    struct profile theirs = {0};
    bool has_room = neighbour_read(&top, rank, &theirs);
    if (has_room) {
        const struct subfolder subfolder =
            find_subfolder(&theirs, MIN(since_ns, process_began_ns(&theirs.process)));
        path_of_folder(&to, &subfolder, NULL);
        has_room = to.error == 0 && make_directories(to.text) == 0;
        if (has_room)
            transfer_files(&theirs, &top, &subfolder);
    }
    profile_free(&theirs);
    return has_room;
}

enum standing_towards { MAY_REPLACE, MOVES_ASIDE, YIELDS };

static enum standing_towards stand_towards(const struct process *ours, const struct process *theirs) {
    if (neighbour_is(ours, theirs) || (claim_is_in_force() && (theirs->flags & PROCESS_ONLY_SAMPLED)))
        return MAY_REPLACE;
    if (neighbour_ended_before(&top, theirs, process_began_ns(ours)))
        return neighbour_has_same_driver(ours, theirs) ? MOVES_ASIDE : MAY_REPLACE;
    return process_began_ns(ours) < process_began_ns(theirs) ? MOVES_ASIDE : YIELDS;
}

static bool are_rivals(const struct process *a, const struct process *b) {
    return !processes_share_run(a, b) &&
           !(claim_is_in_force() && ((a->flags | b->flags) & PROCESS_ONLY_SAMPLED));
}

/* Replaces the standing of a later rank towards its own counterpart, if a rank 0 has already settled whose
 * the folder is. */
static enum standing_towards follow_rank_zero(const struct process *ours, const struct process *theirs,
                                              enum standing_towards standing) {
    struct process holder;
    if (ours->rank == 0 || !neighbour_read_head(&top, 0, &holder))
        return standing;
    if (processes_share_run(ours, &holder))
        return standing == YIELDS && are_rivals(ours, theirs) ? MOVES_ASIDE : standing;
    return are_rivals(ours, &holder) && !neighbour_ended_before(&top, &holder, process_began_ns(ours))
               ? YIELDS
               : standing;
}

void tenancy_begin(struct tenancy *tenancy, const struct profile *profile) {
    const struct process *ours = &profile->process;
    *tenancy = (struct tenancy){paths_home(), -1};
    if (tenancy->subfolder.name[0])
        return;
    tenancy->lock = lock_rank(ours->rank);
    struct process theirs;
    const bool is_taken = neighbour_read_head(&top, ours->rank, &theirs);
    const enum standing_towards standing =
        follow_rank_zero(ours, &theirs, is_taken ? stand_towards(ours, &theirs) : MAY_REPLACE);
    if (standing == MAY_REPLACE)
        return;
    if (standing == YIELDS || !move_aside(ours->rank, process_began_ns(ours)))
        tenancy->subfolder = find_subfolder(
            profile, MIN(process_began_ns(ours), is_taken ? process_began_ns(&theirs) : UINT64_MAX));
    const bool has_yielded_before =
        last_written.exists && last_written.subfolder.name[0] && standing == YIELDS;
    if (ours->rank == 0 && are_rivals(ours, &theirs) && !has_yielded_before) {
        tenancy->ranks_to_sort = MAX(ours->ranks, theirs.ranks);
        tenancy->since_ns = MIN(process_began_ns(ours), process_began_ns(&theirs));
    }
}

static void bring_back(const struct subfolder *subfolder, uint32_t rank, const struct process *holder) {
    struct profile profile = {0};
    if (neighbour_read(subfolder, rank, &profile) && processes_share_run(&profile.process, holder))
        transfer_files(&profile, subfolder, &top);
    profile_free(&profile);
}

/* Ranks of either run may have written before it was clear which holds the folder. */
static void sort_ranks(const struct tenancy *tenancy) {
    struct profile holder = {0};
    const uint32_t ranks =
        tenancy->ranks_to_sort > 1 && neighbour_read(&top, 0, &holder) ? tenancy->ranks_to_sort : 0;
    const struct subfolder own = name_subfolder(&holder, 0);
    for (uint32_t rank = 1; rank < ranks; rank++) {
        int lock = lock_rank(rank);
        struct process there;
        const bool is_stale =
            !neighbour_read_head(&top, rank, &there) || there.written_ns < tenancy->since_ns;
        if (is_stale ||
            (!processes_share_run(&there, &holder.process) && move_aside(rank, tenancy->since_ns)))
            bring_back(&own, rank, &holder.process);
        unlock_rank(&lock, rank);
    }
    profile_free(&holder);
}

/* Its rank has changed since, or who holds the folder. */
static void remove_earlier_files(const struct process *ours) {
    int lock = last_written.subfolder.name[0] ? -1 : lock_rank(last_written.rank);
    struct profile earlier = {0};
    struct process head;
    if (neighbour_read_head(&last_written.subfolder, last_written.rank, &head) && neighbour_is(&head, ours) &&
        neighbour_read(&last_written.subfolder, last_written.rank, &earlier))
        transfer_files(&earlier, &last_written.subfolder, NULL);
    profile_free(&earlier);
    unlock_rank(&lock, last_written.rank);
}

void tenancy_end(struct tenancy *tenancy, const struct profile *profile, bool was_written) {
    const struct process *ours = &profile->process;
    unlock_rank(&tenancy->lock, ours->rank);
    if (!was_written)
        return;
    sort_ranks(tenancy);
    if (last_written.exists && (last_written.rank != ours->rank ||
                                strcmp(last_written.subfolder.name, tenancy->subfolder.name) != 0))
        remove_earlier_files(ours);
    last_written.exists = true;
    last_written.subfolder = tenancy->subfolder;
    last_written.rank = ours->rank;
}

bool tenancy_may_have_files(const struct process *ours) {
    struct process theirs;
    return last_written.exists || neighbour_read_head(&top, ours->rank, &theirs);
}

void tenancy_clear(const struct tenancy *tenancy, const struct process *ours) {
    struct profile replaced = {0};
    if (neighbour_read(&tenancy->subfolder, ours->rank, &replaced))
        transfer_files(&replaced, &tenancy->subfolder, NULL);
    profile_free(&replaced);
}

void tenancy_keep_written(void) {
    last_written.exists = false;
}

/* What the parent of a fork wrote is not the child's to remove. */
const struct feature tenancy_feature = {.after_fork = tenancy_keep_written};
