/* The result of one process: what the runtime's snapshot builds, the writers store and the readers load.
 *
 * Glossary. A region is a named thing that is timed, a phase or a timer. A node is a region in one calling
 * context. A frame is an open node. An event is a named series of values. A violation is a nesting mistake.
 * A rank is one process of a run.
 *
 * A zeroed profile is empty. Nothing here uses malloc or stdio. */
#pragma once

#include "base/names.h"
#include "base/text.h"
#include "profile/code.h"
#include "profile/heap.h"
#include "profile/memory.h"
#include "profile/metrics.h"
#include "profile/parallel.h"
#include "profile/statistics.h"
#include "profile/violation.h"

#define ROOT_NAME "<program>"
/* The metadata of a program with an OpenMP runtime has this variable, if it was set. */
#define THREADS_VARIABLE "OMP_NUM_THREADS"

enum ending {
    ENDING_EXIT,
    ENDING_SIGNAL,
    ENDING_RUNNING, /* saved on the way */
    ENDING_STRICT,  /* PHASE_STRICT ended it */
};

enum process_flag {
    PROCESS_HAS_CPU_TIME = 1,
    PROCESS_ONLY_SAMPLED = 32,  /* the program made no call to libphase */
    PROCESS_SPAWNED = 64,       /* by MPI_Comm_spawn */
    PROCESS_MAY_BE_ALONE = 128, /* rank and size may be those of the shell of srun --pty */
    PROCESS_GATHERED = 256,     /* in MPI_Finalize, into one file with the other ranks */
    /* The others describe what was read from TAU's files. */
    PROCESS_FROM_TAU = 2,      /* no shortest or longest calls, violations, addresses or cost of measuring */
    PROCESS_NO_CALLERS = 4,    /* every region is a child of the root, whoever called it */
    PROCESS_PHASE_PARENTS = 8, /* a node's parent is the phase around it; timers between them are unknown */
    PROCESS_OVERLAPS =
        16, /* a node's total is not its self time plus its children's totals: use stated_self_ns */
    PROCESS_RAN_UNDER_TAU = 1 << 16, /* TAU itself wrote them, so samples stand for wall time */
};

struct process {
    uint32_t rank;
    uint32_t ranks; /* as the launcher told; 0 without one */
    uint32_t context;
    uint32_t pid;
    uint64_t run_id;     /* equal on all ranks of a run; 0 if the launcher gave none */
    uint64_t started_ns; /* both since 1970 */
    uint64_t written_ns;
    uint32_t ending;
    uint32_t signal;
    uint64_t pair_cost_ps; /* of one start and stop, measured when writing */
    uint32_t flags;
    uint64_t count_cost_ps; /* of a start and a stop that do not read the clock */
    uint64_t loaded_ns;     /* when libphase was, since 1970; 0 if unknown */
    uint32_t family; /* for the name of its subfolder: its pid, or a number that its run's ranks share; 0 if
                        unknown */
    uint64_t peak_resident;  /* in bytes; 0 if unknown */
    uint64_t cpu_ns;         /* of all its threads; 0 if unknown */
    uint64_t mpi_span_ns;    /* from the end of MPI_Init to the start of MPI_Finalize; 0 if unknown */
    uint32_t tau_path_depth; /* the "a => b" rows of its TAU files: 0 by phase, 1 none, else so many names */
};

static inline bool processes_share_run(const struct process *a, const struct process *b) {
    return a->run_id == b->run_id && a->ranks == b->ranks;
}

static inline uint64_t process_began_ns(const struct process *process) {
    return process->loaded_ns != 0 ? process->loaded_ns : process->started_ns;
}

enum node_flag {
    NODE_PHASE = 1,
    NODE_AUTOMATIC = 2, /* a routine or loop timer that no user wrote */
    NODE_OPEN = 4,      /* counted up to the end of its thread, or to the time of writing */
    NODE_FOLDED = 8,    /* past the depth limit: stands for all deeper frames of its region, self time only */
    NODE_UNTIMED = 16,  /* past the node limit: calls only, and the time stayed with the caller */
    NODE_THROTTLED = 32, /* later calls were counted but not timed */
    NODE_POOLED = 64, /* from TAU's cut paths: its children also cover the region's calls in other places */
    NODE_ESTIMATED = 128, /* every call was counted, but only some were timed */
    NODE_MPI = 256,       /* these two have a struct parallel_region */
    NODE_OPENMP = 512,
    NODE_SAMPLED = 1024,   /* in no file: a routine that samples were seen in, whose calls are unknown */
    NODE_FROZEN = 1 << 16, /* in no file: TAU throttled it, and did not count its later calls either */
};

/* A parent comes before its children, whose times add up to at most its own, unless PROCESS_OVERLAPS is set.
 */
struct profile_node {
    uint32_t parent; /* NONE for the root of a thread */
    uint32_t name;
    uint32_t group; /* or NONE */
    uint32_t flags;
    uint64_t calls;
    uint64_t total_ns;
};

/* The rest of a node. A run with very many nodes has numbered or dynamic phases, which are called once each,
 * so that this says nothing new. A profile therefore lists details only where they do not follow from the
 * node. */
struct node_details {
    uint32_t node;
    uint32_t enclosing;   /* for the outermost nodes of an OpenMP worker: its leader's node around them */
    uint64_t shortest_ns; /* UNAVAILABLE until a call has finished */
    uint64_t longest_ns;
};

/* A node record of the file. CPU time stands in it, for readers that know no metrics. */
struct stored_node {
    struct profile_node node;
    struct node_details details;
    uint64_t cpu_ns;
};

/* The nodes of a thread stand together, its root first. */
struct profile_thread {
    uint32_t number;
    uint32_t root;
    uint32_t node_count;
    uint32_t tid;
    uint64_t overhead_ns;   /* spent in the library other than on plain starts and stops */
    uint64_t counted_calls; /* that did not read the clock */
};

enum event_flag {
    EVENT_WITH_CONTEXT = 1, /* TAU's files show it by call path too */
    EVENT_CONTEXT_ONLY = 2, /* and only by call path */
};

struct event {
    uint32_t node;
    uint32_t name;
    uint32_t flags;
    struct statistics values;
};

struct module {
    uint32_t path;
    uint32_t build_id; /* or NONE */
};

struct metadata {
    uint32_t name;
    uint32_t value;
};

/* Something that was dropped, folded or estimated, and how often. Every report shows these. */
struct note {
    uint32_t text;
    uint64_t count;
};

struct profile {
    struct process process;
    VEC(const struct name *) names; /* equal texts may stand twice, but not as names of nodes */
    VEC(struct module) modules;
    VEC(struct profile_node) nodes;
    VEC(struct node_details) details; /* in the order of their nodes; read them with profile_details */
    VEC(uint64_t) stated_self_ns;     /* by node, for a profile read from TAU's files; else empty */
    VEC(struct metric) metrics;
    VEC(struct metric_value) metric_values; /* one column after another, each with a value for every node */
    VEC(struct profile_thread) threads;
    VEC(struct event) events;
    VEC(struct violation) violations;
    VEC(struct metadata) metadata;
    VEC(struct note) notes;
    struct memory_records memory;
    struct heap_records heap;
    struct code_records code;
    struct parallel_records parallel;
    struct arena storage;
};

static inline struct text profile_text(const struct profile *profile, uint32_t name) {
    return name == NONE ? text_of("") : name_text(profile->names.items[name]);
}

/* `metric` may be WALL_TIME. */
static inline uint64_t node_total(const struct profile *profile, uint32_t metric, size_t node) {
    return metric == WALL_TIME ? profile->nodes.items[node].total_ns
                               : profile->metric_values.items[metric * profile->nodes.count + node].total;
}

/* Copies the text. Gives its index, or NONE when memory has run out. */
uint32_t profile_add_name(struct profile *profile, struct text text);
/* False when memory has run out. A count of 0 adds no note. */
bool profile_add_note(struct profile *profile, const char *text, uint64_t count);

/* Empty if there is none of that name. */
struct text profile_metadata(const struct profile *profile, const char *name);

struct node_details profile_details(const struct profile *profile, size_t node);
/* Call it in the order of the nodes, and only once a node's calls and total are final. False when memory has
 * run out. */
bool profile_add_details(struct profile *profile, struct node_details details);

/* The index of the thread that a node belongs to. */
uint32_t profile_thread_of(const struct profile *profile, uint32_t node);

struct vec *profile_records(const struct profile *profile, const struct record_type *type);
/* Empties it but keeps its memory, for reading the next rank. */
void profile_clear(struct profile *profile);
void profile_free(struct profile *profile);
