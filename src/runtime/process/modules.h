/* Turns addresses into places in the program and its libraries. It reads /proc/self/maps, since the dynamic
 * linker's own list needs a lock: so all of this is safe in a signal handler, on any thread. */
#pragma once

#include "base/elf/symbols.h"
#include "base/unwind/unwind.h"
#include "profile/profile.h"

/* NO_PLACE for an address outside all code. A module's index is the same in every snapshot. The first address
 * in a module costs some tens of microseconds, and so does every address outside all of them. Any other
 * address in a library that may be unloaded costs a system call, since dlclose and dlopen may have put
 * another library there. Keeps errno. */
struct place modules_locate(uintptr_t address);

static inline struct place modules_locate_call(const void *return_address) {
    return return_address ? modules_locate((uintptr_t)return_address - 1) : NO_PLACE;
}

/* The process's unwinder, whose files are modules. The first call makes it, and must not be in a signal
 * handler. NULL when memory has run out. */
struct unwinder *modules_unwinder(void);

/* The module of the executable, or NONE. */
uint32_t modules_program(void);
const char *modules_path(uint32_t module);
/* Leaves the table empty if the module's file is no longer the one that was loaded. */
void modules_load_symbols(uint32_t module, struct elf_symbols *symbols);
