/* libphase: find out where a program's time and memory go. Link with -lphase.
 *
 * Terms. A region is a named thing that is timed: a phase or a timer. Both nest and are measured alike; in
 * TAU's files, a phase also gets a row for each region that ran inside it.
 *
 * What holds for every function:
 *  - No set-up is needed. The first call starts the library, and the profile is written into $PROFILEDIR when
 *    the process ends. Calls after that are ignored.
 *  - Any thread may call it at any time; each thread has its own stack of open regions.
 *  - It cannot fail. A mistake is repaired, told once on stderr and kept in the profile.
 *  - It leaves errno, the locale and the floating-point flags alone.
 *  - A text is copied, so its buffer may be reused at once. Blanks at both ends do not count, letter case
 *    does, and the limit is 65535 bytes. A null or empty name reads as "<unnamed>".
 *
 * Define PHASE_DISABLED before including this file to compile every call out; -lphase is then not needed. */
#ifndef PHASE_H
#define PHASE_H

#include <stddef.h>
#include <stdint.h>

#define PHASE_VERSION "0.1.0"

/* Stands for a region or an event, and saves finding its name. Valid on all threads for the rest of the run.
 * Zero means "not created". */
typedef struct phase_handle {
    uint32_t words[2];
} phase_handle;

typedef struct phase_totals {
    uint64_t calls;       /* starts, recursive ones included */
    uint64_t child_calls; /* starts of regions directly inside it */
    double seconds;       /* an open region counts up to now; recursion counts once */
    double self_seconds;  /* the part spent in no other region */
} phase_totals;

#ifdef PHASE_DISABLED
#define PHASE_FUNCTION(declaration, ...) \
    static inline declaration {          \
        __VA_ARGS__;                     \
    }
#elif defined(__GNUC__)
#define PHASE_FUNCTION(declaration, ...) __attribute__((visibility("default"))) declaration;
#else
#define PHASE_FUNCTION(declaration, ...) declaration;
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Open and close a phase or a timer. A stop names the innermost open region; the two stops are the same. */
PHASE_FUNCTION(void phase_start(const char *name), (void)name)
PHASE_FUNCTION(void phase_stop(const char *name), (void)name)
PHASE_FUNCTION(void phase_timer_start(const char *name), (void)name)
PHASE_FUNCTION(void phase_timer_stop(const char *name), (void)name)

/* The same for the region "name[number]": one row for each iteration. */
PHASE_FUNCTION(void phase_start_numbered(const char *name, int64_t number), (void)name, (void)number)
PHASE_FUNCTION(void phase_stop_numbered(const char *name, int64_t number), (void)name, (void)number)
PHASE_FUNCTION(void phase_timer_start_numbered(const char *name, int64_t number), (void)name, (void)number)
PHASE_FUNCTION(void phase_timer_stop_numbered(const char *name, int64_t number), (void)name, (void)number)

/* Points `handle` at the region `name`, whatever it held. "GROUP>name" also puts a new region in a group.
 * Several threads may create one handle at once if they give the same name. A region started by handle may be
 * stopped by name, and the reverse. */
PHASE_FUNCTION(void phase_create(phase_handle *handle, const char *name), (void)handle, (void)name)
PHASE_FUNCTION(void phase_start_handle(const phase_handle *handle), (void)handle)
PHASE_FUNCTION(void phase_stop_handle(const phase_handle *handle), (void)handle)
PHASE_FUNCTION(void phase_timer_start_handle(const phase_handle *handle), (void)handle)
PHASE_FUNCTION(void phase_timer_stop_handle(const phase_handle *handle), (void)handle)

/* Switch the timing of all regions, or of one group, for all threads. A region that is open stays timed until
 * its stop, and one started while off stays untimed. Events and memory samples are always recorded. */
PHASE_FUNCTION(void phase_enable(void), (void)0)
PHASE_FUNCTION(void phase_disable(void), (void)0)
PHASE_FUNCTION(void phase_enable_group(const char *group), (void)group)
PHASE_FUNCTION(void phase_disable_group(const char *group), (void)group)

/* Add a value to the series `name` under the innermost open region. TAU's files show a context event by call
 * path as well. Infinities and NaNs are counted in a note and left out. */
PHASE_FUNCTION(void phase_event(const char *name, double value), (void)name, (void)value)
PHASE_FUNCTION(void phase_context_event(const char *name, double value), (void)name, (void)value)

/* Samples live heap, resident size and peak resident size. With a null or blank label, the open phases and
 * the source line label the sample. */
PHASE_FUNCTION(void phase_memory_here(const char *label), (void)label)

/* Record that `bytes` were allocated at `address`, and that they were freed, which any thread may do. What is
 * never freed is reported as a leak. `site` is free text, by convention "solver.c, variable=matrix". The
 * memory at `address` is never touched. Zero bytes are fine, and freeing a null address does nothing. */
PHASE_FUNCTION(void phase_alloc(const void *address, int64_t bytes, const char *site, int32_t line),
               (void)address, (void)bytes, (void)site, (void)line)
PHASE_FUNCTION(void phase_dealloc(const void *address, const char *site, int32_t line), (void)address,
               (void)site, (void)line)

/* Describes the run. The first value given for a name stays. */
PHASE_FUNCTION(void phase_metadata(const char *name, const char *value), (void)name, (void)value)
/* Numbers this process's files. Not needed under mpirun or srun. The last value counts. */
PHASE_FUNCTION(void phase_set_rank(int32_t rank), (void)rank)

/* Writes the profile as it stands and carries on. */
PHASE_FUNCTION(void phase_save(void), (void)0)
/* Writes TAU's files for all threads as PREFIX.N.C.T and carries on. */
PHASE_FUNCTION(void phase_dump(const char *prefix), (void)prefix)
/* Forgets the calling thread's times and events. Its open regions begin again now, with one call each. */
PHASE_FUNCTION(void phase_purge(void), (void)0)
/* Closes the calling thread's regions and writes the profile for good. Later calls are ignored. */
PHASE_FUNCTION(void phase_finish(void), (void)0)

/* The calling thread's totals so far for a region, over all its callers; zero if it never ran. It is cheap
 * enough for every step: its cost follows the regions started since the last read, not all that ever ran. */
PHASE_FUNCTION(phase_totals phase_read(const char *name), phase_totals none = {0, 0, 0, 0}; (void)name;
               return none)

/* The version of the library in use, like PHASE_VERSION. */
PHASE_FUNCTION(const char *phase_version(void), return PHASE_VERSION)

#ifdef __cplusplus
}
#endif

#undef PHASE_FUNCTION

#endif
