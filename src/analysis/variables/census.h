/* The calls that take or free memory in the machine code of each line, whether they ran or not. The run's
 * store has them for the routines that allocated. */
#pragma once

#include "analysis/variables/fortran_file.h"
#include "analysis/variables/requests.h"

struct call_counts {
    uint32_t of[REQUESTS];
};

/* A zeroed one is empty. */
struct census {
    VEC(struct call_counts) lines;
    struct map index;
};

void census_take(struct census *census, const struct run *run);
/* Adds up all copies of the code. `path` is the file's, as places have it. */
struct call_counts census_of(const struct census *census, const struct fortran_file *file, const char *path,
                             struct passage passage);
void census_free(struct census *census);

static inline uint32_t allocating_calls(const struct call_counts *counts) {
    return counts->of[REQUEST_MALLOC] + counts->of[REQUEST_REALLOC] + counts->of[REQUEST_ALLOCATE] +
           counts->of[REQUEST_ASSIGN];
}
