/* Copies source text into a store: whole files while they are small, and else the lines around those wanted.
 */
#pragma once

#include "profile/source/store.h"

struct wanted_line {
    uint32_t build;
    const char *file; /* of the store's pool */
    uint32_t line;
    bool with_statement; /* all of it, however many lines it is continued over */
};

typedef VEC(struct wanted_line) wanted_lines;

/* Takes only text that the build was made from: its binary must be there, and no older than the file. With
 * PHASE_STORE_SOURCE off it takes only checksums, which tell later whether a file has changed. Sorts
 * `wanted`. */
void excerpts_take(struct store *store, wanted_lines *wanted);
