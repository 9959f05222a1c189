/* What the runtime offers to the libraries of src/preload, which stand between a program and its MPI or its
 * OpenMP runtime. Only libraries of the same build may use it. Every function keeps errno. */
#pragma once

#include "base/compiler.h"
#include "profile/parallel.h"

/* 'phase run --parallel' sets it, so that a program which cannot load those libraries says so. */
#define PARALLEL_VARIABLE "PHASE_PARALLEL"

/* One MPI function, or one construct in the program's code. It must last as long as the process. */
struct probe {
    const char *name; /* of an MPI function, as in C */
    const void *code; /* of a construct: an address in the instruction that has its line */
    uint32_t kind;    /* enum parallel_kind */
    uint32_t region;  /* the runtime's; 0 at first */
    uint32_t line;    /* of a construct, if the compiler has told it; else 0 */
};

/* Of an MPI call. */
struct probe_message {
    uint64_t size; /* of what it moves or waits for, in bytes */
    uint64_t bytes_sent;
};

/* Messages between the ranks of MPI_COMM_WORLD, apart from the program's. False is an error from MPI. */
struct rank_channel {
    uint32_t rank;
    uint32_t size;
    /* Returns once every rank has called it. The others need an open channel. */
    bool (*open)(void);
    /* Returns once `rank` has begun to receive. */
    bool (*send)(uint32_t rank, const void *bytes, size_t length);
    bool (*receive)(uint32_t rank, void *bytes, size_t capacity);
    void (*close)(void);
};

/* A frame is opaque, and NULL if it is not measured. Only one that is not NULL may be passed on, on the same
 * thread. Times are in the runtime's ticks. */
struct probes {
    /* From a library's constructor. It does not start the runtime. */
    void (*attach)(void);
    /* Adds a note to the profile, and prints it on rank 0. `text` must last. Each text counts once. */
    void (*note)(const char *text);

    /* `site` is where the call returns to, or for a construct its code. */
    void *(*open)(struct probe *probe, const void *site);
    /* The same, for more of a call that has been counted already. */
    void *(*reopen)(struct probe *probe, const void *site);
    /* Gives the frame's duration. */
    int64_t (*close)(void *frame);

    /* For a frame of an MPI function that has just been closed. */
    void (*count_call)(void *frame, const void *site, int64_t duration, struct probe_message message);
    /* When MPI_Init has returned. `size` is 0 if MPI cannot be asked. */
    void (*mpi_began)(uint32_t rank, uint32_t size);
    /* Before MPI_Finalize. */
    void (*mpi_ends)(void);
    /* Before MPI ends the process, or may: that leaves no other chance to write. */
    void (*mpi_aborts)(void);

    /* Before the calling thread makes a team. Gives the time, or 0 if nothing is measured. */
    int64_t (*fork)(void);
    /* After that team has ended. `frame` is the closed one of the calling thread's own part, and `most_work`
     * the longest time that one of the threads was not idle. */
    void (*join)(void *frame, int64_t forked, uint32_t threads, int64_t most_work);

    /* For PHASE_ONE_FILE: before mpi_began, with NULL if this MPI gives no channel; and at the start of
     * MPI_Finalize. The second opens the channel only if it is certain that every rank does. */
    void (*enrol)(const struct rank_channel *channel);
    void (*gather)(const struct rank_channel *channel);
};

/* The table may change until the program's own constructors have run, so keep the pointer and no copy. A
 * program that was linked with libphase.a puts its own functions there. */
EXPORTED struct probes *phase_probes(void);
