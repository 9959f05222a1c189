/* Resident memory that is not heap: see struct resident_part. These may change errno. */
#pragma once

#include "profile/profile.h"
#include "runtime/features/heap/mappings.h"

/* Shared memory may be gone by the time of the survey, so call this now and then. */
void resident_note_shared(void);
/* Once, with the stacks marked. */
void resident_survey(const struct address_space *space);
/* Adds nothing before the survey. False when memory has run out. */
bool resident_add_to(struct profile *profile);
