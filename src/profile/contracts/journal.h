/* Tells 'phase run' which programs called libphase, and where their profiles went. Rank 0 of each adds
 * entries to the file that PHASE_JOURNAL names. */
#pragma once

#include <limits.h>
#include <stdint.h>

#define JOURNAL_VARIABLE "PHASE_JOURNAL"

enum journal_step { JOURNAL_BEGAN = 1, JOURNAL_WROTE };

struct journal_entry {
    uint64_t started_ns; /* with the pid, this tells processes apart */
    uint64_t run_id;
    uint32_t pid;
    uint32_t step;
    uint32_t ancestors[16]; /* pids, and then zeros */
    char program[64];
    char folder[PATH_MAX]; /* its PROFILEDIR; empty if it wrote nothing */
    char subfolder[96];    /* empty unless another process held that folder */
};
