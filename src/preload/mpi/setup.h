/* What libphase does as MPI begins and ends. */
#pragma once

/* When MPI_Init or MPI_Init_thread has returned to `site`. */
void setup_after_init(const void *site);
/* While MPI may still be called, and before the frame of MPI_Finalize opens. */
void setup_before_finalize(void);
/* After that frame has opened, so that the wait for the last rank is its time. */
void setup_inside_finalize(void);
