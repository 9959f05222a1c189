/* What one name in a row of samples says of the code, such as "[SAMPLE] __grid_MOD_sweep [{g.f90} {12}]". */
#pragma once

#include "base/text.h"

/* How the names of all its variants begin. */
#define TAU_OWN_LIBRARY "libTAU"

enum tau_frame_kind {
    FRAME_OF_TIMER, /* the name has none of the marks */
    FRAME_CONTEXT,
    FRAME_SUMMARY, /* ParaProf's sum of the samples in one routine */
    FRAME_UNWIND,
    FRAME_SAMPLE,
};

/* The texts are pieces of the name, and empty if it lacks them. */
struct tau_frame {
    struct text routine; /* mostly as the linker spells it */
    struct text file;    /* only with a line */
    uint32_t line;
    struct text module; /* a library; or the program, if there is no routine */
    bool is_file;       /* `routine` is the name of a file, which stands for all its routines */
};

/* Takes the mark off the name, if it has one. */
enum tau_frame_kind tau_take_frame_mark(struct text *name);
/* Of a name without its mark. */
struct tau_frame tau_frame_of(struct text name);
