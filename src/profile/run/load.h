/* Finds the files of the latest run in a folder and merges them. Native files come first, unless TAU's
 * are from a later run; then TAU's profile.N.C.T, and last its dumps. */
#pragma once

#include "profile/files/selection.h"
#include "profile/run/run.h"

struct run_source {
    const char *directory;    /* or one file, or the prefix of TAU files such as "run/dump" */
    uint64_t not_before_ns;   /* ranks that were written earlier than this (since 1970) do not count */
    struct selection ranks;   /* the others are not read */
    struct selection threads; /* by their number within each rank */
    /* If given, sees each rank right after it was merged, in order of rank. */
    void (*visit)(const struct run *run, const struct merged_rank *rank, void *context);
    void *context;
};

enum load_result {
    LOAD_WHOLE,
    LOAD_PARTIAL, /* some files were bad, and the run has the others */
    LOAD_FAILED,
};

/* True if the folder has a profile that is new enough, of a rank above 0 of that run. Prints nothing. */
bool run_has_later_ranks(const struct run_source *source, uint64_t run_id);
/* Fills a zeroed run. Each bad file gets a message; missing ranks and stale files become notes.
 * Stores the routines, lines and source text of its places beside the profile, if it can. */
enum load_result run_load(struct run *run, const struct run_source *source);
/* Only stores those of rank 0, if that has a profile that is new enough. */
void run_store_first_rank(const struct run_source *source);
