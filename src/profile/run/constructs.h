/* Names OpenMP constructs by their line. A profile knows only their addresses. */
#pragma once

#include "base/map.h"
#include "profile/profile.h"

struct merged_rank;
struct run;

/* For a rank whose names and modules are merged, but not yet its nodes. Notes the kind of each parallel
 * region, and changes the construct's entry in `names` and in the rank's texts to a name like "omp barrier in
 * solve [{a.f90} {7,0}]". Copies of one construct that the compiler made become one region. */
void constructs_name(struct run *run, struct merged_rank *rank, uint32_t *names);
