/* All the ranks of a run merged into one model, which every view and export reads. Ranks are merged one at a
 * time and then dropped, so its size follows the number of distinct nodes, not of ranks. Nodes merge by their
 * path of names, and an OpenMP worker's nodes go under the node that encloses them.
 *
 * Only the command uses this folder. It ends when memory runs out, so nothing here checks for that. */
#pragma once

#include "base/map.h"
#include "profile/derive.h"
#include "profile/files/selection.h"
#include "profile/run/blocks.h"
#include "profile/run/code.h"
#include "profile/run/memory.h"
#include "profile/run/metrics.h"
#include "profile/run/parallel.h"
#include "profile/run/regions.h"

#include <math.h>

enum { RUN_ROOT = 0 };

/* A parent comes before its children. The root stands for the first thread of each rank. */
struct run_node {
    uint32_t parent; /* NONE for the root */
    uint32_t name;
    uint32_t first_child; /* or NONE; children are linked in order of first appearance */
    uint32_t next_sibling;
    uint32_t flags;       /* of any of the merged nodes */
    uint32_t ranks;       /* on how many it ran */
    uint32_t threads;     /* the most on any one rank */
    uint64_t calls;       /* summed over ranks and threads */
    uint64_t shortest_ns; /* or UNAVAILABLE */
    uint64_t longest_ns;
    struct amounts time;
};

/* For each node of a run, the ranks that spent the most and the least time in it. A rank's time is that of
 * its busiest thread, less any that was measured in MPI. As each step of a series is a node of its own, these
 * compare the ranks step by step. */
struct node_extremes {
    uint64_t most_ns;
    uint64_t least_ns; /* among the ranks that ran it */
    uint64_t seen_ns;  /* the low bits of the node's sum so far */
    uint32_t slowest_rank;
    uint32_t slowest_thread; /* of that rank */
};

struct run_violation {
    struct violation violation; /* the count is summed */
    uint32_t first_rank;
    uint32_t last_rank;
    uint32_t ranks;
};

/* The records of struct profile, with their indexes referring to this model. */
struct run {
    VEC(const struct name *) names;  /* all distinct */
    VEC(const struct name *) labels; /* beside the names; empty if all are their own. Use run_labels. */
    VEC(struct run_node) nodes;
    VEC(struct node_extremes) extremes; /* beside the nodes; empty in a run of one thread */
    VEC(struct run_metric) metrics;
    struct columns columns; /* by node */
    struct regions regions;
    VEC(struct module) modules;
    VEC(struct event) events;
    VEC(struct run_violation) violations;
    VEC(struct metadata) metadata; /* of the first rank */
    VEC(struct note) notes;
    struct run_memory memory;
    struct run_blocks announced; /* by TAU_ALLOC and the like */
    struct run_heap heap;
    struct run_code code;
    struct run_parallel parallel;
    struct store *store; /* what is known of its binaries; NULL for TAU's files without samples */

    uint32_t ranks;
    uint32_t threads; /* the most on any one rank */
    uint32_t process_flags;
    struct process abnormal; /* the first rank that did not end by exit */
    uint32_t abnormal_ranks;
    uint64_t pair_cost_ps; /* these four are summed over ranks */
    uint64_t count_cost_ps;
    uint64_t counted_calls;
    uint128 overhead_ns; /* measured, plus the estimate for starts and stops */
    uint128 cpu_ns;      /* of the processes; 0 if unknown */
    uint128 thread_ns;   /* these two are of all threads on all ranks, once the run is finished */
    uint64_t starts;

    struct selection chosen_threads; /* set before merging */
    struct run_indexes *indexes;     /* private to merge.c */
};

/* One rank, just merged. The arrays turn its indexes into the run's. Valid until the next rank. */
struct merged_rank {
    const struct profile *profile;   /* its chosen threads only; NULL if it has none, and was not merged */
    const struct name *const *texts; /* the profile's names, but constructs are named by their line */
    const uint32_t *names;
    const uint32_t *nodes;
    const uint32_t *modules;
    const uint64_t *self_ns;    /* by the profile's node */
    const uint64_t *waiting_ns; /* as in struct accounts; NULL if the rank has no MPI calls or constructs */
};

static inline uint32_t merged_name(const struct merged_rank *rank, uint32_t name) {
    return name == NONE ? NONE : rank->names[name];
}

static inline struct place merged_place(const struct merged_rank *rank, struct place place) {
    return place.module == NONE ? NO_PLACE : (struct place){place.address, rank->modules[place.module]};
}

static inline uint64_t place_hash(struct place place) {
    return hash_pair(place.address, place.module);
}

static inline struct text run_text(const struct run *run, uint32_t name) {
    return name == NONE ? text_of("") : name_text(run->names.items[name]);
}

/* By name, what to show to people: see labels.h. Files for programs keep the names. */
static inline const struct name *const *run_labels(const struct run *run) {
    return run->labels.count > 0 ? run->labels.items : run->names.items;
}

static inline struct text run_label(const struct run *run, uint32_t name) {
    return name == NONE ? text_of("") : name_text(run_labels(run)[name]);
}

/* False for a node that is only there to carry events. */
static inline bool node_ran(const struct run_node *node) {
    return node->calls > 0 || node->time.total > 0;
}

/* What the time of its samples is. */
static inline const char *run_sampled_time(const struct run *run) {
    return run->process_flags & PROCESS_RAN_UNDER_TAU ? "wall time" : "CPU time";
}

static inline const char *run_sampled_time_title(const struct run *run) {
    return run->process_flags & PROCESS_RAN_UNDER_TAU ? "Wall time" : "CPU time";
}

static inline bool run_has_mpi(const struct run *run) {
    return run->parallel.calls.count > 0;
}

static inline bool run_has_openmp(const struct run *run) {
    return run->parallel.teams.waits.count > 0;
}

/* The busiest threads' time in a node that was not spent in MPI, summed over ranks. */
static inline uint128 time_outside_mpi(const struct run *run, uint32_t node) {
    const uint128 all_ns = run->nodes.items[node].time.busiest_total;
    const uint128 mpi_ns = node < run->parallel.mpi_ns.count ? run->parallel.mpi_ns.items[node] : 0;
    return run->nodes.items[node].flags & NODE_MPI ? 0 : all_ns - MIN(mpi_ns, all_ns);
}

/* The part of the run's time, from 0 to 100, that this much time of the busiest threads is. */
static inline double percent_of_run(const struct run *run, uint128 ns) {
    return percent_of((double)ns, (double)run->nodes.items[RUN_ROOT].time.busiest_total);
}

static inline double deviation_of(const struct statistics *values) {
    return sqrt(fmax(statistics_variance(values), 0));
}

/* Start with a zeroed run; merge each rank; then finish. */
struct merged_rank run_merge(struct run *run, const struct profile *profile);
void run_finish(struct run *run);
/* Again, after nodes were added to a finished run. */
void run_link_children(struct run *run);
void run_free(struct run *run);

uint32_t run_intern(struct run *run, struct text text);
void run_add_note(struct run *run, struct text text, uint64_t count);
/* Empty if there is none of that name. */
struct text run_metadata(const struct run *run, const char *name);
