/* A run's memory records as views and exports list them. Nothing here prints. */
#pragma once

#include "analysis/paths.h"
#include "profile/run/places.h"

/* Asks for the sites of the timeline and the points. Resolve the places before taking labels. */
void memory_ask_places(struct places *places);

/* The user's label; or the open phases and the cause, like "Solve > Assemble (solver.f90:12)" or "Solve
 * (exit)". The source's node is one of `tree`, which is the run or an outline's. */
struct long_label memory_label(const struct run *tree, const struct places *places,
                               const struct memory_source *source);

/* The first samples of the timeline to reach the peak of each figure; NULL where it is unavailable. */
struct memory_peaks {
    const struct memory_sample *heap;
    const struct memory_sample *resident;
    const struct memory_sample *peak_resident;
};

struct memory_peaks memory_peaks(const struct run *run);
