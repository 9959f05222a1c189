/* What a program can ask of its results while it runs. Each is an entry point. */
#pragma once

#include "base/text.h"
#include "profile/tau/rows.h"
#include "runtime/process/writer.h"

/* TAU's files: dump.N.C.T, or one with the date in its name, for the calling thread; PREFIX.N.C.T for all. */
int dumps_thread(void);
int dumps_thread_dated(void);
int dumps_all_threads(struct text prefix, const void *site);
/* As the first two, with only the flat rows that pass. */
int dumps_some_rows(const struct tau_row_filter *filter, bool is_dated);
/* Adds a part to the calling thread's snapshot.N.C.T, labelled "label" or, given a number, "label number". */
int dumps_tau_snapshot(struct text label, const int64_t *number, const void *site);

int dumps_purge(void);
/* Prints the events on stdout. */
int dumps_print_events(bool by_thread);

/* For callers between thread_enter and thread_leave: runs a job on a snapshot, at the library's own cost. */
void dumps_run(struct thread *thread, writer_job *job, const void *context);
