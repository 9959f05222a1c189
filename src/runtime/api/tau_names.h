/* A region that TAU's C macros create is named "name type". TAU's queries go by the two parts. Call these
 * between thread_enter and thread_leave. */
#pragma once

#include "base/text.h"

/* Both last as long as the process. */
struct timer_parts {
    const char *name;
    const char *type;
};

/* Says what the name of this id was joined from. */
void tau_names_note(uint32_t id, struct text name, struct text type);
/* A name that was not joined is all name, less what marks a routine's timer. */
struct timer_parts tau_names_parts(uint32_t id);
/* The id of the name that a region has in the profile. */
uint32_t tau_names_shown(uint32_t region);
