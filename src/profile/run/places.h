/* Turns a run's places into routines and source lines, from its store or else from its binaries. */
#pragma once

#include "profile/libraries.h"
#include "profile/run/run.h"

struct source_place {
    struct place place;
    const char *routine; /* as the user wrote it, and the innermost one in inlined code; NULL if unknown */
    const char *label;   /* the routine, less its module and hosts unless another place's has that name too */
    uint64_t offset;     /* into the routine's symbol, or else into the module */
    const char *file;    /* a full path; NULL if there is no line */
    uint32_t line;
    const char *hint; /* the one of `hints` that says why there is no line, or NULL */
    /* Where `routine` was inlined: the routine around it, with the file and line of that call. NULL if it is
     * the routine of the symbol. */
    struct source_place *inlined_at;
    /* These five are set in the outermost of that chain. */
    const char *callee;     /* for a call: the function that it names, as the linker spells it; or NULL */
    const char *own_callee; /* the same as the user wrote it, if it is a routine of the same binary */
    bool is_glue; /* the C main that a Fortran compiler adds, or the shared body of a routine with ENTRY */
    bool is_outlined; /* the body of an OpenMP construct, named as the routine that it came from */
    bool is_fortran;  /* the innermost routine is, as far as the debug information tells */
};

/* Zero all but `run`. Ask for every place, resolve once, and then find them. */
struct places {
    const struct run *run;
    VEC(struct source_place) all;
    struct map index;
    struct arena links;
    struct names texts;      /* so equal texts of places are equal pointers */
    VEC(const char *) hints; /* why lines are missing and how to get them, one sentence each */
};

void places_ask(struct places *places, struct place place);
/* For the places in all records of a rank, those of threads that were not merged too. */
void places_ask_all(struct places *places, const struct profile *profile, const struct merged_rank *rank);
void places_resolve(struct places *places);
/* Never NULL; knows nothing for a place that was not asked for. */
const struct source_place *places_find(const struct places *places, struct place place);
/* A copy that lasts until places_free. */
const char *places_keep(struct places *places, struct text text);
void places_free(struct places *places);

/* Adds to the run's store the text of the lines that were sampled or that allocated, and what else the
 * routines that allocated may call. The run's places must have been resolved. */
void places_store_code(const struct run *run);

struct place_label {
    char text[400];
};

/* The best there is: "solver.F90:12", "solve+0x1a in a.out", "a.out+0x11f2" or "unknown". */
struct place_label places_label(const struct places *places, struct place place, bool with_folder);
/* "relax.f90:8" for the timer of a routine or loop. Empty if its name does not tell, or for NULL. */
struct place_label code_place(const struct code_parts *code);
