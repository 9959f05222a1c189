/* The lines that every view begins and ends with. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "profile/run/run.h"

struct sentence {
    char text[200];
};

/* How the run ended; empty if every rank exited. */
struct sentence ending_of(const struct run *run);
/* What ran, for how long, and how it ended if not normally. */
void print_run_header(const struct run *run);
/* Whatever was dropped, folded or estimated. */
void print_notes(const struct run *run);

#endif
