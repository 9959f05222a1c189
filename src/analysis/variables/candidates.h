/* What the statements of a passage may allocate. */
#pragma once

#include "analysis/variables/temporaries.h"
#include "analysis/variables/variables.h"

struct candidate {
    const char *name;
    enum variable_kind kind;
    uint32_t line; /* the first of its statement; for a declared variable, its own */
    bool is_of_main_program;
    bool is_one_block;
    /* The rest is for those that a declaration names. */
    struct text plain_name; /* in lower case */
    uint32_t last_line;
    uint8_t uses; /* as in struct fortran_file; all of them if that is not known */
};

typedef VEC(struct candidate) candidate_vec;

/* A zeroed one is empty. */
struct candidates {
    candidate_vec objects;   /* of ALLOCATE, in the order of the source */
    candidate_vec assigned;  /* left sides that may be allocatable, or have such components */
    candidate_vec automatic; /* declared arrays whose bounds are not known to be constant */
    candidate_vec privates;  /* what OpenMP may copy for each thread */
    struct temporaries temporaries;
    struct facts {
        bool is_unreadable;    /* a macro, or something else that the scanner does not know */
        bool has_action;       /* so it is more than declarations */
        bool has_choice;       /* some of the objects may be allocated without the others */
        bool may_skip_objects; /* other code may run without the ALLOCATE */
        bool has_source;       /* SOURCE=, which may copy components too */
        /* These are of the last assignment. */
        bool is_allocatable;    /* the left side is known to be */
        bool is_intrinsic_type; /* it is known to have no components */
        bool assigns_reference; /* the right side is a variable or one call */
        bool overlaps;          /* and has the same variable */
        bool multiplies;        /* by MATMUL, which has a buffer of its own and may be inlined */
    } are;
};

/* Replaces what `candidates` held. */
void candidates_read(struct candidates *candidates, const struct fortran_file *file, struct passage passage);
void candidates_free(struct candidates *candidates);

/* Takes an assignment apart. False for any other statement, and for one of a pointer. */
bool split_assignment(const struct statement *statement, struct text *left, struct text *right);
/* Takes the next object off what an ALLOCATE has between its parentheses. False if there is none. */
bool take_allocated(struct text *list, struct text *object);
/* That list, less the type before it. */
struct text allocation_list(const struct statement *statement);
struct candidate candidate_of(const struct fortran_file *file, const struct statement *statement,
                              struct text designator, enum variable_kind kind);
