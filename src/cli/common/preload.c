#include "cli/common/preload.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/message.h"
#include "cli/common/child.h"
#include "cli/common/prefix.h"
#include "profile/contracts/heap_probes.h"
#include "profile/contracts/probes.h"
#include "profile/contracts/standing.h"
#include "report/text/units.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Joins two lists, of which the variable's present value is one. */
static void extend(const char *variable, const char *before, const char *after) {
    const char *present = text_of(getenv(variable)).start;
    char *value;
    if (asprintf(&value, "%s%s%s%s%s", before, *before && *present ? ":" : "", present,
                 *after && *present ? ":" : "", after) < 0)
        return;
    setenv(variable, value, 1);
    free(value);
}

/* LD_PRELOAD splits at blanks and colons, and LD_LIBRARY_PATH at colons and semicolons. Neither has escapes.
 */
static bool add_library(const char *library, bool comes_first) {
    const char *folder = library_folder();
    char path[PATH_MAX + NAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, library);
    if (access(path, R_OK) != 0) {
        message("cannot preload %s: %s", path, error_text(errno));
        return false;
    }
    const bool needs_search = strpbrk(folder, " :") != NULL;
    if (needs_search && strpbrk(folder, ":;")) {
        message("the dynamic linker cannot preload %s; move libphase to a path without ':' or ';'", path);
        return false;
    }
    if (needs_search)
        extend("LD_LIBRARY_PATH", folder, "");
    const char *name = needs_search ? library : path;
    extend("LD_PRELOAD", comes_first ? name : "", comes_first ? "" : name);
    /* A program built with AddressSanitizer refuses to start behind a preloaded library. */
    if (!strstr(text_of(getenv("ASAN_OPTIONS")).start, "verify_asan_link_order"))
        extend("ASAN_OPTIONS", "verify_asan_link_order=0", "");
    return true;
}

/* These come first, since another tool that wraps MPI passes its calls straight on to MPI. */
bool preload_parallel(void) {
    setenv(PARALLEL_VARIABLE, "1", 1);
    return add_library("libphase_openmp.so", true) && add_library("libphase_mpi.so", true);
}

bool preload_sampler(void) {
    setenv("PHASE_SAMPLE", "1", 1);
    return add_library("libphase.so", false);
}

/* It comes first, since an allocator that the user preloads passes no call on. libphase.so would be loaded
 * anyway, but only before libgfortran does it see a CALL ABORT. */
bool preload_heap(void) {
    setenv(HEAP_VARIABLE, "1", 1);
    return add_library("libphase_heap.so", true) && add_library("libphase.so", false);
}

/* The folder is passed on as an absolute path, since a script may change directory before it starts the
 * program. */
static bool make_standings(struct preload *preload, const char *directory) {
    char folder[PATH_MAX];
    int error = make_directories(directory);
    if (error == 0 && !realpath(directory, folder))
        error = errno;
    if (error == 0) {
        snprintf(preload->standings_path, sizeof preload->standings_path, "%s/.phase-run-XXXXXX", folder);
        const int descriptor = mkstemp(preload->standings_path);
        error = descriptor < 0 || close(descriptor) != 0 ? errno : 0;
    }
    if (error != 0) {
        message("cannot write a profile into %s: %s; set PROFILEDIR to another folder", directory,
                error_text(error));
        return false;
    }
    setenv("PROFILEDIR", folder, 1);
    setenv(STANDINGS_VARIABLE, preload->standings_path, 1);
    return true;
}

bool preload_begin(struct preload *preload, const char *directory) {
    *preload = (struct preload){.began_ns = clock_ns(CLOCK_MONOTONIC)};
    return make_standings(preload, directory);
}

static uint64_t nanoseconds(struct timeval time) {
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_usec * 1000;
}

/* True if the command ended by that process's fault. gfortran's backtrace then takes much CPU time after the
 * profile is written. */
static bool has_crashed(const struct standing *standing, int status) {
    const uint64_t signal = standing->signal;
    return (uint64_t)status == STATUS_BY_SIGNAL + signal &&
           (signal == SIGSEGV || signal == SIGABRT || signal == SIGFPE || signal == SIGBUS ||
            signal == SIGILL);
}

/* For the only profile of a run. True if the program itself left none, so that this is of an 'ls' or a shell.
 */
static bool is_of_a_helper(const struct preload *preload, const struct standing *standing, int status,
                           bool lost_a_program) {
    enum { NOTICEABLE_NS = NS_PER_SECOND / 20 };
    const uint64_t lost_ns = preload->children_cpu_ns - MIN(standing->all_cpu_ns, preload->children_cpu_ns);
    const bool was_killed = status > STATUS_BY_SIGNAL && status < STATUS_BY_SIGNAL + NSIG &&
                            (uint64_t)status != STATUS_BY_SIGNAL + standing->signal;
    return standing->class != STANDING_CALLS_LIBPHASE && !has_crashed(standing, status) &&
           (lost_a_program || (standing->cpu_ns < NOTICEABLE_NS && (was_killed || lost_ns > NOTICEABLE_NS)) ||
            (was_killed && lost_ns > standing->cpu_ns));
}

void preload_end(struct preload *preload, int status, bool lost_a_program) {
    enum { MOST_RANKS_READ = 1 << 24 };
    preload->elapsed_ns = clock_ns(CLOCK_MONOTONIC) - preload->began_ns;
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    preload->children_cpu_ns = nanoseconds(children.ru_utime) + nanoseconds(children.ru_stime);
    FILE *standings = fopen(preload->standings_path, "rb");
    preload->has_profile = !standings; /* the program has cleaned its folder, so there is no telling */
    if (!standings)
        return;
    struct standing standing;
    size_t ranks = 0;
    for (; ranks < MOST_RANKS_READ && fread(&standing, sizeof standing, 1, standings) == 1; ranks++)
        preload->profiled_cpu_ns += standing.cpu_ns;
    preload->has_profile =
        ranks > 1 || (ranks == 1 && !is_of_a_helper(preload, &standing, status, lost_a_program));
    fclose(standings);
    unlink(preload->standings_path);
}

void preload_explain_gaps(const struct preload *preload, const char *program) {
    enum { LEAST_GAP_NS = NS_PER_SECOND / 5 };
    const uint64_t gap_ns =
        preload->children_cpu_ns - MIN(preload->children_cpu_ns, preload->profiled_cpu_ns);
    if (preload->has_profile &&
        (preload->profiled_cpu_ns == 0 || gap_ns < MAX(LEAST_GAP_NS, preload->profiled_cpu_ns / 4)))
        return;
    fflush(stdout);
    if (preload->has_profile)
        message("another %s of CPU time went to processes that are not in this profile, which holds the "
                "busiest program of each rank",
                duration((double)gap_ns).text);
    else
        message("%s took %s and used %s of CPU time, but left no profile", program,
                duration((double)preload->elapsed_ns).text, duration((double)preload->children_cpu_ns).text);
    message("if your program is static, it cannot load libphase: link it without -static, or for samples add "
            "'-Wl,-u,phase_version -lphase'");
    if (!preload->has_profile)
        message("for a program that is killed or calls _exit, set PHASE_FLUSH_SECONDS=1 to save the profile "
                "on the way");
}
