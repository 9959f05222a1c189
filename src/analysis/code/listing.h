/* The counts and samples of one source file, line by line. */
#pragma once

#include "analysis/code/sampled.h"

struct line_figures {
    uint32_t line;
    bool is_counted;
    uint64_t count;
    struct sampled_row sampled; /* with the libraries that it calls */
    sampled_rows activities;    /* the parts of that which were in libraries, the largest first */
};

struct listing {
    const char *given;
    struct source_text source;
    struct sampled sampled;
    const char *recorded; /* the path that it was built from; NULL if the run has no figures for it */
    const char *module;   /* what its samples fell in; NULL if it has none */
    const struct source_file *counted; /* NULL if it has no counts */
    VEC(struct line_figures)
    lines; /* in order: every line of the text, and any past its end that has figures */
    struct map line_index;
    uint64_t largest_count;
};

/* Gives false after a message if it is unclear which of the run's files is meant. Free it either way. */
bool listing_build(struct listing *listing, const struct run *run, const char *path);
void listing_free(struct listing *listing);
