/* Flang's line tables put most calls of libomp on the wrong line, or on none. But each call's first argument
 * tells the directive's line. OMPT does not pass that on, so stand-ins note it on the way. */
#pragma once

#include "preload/preload.h"

/* The first argument. */
struct kmp_location {
    int32_t unused[4];
    const char *text; /* ";file;routine;line;column;;" */
};

/* The thread's latest call of such a function. */
extern INTERNAL THREAD_LOCAL struct announcement {
    const struct kmp_location *location;
    const void *return_address;
} announcement;

/* 0 if it is not known. */
uint32_t line_of_location(const struct kmp_location *location);
bool locations_share_routine(const struct kmp_location *location, const struct kmp_location *other);
