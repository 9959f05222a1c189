/* Saves the profile before MPI ends the process, which it does with _exit or by having it killed. */
#pragma once

/* Saves once on each thread, as one abort passes through several functions. */
void save_before_abort(void);
