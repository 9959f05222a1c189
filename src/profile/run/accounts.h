/* Where one rank's time went, node by node: into work, into MPI, or into OpenMP's idleness. */
#pragma once

#include "profile/derive.h"

struct merged_rank;
struct run;

/* Of a node and all below it, the workers that it starts included. The first four are times of the leader,
 * which is the thread that called MPI_Init, or else the first. */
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
};

/* Memory that serves one rank after another. A zeroed one is ready. All lists are by the profile's node. */
struct accounts {
    const struct profile_thread *leader;
    uint32_t threads; /* that took part in parallel regions; at least 1 */
    VEC(struct node_role) roles;
    VEC(struct account) of;
    /* The node's own thread's time in MPI, and inside a parallel region also that of waiting for its team. */
    figure_vec waiting_ns;
    figure_vec team_elapsed_ns; /* from fork to join, if the node led the team */
    figure_vec leader_idle_ns;  /* see struct team; at most the node's self time */
};

void accounts_draw_up(struct accounts *accounts, const struct run *run, const struct merged_rank *rank);
void accounts_free(struct accounts *accounts);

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
