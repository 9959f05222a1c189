/* Turns addresses into places in the program and its libraries. It reads /proc/self/maps, since the dynamic
 * linker's own list needs a lock: so all of this is safe in a signal handler, on any thread. */
#ifndef RUNTIME_MODULES_H
#define RUNTIME_MODULES_H

#include "profile/profile.h"

/* NO_PLACE for an address outside every ELF image. A module's index is the same in every snapshot. The first
 * address in a module costs some tens of microseconds, and so does every address outside all of them. */
struct place modules_locate(uintptr_t address);

static inline struct place modules_locate_call(const void *return_address) {
    return return_address ? modules_locate((uintptr_t)return_address - 1) : NO_PLACE;
}

/* Call after the last place of a snapshot was located. False when memory has run out. */
bool modules_add_to(struct profile *profile);

#endif
