/* One call of an MPI function, in any of MPI's bindings. Every argument of the functions that are timed is an
 * integer or a pointer, so it is passed on as a machine word and no mpi.h is needed. */
#pragma once

#include "preload/preload.h"

typedef uintptr_t word;

/* More than any function has, with Fortran's error code and the lengths of its strings. Words past the real
 * arguments are read from the caller's stack, and ignored. */
enum { MOST_WORDS = 16 };

/* What a function does with data, or with the life of MPI. `count` is the argument that its line names. */
enum effect {
    EFFECT_NOTHING,
    EFFECT_BEGINS,
    EFFECT_ENDS,
    EFFECT_ABORTS,
    EFFECT_UNKNOWN,   /* moves data, but its arguments do not say how much */
    EFFECT_COMPLETES, /* what was posted before */
    EFFECT_SENDS,     /* the type follows the count */
    EFFECT_SENDS_ONE, /* the type stands in the count's place */
    EFFECT_RECEIVES,
    EFFECT_EXCHANGES, /* the others have the arguments of: MPI_Sendrecv */
    EFFECT_BROADCASTS,
    EFFECT_REDUCES,
    EFFECT_REDUCES_V, /* MPI_Reduce_scatter */
    EFFECT_GATHERS,
    EFFECT_GATHERS_V,
    EFFECT_SHARES, /* MPI_Allgather and MPI_Alltoall */
    EFFECT_SHARES_V,
    EFFECT_SCATTERS,
    EFFECT_SCATTERS_V,
    EFFECT_DEALS_V, /* MPI_Alltoallv */
    EFFECT_DEALS_W,
};

struct function {
    struct probe probe;
    uint8_t effect;
    uint8_t argument_count; /* in C; Fortran's error code follows them */
    uint8_t count_at;
};

enum binding_flag {
    BINDING_FORTRAN = 1,     /* arguments are passed by reference, and handles are integers */
    BINDING_DESCRIPTORS = 2, /* buffers are passed as Fortran's descriptors */
    BINDING_LARGE = 4,       /* counts have 64 bits */
};

/* One of the names of a function. */
struct spelling {
    any_function entry; /* where the name's gate jumps to: see gate.h */
    any_function inner; /* `next`, if calls from inside MPI may go straight there; else NULL */
    any_function next;  /* MPI's own function; NULL until that is known */
    struct function *function;
    const char *symbol;
    uint32_t binding; /* of enum binding_flag */
};

struct call {
    const struct function *function;
    uint32_t binding;
    const word *words;
};

/* Passes the call on and times it. `words` may be changed. */
INTERNAL word intercept(struct spelling *spelling, word *words, const void *site);
