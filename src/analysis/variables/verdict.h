/* Names the calls of one copy of a passage's code, from what its source may allocate, what its machine code
 * calls, and the order in which the calls ran. */
#pragma once

#include "analysis/variables/candidates.h"
#include "analysis/variables/census.h"
#include "analysis/variables/matching.h"

struct passage_facts {
    const struct fortran_file *file;
    struct passage passage;
    struct candidates candidates;
    candidate_vec twins;
    struct call_counts code;
};

/* `calls` are in order. One of which nothing is known keeps the answer that it has. */
void name_calls(const struct passage_facts *known, const call_vec *calls);
