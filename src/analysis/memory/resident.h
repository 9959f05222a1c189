/* What is resident beside the heap, on the rank with the largest heap, as its run ended. */
#pragma once

#include "analysis/memory/heap.h"

struct static_variable {
    const char *name; /* "grid::u" or "COMMON /work/" */
    uint64_t bytes;   /* resident */
    uint64_t declared_bytes;
};

struct resident {
    uint64_t of[RESIDENT_KINDS];
    uint64_t bytes;                      /* of all kinds */
    VEC(struct static_variable) statics; /* the large ones, the largest first */
    struct arena names;
};

/* Fills a zeroed one. */
void resident_build(struct resident *resident, const struct run *run);
void resident_free(struct resident *resident);

/* For people, like "Stacks". */
const char *resident_title(enum resident_kind kind);
