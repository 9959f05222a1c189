/* Decides what to insert into a scanned program. */
#ifndef INSTRUMENT_REWRITE_H
#define INSTRUMENT_REWRITE_H

#include "instrument/edits.h"
#include "instrument/rules.h"

struct counted_line {
    uint32_t origin;
    uint32_t number; /* 0 if an earlier statement has the line */
    uint32_t counter;
    uint32_t whole, part; /* not 0 for a counter that is the difference of these two */
};

struct rewrite {
    struct edits edits;
    const struct rules *rules;
    bool is_quiet;
    bool needs_fortran_2008;
    bool needs_extensions; /* LOC and SIZEOF */
    bool has_users_code;
    uint64_t id; /* of the file's counters */
    uint32_t counter_count;
    VEC(struct counted_line) counted_lines;
};

/* Unless `is_quiet`, lists on stderr what the rules ask for but must be left alone. The program changes, so
 * it serves for one plan only. */
void rewrite_plan(struct rewrite *rewrite, struct program *program, const struct rules *rules, bool is_quiet);
void rewrite_free(struct rewrite *rewrite);

#endif
