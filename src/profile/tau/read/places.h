/* TAU's samples have names where ours have addresses. So each different name gets an address that is made up,
 * and the reader lists what those stand for. */
#pragma once

#include "base/map.h"
#include "profile/profile.h"
#include "profile/tau/read/frames.h"

/* As in struct location. The texts last as long as the list, and equal ones are equal pointers. */
struct tau_place {
    const char *module; /* the program, unless TAU names a library */
    uint64_t address;
    uint64_t offset;     /* the address less this is the same throughout a routine */
    const char *routine; /* as the user wrote it; NULL if TAU found no name */
    const char *file;    /* NULL if there is no line */
    uint32_t line;
    bool is_glue;
    bool is_outlined;
};

/* A zeroed one is empty. */
struct tau_places {
    VEC(struct tau_place) all;
    struct map index;
    struct names texts;
    const char *program; /* these three are of the current rank */
    struct map modules;
    struct profile *profile;
};

void tau_places_begin_rank(struct tau_places *places, struct profile *profile);
/* An index into `all`; NONE if the frame tells nothing. */
uint32_t tau_places_add(struct tau_places *places, struct tau_frame frame);
/* These two add the module to the rank's profile, if it is new there. `index` may be NONE. */
struct place tau_place_in_profile(struct tau_places *places, uint32_t index);
uint32_t tau_program_in_profile(struct tau_places *places);
void tau_places_free(struct tau_places *places);
