/* Where one rank's time went, node by node: into work, into MPI, or into OpenMP's idleness. */
#pragma once

#include "profile/derive.h"

struct merged_rank;
struct run;

/* Of a node and all below it, the workers that it starts included. The first four are times of the leader,
 * which is the thread that called MPI_Init, or else the first. In a parallel region, the rank's time in MPI
 * is the mean over its threads of what MPI cost them: see struct member_account. */
struct account {
    uint64_t elapsed_ns; /* less MPI_Init and MPI_Finalize */
    uint64_t mpi_ns;
    uint64_t serial_mpi_ns; /* the part of that outside parallel regions */
    uint64_t parallel_ns;   /* in parallel regions, from fork to join */
    uint64_t team_ns;       /* these three are summed over the threads in those */
    uint64_t work_ns;
    uint64_t scheduling_ns;
};

struct node_role {
    uint32_t parent;    /* for a worker's outermost node, its leader's node around it; NONE for the top */
    uint32_t kind;      /* enum parallel_kind, or NONE */
    uint32_t construct; /* the innermost parallel region that it is or lies in, or NONE */
    bool is_in_mpi;     /* it is an MPI call, or lies in one */
    uint32_t member;    /* an index into the members; NONE outside parallel regions */
};

/* One thread's time in one outermost parallel region. While a thread of the team is in MPI, the others may
 * compute, or be idle for it. The profile does not say when they were idle, so a thread's idleness is put
 * down to MPI until it has lost as much to MPI as the thread that spent the most time there. */
struct member_account {
    uint32_t team; /* an index into the teams */
    uint64_t work_ns;
    uint64_t mpi_ns;
    double held_part; /* of its idleness, from 0 to 1: what is put down to MPI */
};

/* All threads' time in one outermost parallel region, with the teams nested in it. */
struct team_account {
    uint32_t node;     /* that of the first thread in it */
    uint32_t run_node; /* which all its threads share */
    uint32_t members;
    uint32_t last_member;
    uint32_t last_root; /* of the thread of that member */
    uint64_t mpi_ns;
    uint64_t most_mpi_ns; /* of one thread */
    double held_ns;       /* the idleness that is put down to MPI */
};

/* Memory that serves one rank after another. A zeroed one is ready. Lists are by the profile's node,
 * but for the last three. */
struct accounts {
    const struct profile_thread *leader;
    uint32_t threads;  /* that took part in parallel regions; at least 1 */
    bool has_finished; /* it reached MPI_Finalize or its exit, and did not die on the way */
    VEC(struct node_role) roles;
    VEC(struct account) of;
    /* The node's own thread's time in MPI, and inside a parallel region also that of waiting for its team. */
    figure_vec waiting_ns;
    figure_vec own_mpi_ns;      /* only its time in MPI */
    figure_vec team_elapsed_ns; /* from fork to join, if the node led the team */
    figure_vec leader_idle_ns;  /* see struct team; at most the node's self time */
    VEC(struct member_account) members;
    VEC(struct team_account) teams;
    index_vec team_of; /* by the run's node; only valid if it leads to a team of that node */
};

void accounts_draw_up(struct accounts *accounts, const struct run *run, const struct merged_rank *rank);
void accounts_free(struct accounts *accounts);

/* For an MPI call: how much of all threads' time is lost for each unit of its own. Nothing on a thread that
 * is neither the leader nor in a team, since no account has such a thread's time. */
double accounts_cost_of_call(const struct accounts *accounts, uint32_t node);

void account_add(struct account *into, const struct account *other);

/* How a rank's threads spent the time that it was outside MPI. Together they are that time, times its number
 * of threads. */
struct thread_times {
    double work_ns;
    double serial_ns; /* idle outside parallel regions, or left out of a small team */
    double imbalance_ns;
    double scheduling_ns;
};

struct thread_times account_thread_times(const struct account *account, uint32_t threads);
