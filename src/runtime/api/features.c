/* Every feature, in the order in which its hooks run. These orders matter:
 *
 * - `thread` is first, so that a signal finds nothing to write while a forked child forgets the rest.
 * - `openmp` gives a new thread its role before `sampler` lets signal handlers look at that thread.
 * - `rank` fills in a snapshot's rank before the features that add their notes on rank 0 only, and
 *   knows the rank before `journal` starts.
 * - `allocation_origins`, `events`, `memory_periodic` and `memory_points` add their events in the order that
 *   TAU's files have them.
 * - `sampler` has finished before `heap` scans, which is not the program's work.
 * - `metrics` comes after the other observers of frames, `memory_growth` and `heap`. So it is closest to a
 * region, and does not count the others' work as that region's.
 * - `parallel_figures` finds open MPI calls by the flag that `parallel_regions` gives their nodes.
 * - `one_file` starts after `store`. It closes a gathered profile's open regions after `parallel_figures` has
 *   seen them, and before `violations` does.
 * - `modules` lists the modules after every feature that locates an address during a snapshot.
 * - `numbering` moves the nodes, so only `sampled_threads`, which needs its numbers, has a later snapshot
 * hook.
 * - `lifecycle` is last, so that its fork handlers never meet a feature that has not started.
 *
 * Otherwise the order only decides that of the notes in a profile, and of messages about settings. */
#include "runtime/core/feature.h"

#include <stddef.h>

/* clang-format off */
#define ALL_FEATURES(X) \
    X(thread) X(entry) X(stack) X(openmp) X(ledger) \
    X(rank) X(metadata) X(claim) X(journal) X(paths) X(tenancy) X(store) \
    X(signals) X(signal_stack) \
    X(background) X(flush) X(dumps) \
    X(allocations) X(implicit_allocations) X(allocation_mistakes) X(allocation_origins) \
    X(allocation_table) \
    X(events) \
    X(memory_budget) X(memory_gauges) X(memory_growth) X(memory_kernel) X(memory_periodic) \
    X(memory_points) X(memory_timeline) X(memory_usage) \
    X(line_counts) X(routine_names) X(untimed_files) \
    X(parallel_regions) X(parallel_figures) X(probes) X(one_file) \
    X(sampler) X(heap) X(heap_records) X(select) X(pacing) X(costs) X(metrics) X(violations) \
    X(modules) X(numbering) X(sampled_threads) X(lifecycle)
/* clang-format on */

#define DECLARE(name) extern const struct feature name##_feature;
#define ADDRESS(name) &name##_feature,

ALL_FEATURES(DECLARE)

const struct feature *const features[] = {ALL_FEATURES(ADDRESS) NULL};
