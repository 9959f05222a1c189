/* What people are shown of the timer of a routine or loop: "sweep" for "GRID::SWEEP [{relax.f90}
 * {8,3}-{16,22}]". A label says as much more as it takes to tell two routines of a run apart. */
#pragma once

#include "base/output.h"
#include "profile/tau/names.h"

enum label_detail {
    LABEL_ROUTINE,   /* sweep */
    LABEL_QUALIFIED, /* grid::sweep */
    LABEL_FILE,      /* grid::sweep (relax.f90) */
    LABEL_LINE,      /* grid::sweep (relax.f90:8) */
    LABEL_DETAILS,
};

enum { LABEL_SIZE = 1024 };

void put_code_label(struct output *output, const struct code_parts *code, enum label_detail detail);

struct run;

/* Fills the run's labels, once its regions are read. */
void labels_choose(struct run *run);
