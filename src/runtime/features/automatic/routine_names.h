/* The regions of routines that the compiler instrumented, found by address in the symbol tables.
 *
 * In the catalog such a region is "name [routine]", which keeps it apart from a user's region of the same
 * name. A snapshot drops the suffix unless there is one. */
#pragma once

#include "runtime/core/catalog.h"

#define ROUTINE_SUFFIX " [routine]"

/* The text of each entry is the bytes of an address, and its id is the region, or NONE for a routine that is
 * not measured. */
extern INTERNAL struct names routines_by_address;

ALWAYS_INLINE const struct name *routine_find(const void *routine) {
    return names_find(&routines_by_address, (const char *)&routine, sizeof routine);
}

/* Call outside thread_enter; it starts the library only for a routine that the user wrote. `site` is in the
 * code that called the hook. NULL if the call must be ignored. */
const struct name *routine_learn(const void *routine, const void *site);

/* A number for the routine whose machine code holds the address, the same for all its clones; 0 if unknown,
 * and for an OpenMP body, which as a task may run above any frame. */
uint32_t routine_holding(const void *address);
