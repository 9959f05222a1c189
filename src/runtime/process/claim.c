#include "runtime/process/claim.h"

#include "base/clock.h"
#include "base/output.h"
#include "profile/contracts/standing.h"
#include "runtime/core/feature.h"
#include "runtime/core/settings.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

static char standings_path[PATH_MAX];
static uint64_t counted_cpu_ns;

static struct standing standing_of(const struct profile *profile) {
    struct standing standing = {.class = STANDING_CALLS_LIBPHASE,
                                .cpu_ns = (uint64_t)clock_ns(CLOCK_PROCESS_CPUTIME_ID)};
    standing.signal = profile->process.signal;
    if (profile->process.flags & PROCESS_ONLY_SAMPLED)
        standing.class = profile->process.ranks > 0 ? STANDING_MPI_RANK : STANDING_ANY_PROCESS;
    for (size_t i = 0; i < profile->code.samples.count; i++)
        standing.measured_ns += profile->code.samples.items[i].cpu_ns;
    if (profile->heap.overviews.count > 0 && profile->code.samplings.count == 0)
        standing.measured_ns = standing.cpu_ns;
    if (profile->heap.overviews.count > 0 && (profile->heap.overviews.items[0].flags & HEAP_HAS_LINES))
        standing.measured_ns += NS_PER_SECOND;
    return standing;
}

static bool must_yield(const struct standing *ours, const struct standing *theirs) {
    if (ours->class != theirs->class || ours->class == STANDING_CALLS_LIBPHASE)
        return ours->class < theirs->class;
    return ours->measured_ns != theirs->measured_ns ? ours->measured_ns < theirs->measured_ns
                                                    : ours->cpu_ns < theirs->cpu_ns;
}

bool claim_take(int *descriptor, const struct profile *profile) {
    *descriptor = -1;
    if (!standings_path[0])
        return true;
    const struct standing ours = standing_of(profile);
    *descriptor = open(standings_path, O_RDWR | O_CLOEXEC);
    /* This process has outlived 'phase run', or is on a machine that lacks the folder. */
    if (*descriptor < 0)
        return ours.class > STANDING_ANY_PROCESS || ours.measured_ns >= NS_PER_SECOND;
    struct standing theirs = {0};
    const off_t at = (off_t)(profile->process.rank * sizeof theirs);
    fcntl(*descriptor, F_SETLKW,
          &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = at, .l_len = sizeof theirs});
    const bool yields =
        pread(*descriptor, &theirs, sizeof theirs, at) == sizeof theirs && must_yield(&ours, &theirs);
    struct standing winner = yields ? theirs : ours;
    winner.all_cpu_ns = theirs.all_cpu_ns + ours.cpu_ns - MIN(counted_cpu_ns, ours.cpu_ns);
    counted_cpu_ns = ours.cpu_ns;
    char buffer[sizeof winner];
    struct output output = output_to_descriptor(*descriptor, buffer, sizeof buffer);
    lseek(*descriptor, at, SEEK_SET);
    put_bytes(&output, (const char *)&winner, sizeof winner);
    output_flush(&output);
    if (yields)
        claim_release(*descriptor);
    return !yields;
}

void claim_release(int descriptor) {
    if (descriptor >= 0)
        close(descriptor);
}

bool claim_is_in_force(void) {
    return standings_path[0] != '\0';
}

static void read_path(void) {
    const struct text path = text_of(setting_text(STANDINGS_VARIABLE));
    memcpy(standings_path, path.start, MIN(path.length, sizeof standings_path - 1));
}

/* The child of a fork writes into a folder of its own. */
static void forget_path(void) {
    standings_path[0] = '\0';
}

const struct feature claim_feature = {.start = read_path, .after_fork = forget_path};
