/* Which Fortran variable a heap site allocates, from its source line and the debug information. */
#pragma once

#include "profile/run/places.h"

enum variable_kind {
    VARIABLE_UNKNOWN,   /* no source or no line: `name` is the routine, or failing that the file */
    VARIABLE_ALLOCATED, /* by an ALLOCATE statement */
    VARIABLE_AUTOMATIC,
    VARIABLE_ASSIGNED,
    VARIABLE_RESULT,     /* of a function */
    VARIABLE_TEMPORARY,  /* `name` is "temporary" */
    VARIABLE_PRIVATE,    /* a thread's copy, for an OpenMP clause */
    VARIABLE_IN_LIBRARY, /* a library allocated it for itself or for the call: `name` says which routine */
};

/* Texts last as long as the places do, and equal texts are equal pointers. */
struct variable {
    const char *name; /* "chunk%density", or "u, v or w" where it cannot be told which; never NULL */
    enum variable_kind kind;
    const char *routine; /* its label; NULL if unknown */
    const char *file;    /* a full path; NULL if there is no line */
    uint32_t line;
    const char *library;     /* for VARIABLE_IN_LIBRARY: "MPI", "Fortran I/O", "libhdf5" */
    bool is_of_main_program; /* an ALLOCATABLE of the main program, which lasts to the end by right */
    bool is_one_block;       /* it is known to have no components */
    const char *hint;        /* why it has no name and how to get one; or NULL */
};

/* What a run knows of a site, summed over its ranks. */
struct variable_query {
    struct heap_site site;
    uint64_t order; /* as in struct heap_course, on the first rank that has the site */
    struct block_total all;
    struct variable answer;
};

/* Takes all sites of a run at once, as those of one statement are told apart by comparing them. Both places
 * of each must have been resolved. */
void variables_name(struct places *places, struct variable_query *queries, size_t count);
