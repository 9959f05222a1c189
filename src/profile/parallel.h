/* The records of a profile that describe MPI calls and OpenMP constructs. */
#pragma once

#include "base/text.h"
#include "base/vec.h"
#include "profile/records.h"

/* The numbers are stored in files. */
enum parallel_kind {
    CALL_SETUP,      /* MPI_Init and MPI_Finalize, which no efficiency includes */
    CALL_LOCAL,      /* waits for no other rank: MPI_Bsend, MPI_File_write */
    CALL_POINT,      /* may wait for one other rank: MPI_Send, MPI_Recv, MPI_Wait */
    CALL_POLL,       /* returns at once, and is repeated while waiting: MPI_Test */
    CALL_COLLECTIVE, /* MPI_Allreduce, MPI_Win_fence */
    CALL_TO_EACH,    /* a collective whose data grows with the number of ranks: MPI_Alltoall, MPI_Gather */
    CALL_TOGETHER,   /* a collective whose own work has no known bound: MPI_File_write_all, MPI_Comm_split */
    CALL_POSTING,    /* begins what another call completes: MPI_Isend, MPI_Iallreduce, MPI_Put */

    CONSTRUCT_PARALLEL = 16, /* a thread's time in the region, up to a worker's arrival at the end */
    CONSTRUCT_TASK,
    CONSTRUCT_BARRIER, /* from here on, the time is that of waiting */
    CONSTRUCT_TASKWAIT,
    CONSTRUCT_CRITICAL,
    CONSTRUCT_ORDERED,
    CONSTRUCT_LOCK,
};

static inline bool kind_is_call(uint32_t kind) {
    return kind < CONSTRUCT_PARALLEL;
}

static inline bool kind_is_idle(uint32_t kind) {
    return kind >= CONSTRUCT_BARRIER && kind != NONE;
}

/* False for the calls whose time is all MPI's own work. */
static inline bool kind_may_wait(uint32_t kind) {
    return kind_is_call(kind) ? kind != CALL_SETUP && kind != CALL_LOCAL && kind != CALL_POSTING
                              : kind_is_idle(kind);
}

/* Of the name of a CALL_SETUP. */
static inline bool is_named_finalize(struct text name) {
    return text_begins(name, "MPI_Finalize");
}

/* "barrier" and the like, for a construct. */
const char *construct_word(uint32_t kind);

/* What the nodes of one name stand for, if they have NODE_MPI or NODE_OPENMP. */
struct parallel_region {
    uint32_t name;
    uint32_t kind;
    struct place place; /* of a construct */
    uint32_t line;      /* its directive's, which is truer than the line table's; 0 if it is not known */
};

/* The calls of one node from one place, with messages of about one size. From TAU's files, they are all the
 * node's calls, with the class of the largest message and the mean time for the shortest. */
struct mpi_call {
    uint32_t node;
    struct place place;
    uint32_t size_class; /* the messages had fewer bytes than 2 to this power, and at least half as many */
    uint64_t calls;
    uint64_t total_ns;
    uint64_t shortest_ns; /* UNAVAILABLE for a call that has not returned, which also has no size yet */
    uint64_t bytes_sent;
};

/* The parallel regions that one node's thread has led. */
struct team {
    uint32_t node;
    uint64_t elapsed_ns;     /* from before the fork to after the join */
    uint64_t thread_ns;      /* each region's elapsed time, times its number of threads */
    uint64_t scheduling_ns;  /* the part of that in which even each region's busiest thread was idle */
    uint64_t leader_idle_ns; /* the part of the node's self time before its work, and after its arrival at the
                                end */
};

struct parallel_records {
    VEC(struct parallel_region) regions;
    VEC(struct mpi_call) calls;
    VEC(struct team) teams;
};

extern const struct record_type parallel_record_types[];
