/* Where two branches end alike, GCC may keep the code of only one, with that one's line. The other's
 * statement is then left without its call of malloc, and its blocks seem to come from its twin. Code that can
 * never run has no calls either, and cannot be told from this. */
#pragma once

#include "analysis/variables/candidates.h"
#include "analysis/variables/census.h"

struct twin {
    uint32_t statement;
    uint32_t next; /* of the same likeness, counting from 1; or 0 */
};

/* The statements of a file that lack calls. A zeroed one is empty. */
struct twins {
    VEC(struct twin) all;
    struct map by_likeness;
    index_vec tails; /* by statement: how many more follow before its branch ends */
};

void twins_find(struct twins *twins, const struct fortran_file *file, const char *path,
                const struct census *census);
/* Adds the variables of the passage's twins to `found`. */
void twins_of(const struct twins *twins, const struct fortran_file *file, struct passage passage,
              candidate_vec *found);
void twins_free(struct twins *twins);
