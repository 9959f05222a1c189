#include "runtime/process/neighbours.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/whole_file.h"
#include "profile/native.h"
#include "runtime/process/proc.h"

#include <errno.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { HEAD_SIZE = 1024, FIRST_READ_SIZE = 1 << 20, MOST_ANCESTORS = 16, CLOCK_SKEW_NS = 2 * NS_PER_SECOND };

static struct file_path path;

/* Opening anything but a file could block. */
static bool find_profile(const struct subfolder *subfolder, uint32_t rank) {
    path_of_profile(&path, subfolder, rank);
    return path.error == 0 && is_regular_file(path.text);
}

bool neighbour_read_head(const struct subfolder *subfolder, uint32_t rank, struct process *process) {
    char head[HEAD_SIZE];
    struct read_error error;
    *process = (struct process){0};
    return find_profile(subfolder, rank) &&
           native_read_process((struct text){head, file_read_start(path.text, head, sizeof head)}, process,
                               &error) &&
           process->rank == rank;
}

/* The profiles of all other ranks may follow it, so only as much is read as it takes. Empty after an error.
 */
static struct text read_first_profile(struct whole_file *file) {
    for (size_t limit = FIRST_READ_SIZE;; limit *= 8) {
        const int error = whole_file_read(file, path.text, limit);
        const struct text text = whole_file_text(file);
        const char *marker = text_find(text, "\nend ");
        const char *end = marker ? text_find(text_from(text, marker + 1), "\n") : NULL;
        if (end)
            return text_between(text.start, end + 1);
        if (error != EFBIG)
            return error == 0 ? text : text_of("");
    }
}

bool neighbour_read(const struct subfolder *subfolder, uint32_t rank, struct profile *profile) {
    struct whole_file file = {0};
    struct read_error error;
    const bool is_read =
        find_profile(subfolder, rank) && native_read(read_first_profile(&file), profile, &error);
    whole_file_free(&file);
    return is_read;
}

/* A process that began later has only inherited the pid. */
static bool has_run_since(uint32_t pid, uint64_t time_ns) {
    char state = 'Z';
    const uint64_t ticks = proc_field_of(pid, STAT_START_TICKS, &state);
    const uint64_t boot_ns = (uint64_t)(clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_BOOTTIME));
    return ticks != UNAVAILABLE && state != 'Z' &&
           boot_ns + ticks * (NS_PER_SECOND / (uint64_t)sysconf(_SC_CLK_TCK)) <= time_ns;
}

static bool is_of_this_host(const struct subfolder *subfolder, uint32_t rank) {
    struct profile profile = {0};
    struct utsname system;
    const bool is_ours = uname(&system) == 0 && neighbour_read(subfolder, rank, &profile) &&
                         text_is(profile_metadata(&profile, "Hostname"), system.nodename);
    profile_free(&profile);
    return is_ours;
}

bool neighbour_ended_before(const struct subfolder *subfolder, const struct process *theirs,
                            uint64_t time_ns) {
    if (theirs->written_ns >= time_ns) /* a file from the future says nothing about the present */
        return theirs->written_ns > (uint64_t)clock_ns(CLOCK_REALTIME) + CLOCK_SKEW_NS;
    return theirs->ending == ENDING_EXIT || theirs->ending == ENDING_STRICT ||
           !has_run_since(theirs->pid, process_began_ns(theirs)) || !is_of_this_host(subfolder, theirs->rank);
}

static bool look_for_library(struct text line, void *is_found) {
    *(bool *)is_found = text_find(line, "/libphase.so");
    return !*(bool *)is_found;
}

static bool has_library(uint32_t pid) {
    struct output text = output_to_string(path.text, sizeof path.text);
    put_format(&text, "/proc/%u/maps", pid);
    char line[1024];
    bool is_found = false;
    file_each_line_with(output_string(&text), line, sizeof line, look_for_library, &is_found);
    return is_found;
}

/* What MPI_Comm_spawn starts is a child of the launcher, which is as old as the program that asked for it. */
bool neighbour_has_same_driver(const struct process *ours, const struct process *theirs) {
    uint32_t ancestors[MOST_ANCESTORS];
    const size_t count = proc_list_ancestors(ancestors, COUNT_OF(ancestors));
    for (size_t i = 0; i < count; i++)
        if (has_run_since(ancestors[i], process_began_ns(theirs)) &&
            ((i == 0 && (ours->flags & theirs->flags & PROCESS_SPAWNED)) || has_library(ancestors[i])))
            return true;
    return false;
}
