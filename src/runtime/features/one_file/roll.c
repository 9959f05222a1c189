#include "runtime/features/one_file/roll.h"

#include "base/clock.h"
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 5, PAUSE_NS = 20000000, SLOTS_PER_READ = 1024 };

/* Ranks leave MPI_Init together, so only their hosts' clocks set their signatures apart. One that is further
 * off is of an earlier or a later run. */
static const uint64_t same_run_ns = 30 * (uint64_t)NS_PER_SECOND;

static bool is_within(uint64_t signature, const struct roll *roll, uint64_t distance_ns) {
    return MAX(signature, roll->signature) - MIN(signature, roll->signature) <= distance_ns;
}

static off_t offset_of(uint32_t slot) {
    return (off_t)slot * (off_t)sizeof(uint64_t);
}

/* 0 if it is empty. */
static uint64_t read_slot(int descriptor, uint32_t slot) {
    uint64_t signature = 0;
    return pread(descriptor, &signature, sizeof signature, offset_of(slot)) == sizeof signature ? signature
                                                                                                : 0;
}

/* Through an output, which keeps a limit on the size of files from raising a signal. */
static int write_slot(int descriptor, uint32_t slot, uint64_t signature) {
    char buffer[sizeof signature];
    struct output output = output_to_descriptor(descriptor, buffer, sizeof buffer);
    put_bytes(&output, (const char *)&signature, sizeof signature);
    return lseek(descriptor, offset_of(slot), SEEK_SET) < 0 ? errno : output_flush(&output);
}

static int open_file(const struct file_path *path, int flags) {
    return open(path->text, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
}

/* Without O_DSYNC, NFS may write a whole cached page, and with it old contents of other ranks' slots. */
static int open_for_signing(const struct roll *roll) {
    return open_file(&roll->path, O_RDWR | O_CREAT | O_DSYNC);
}

/* A verdict must last until the slowest rank of its run has seen it, which may be hours. So that a later run
 * with the same id leaves it alone, its name has the period in which its maker signed: this rank's own, or
 * one next to that. */
static void name_verdict(struct roll *roll, int64_t periods_later) {
    char suffix[40];
    struct output text = output_to_string(suffix, sizeof suffix);
    put_format(&text, "%ld.verdict", (int64_t)(roll->signature / same_run_ns) + periods_later);
    path_of_run_file(&roll->verdict, roll->run_id, roll->size, output_string(&text));
}

int roll_sign(struct roll *roll, uint64_t run_id, uint32_t rank, uint32_t size) {
    roll->run_id = run_id;
    roll->rank = rank;
    roll->size = size;
    roll->signature = (uint64_t)clock_ns(CLOCK_REALTIME);
    roll->signed_at_ns = clock_ns(CLOCK_MONOTONIC);
    path_of_folder(&roll->folder, &(struct subfolder){""}, NULL);
    path_of_run_file(&roll->path, run_id, size, "roll");
    name_verdict(roll, 0);
    if (roll->verdict.error)
        return roll->verdict.error;
    int descriptor = open_for_signing(roll);
    if (descriptor < 0 && errno == ENOENT) {
        const int error = make_directories(roll->folder.text);
        if (error != 0)
            return error;
        descriptor = open_for_signing(roll);
    }
    if (descriptor < 0)
        return errno;
    /* Not every launcher gives each run an id of its own. The signatures of two runs must not add up to a
     * complete roll, and one's verdict must not replace the other's. So a rank that finds its slot or its
     * verdict's name taken spoils the roll, by signing in the slot after the last. */
    const bool is_contested =
        is_within(read_slot(descriptor, rank), roll, 2 * same_run_ns) || is_regular_file(roll->verdict.text);
    const int error = write_slot(descriptor, is_contested ? size : rank, roll->signature);
    close(descriptor);
    return error;
}

/* The roll's size if there is none. */
static uint32_t first_absent(const struct roll *roll, int descriptor) {
    uint64_t slots[SLOTS_PER_READ];
    uint32_t rank = 0;
    for (ssize_t got; rank < roll->size && (got = pread(descriptor, slots, sizeof slots, offset_of(rank))) >=
                                               (ssize_t)sizeof *slots;)
        for (size_t i = 0; i < (size_t)got / sizeof *slots && rank < roll->size; i++, rank++)
            if (!is_within(slots[i], roll, same_run_ns))
                return rank;
    return rank;
}

/* True if the roll is there and complete. */
static bool check_roll(const struct roll *roll, struct roll_result *result) {
    const int descriptor = open_file(&roll->path, O_RDONLY);
    if (descriptor < 0) {
        result->gap = GAP_UNKNOWN;
        return false;
    }
    result->absent = first_absent(roll, descriptor);
    const uint64_t own = read_slot(descriptor, roll->rank);
    const bool is_contested = is_within(read_slot(descriptor, roll->size), roll, 2 * same_run_ns) ||
                              (own != 0 && own != roll->signature);
    close(descriptor);
    result->gap = is_contested ? GAP_CONTESTED : GAP_ABSENT;
    return !is_contested && result->absent == roll->size;
}

/* A verdict that a killed run has left lacks this rank's signature. */
static bool is_our_verdict(const struct roll *roll) {
    const int descriptor = open_file(&roll->verdict, O_RDONLY);
    if (descriptor < 0) /* a process with no descriptor left must not let the others wait */
        return (errno == EMFILE || errno == ENFILE) && is_regular_file(roll->verdict.text);
    const bool is_ours = read_slot(descriptor, roll->rank) == roll->signature;
    close(descriptor);
    return is_ours;
}

static bool find_verdict(struct roll *roll) {
    /* Opening the folder makes NFS forget that the name was missing. */
    const int folder = open(roll->folder.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0)
        close(folder);
    static const int64_t periods[] = {0, -1, 1};
    for (size_t i = 0; i < COUNT_OF(periods); i++) {
        name_verdict(roll, periods[i]);
        if (is_our_verdict(roll))
            return true;
    }
    return false;
}

static void pause_for(int64_t ns) {
    nanosleep(&(struct timespec){ns / NS_PER_SECOND, ns % NS_PER_SECOND}, NULL);
}

/* One reader is enough, and the roll grows with the run. So the low ranks get a start: a microsecond for each
 * slot, and that again for each doubling of the rank. */
static void let_lower_ranks_read(const struct roll *roll) {
    for (uint32_t rank = roll->rank; rank > 0; rank /= 2)
        pause_for((int64_t)roll->size * 1000);
}

struct roll_result roll_settle(struct roll *roll) {
    struct roll_result result = {0};
    if (roll->verdict.error)
        return result;
    let_lower_ranks_read(roll);
    if (find_verdict(roll))
        return (struct roll_result){.all_gather = true};
    name_verdict(roll, 0);
    const int64_t deadline_ns = roll->signed_at_ns + PATIENCE_SECONDS * (int64_t)NS_PER_SECOND;
    bool is_complete;
    while (!(is_complete = check_roll(roll, &result)) && result.gap == GAP_ABSENT &&
           result.absent != roll->rank && clock_ns(CLOCK_MONOTONIC) < deadline_ns)
        pause_for(PAUSE_NS);
    if (!is_complete || rename(roll->path.text, roll->verdict.text) != 0)
        result.has_removed_roll = unlink(roll->path.text) == 0;
    if (is_complete)
        result.gap = GAP_UNKNOWN;
    result.all_gather = find_verdict(roll);
    return result;
}

void roll_abandon(const struct roll *roll) {
    if (!roll->verdict.error)
        unlink(roll->path.text);
}

void roll_remove_verdict(const struct roll *roll) {
    unlink(roll->verdict.text);
}
