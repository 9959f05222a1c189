/* What a call into a library does, in a Fortran programmer's words. It goes by the name that the program's
 * code asks for, so it needs no symbols of the library itself. */
#pragma once

#include "analysis/code/source_text.h"

enum { MOST_ACTIVITY_BYTES = 200 };

struct activity {
    char words[MOST_ACTIVITY_BYTES]; /* "pow", "formatted WRITE" or "copying an array section" */
    bool is_function;                /* the words follow "in" */
    bool is_runtime; /* of the language or the system, whose inside says nothing to the user */
};

/* Where the call stands. The source may be NULL. */
struct statement {
    const struct source_text *source;
    uint32_t line;
    bool is_fortran;
};

/* True if the statement would change the words. */
bool activity_needs_statement(const char *function);
/* `function` is spelt as the linker has it. */
struct activity activity_of(const char *function, struct statement statement);

/* For the C library's own symbols: "__ieee754_log_fma" is "log". */
struct text public_name_of(const char *function);
