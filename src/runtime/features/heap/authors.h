/* Whose code an address is in. Each of these may change errno. */
#pragma once

#include "profile/records.h"

enum author {
    AUTHOR_USER,
    /* Code without debug information, in a program that has some or in a library that is not the system's. It
     * stands for the user's code if the stack has no other. */
    AUTHOR_UNCERTAIN,
    AUTHOR_LIBRARY,
    AUTHOR_C_LIBRARY,
    AUTHOR_DYNAMIC_LINKER,
    AUTHOR_LIBPHASE,
    AUTHOR_WRAPPER, /* of the malloc family, as for the directive `memory`: it allocates for its caller */
};

/* The first place in a module that may be the user's reads that module's symbols and units. */
enum author author_of(struct place place);
/* True if the place has debug information. */
bool author_left_lines(struct place place);
/* True in a Fortran main program, or in the main that it may have been inlined in. */
bool author_is_main_program(struct place place);
