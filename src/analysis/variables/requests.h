/* What kind of request for memory a call is, by the function that it names and the library that it leads to.
 */
#pragma once

#include "analysis/variables/variables.h"

enum request {
    REQUEST_OTHER,  /* of a library for itself, or of a routine that has no lines */
    REQUEST_MALLOC, /* or calloc and the like */
    REQUEST_REALLOC,
    REQUEST_FREE,
    REQUEST_COPY,     /* of the components of a polymorphic object, by a routine that gfortran makes up */
    REQUEST_ALLOCATE, /* this and the following are functions of a Fortran runtime */
    REQUEST_ASSIGN,
    REQUEST_INTRINSIC, /* whose result may become the variable that it is assigned to */
    REQUEST_TEMPORARY,
    REQUESTS,
};

/* `function` is spelt as the linker has it, or NULL. */
enum request request_of(const char *function);
enum request request_at(struct places *places, struct heap_site site);
/* The routine of the symbol, where a call was inlined. It knows the function that is called. */
const struct source_place *outermost_place(const struct source_place *place);

/* All that can be said without the source: the library that allocated, or else the routine. */
struct variable variable_without_source(struct places *places, struct heap_site site);
