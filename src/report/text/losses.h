/* The words for where ranks and threads lose time, which the findings, the view and the page share. */
#pragma once

#include "analysis/parallel/losses.h"
#include "report/text/units.h"

/* Like "MPI_Allreduce" or "omp barrier", after `prefix`. The row's place says which. */
struct place_label loss_name(const struct outline *outline, const struct loss_row *row, const char *prefix);
/* As a table's row has it: "end of omp parallel". */
struct place_label loss_title(const struct outline *outline, const struct loss_row *row);
/* "rank 1", "thread 2" or "thread 2 of rank 1"; "varies"; or empty. */
struct label culprit_name(const struct culprit *culprit);
/* False if all that is known is the program, or the parallel region that the threads wait in. */
bool culprit_has_region(const struct outline *outline, const struct culprit *culprit);
/* Like "rank 1: +2.10 s in assemble"; empty if nobody is known. */
struct place_label culprit_words(const struct outline *outline, const struct culprit *culprit);
/* "3", or "128-255". */
struct label band_name(const struct rank_band *band);
