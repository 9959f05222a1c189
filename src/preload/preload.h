/* What each preloaded library has: the way to the runtime, and to the function that it stands in for. */
#pragma once

#include "profile/contracts/probes.h"

typedef void (*any_function)(void);

/* Set before main. A constructor of another library may call sooner, so read it with probes(). */
extern INTERNAL const struct probes *probe_table;
const struct probes *attach_probes(void);

ALWAYS_INLINE const struct probes *probes(void) {
    const struct probes *table = LOAD(probe_table);
    return LIKELY(table) ? table : attach_probes();
}

/* The definition of `name` that the code at `caller` would have reached without this library. That is the
 * next one in the program's libraries, and then `*is_global` is set; or else one that came with the caller's
 * plug-in, which stays loaded from now on. If there is none, this ends the process as the dynamic linker
 * would. Keeps errno. */
any_function next_function(const char *name, const void *caller, bool *is_global);
/* The same, but gives NULL if there is none. */
any_function next_function_if_any(const char *name, const void *caller, bool *is_global);
/* A function or variable that this library does not define, as the code at `caller` would find it; or NULL.
 * Keeps errno. */
void *symbol_for(const char *name, const void *caller);

/* After a lookup of your own: a failed one must not be what the host's next dlerror gives. */
void leave_no_trace(int saved_errno);

/* Its presence tells a copy of the runtime that such a library is loaded. */
EXPORTED void phase_preloaded(void);
