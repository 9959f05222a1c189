/* A preloaded library brings libphase.so along. If the program was linked with libphase.a, the process then
 * has two copies of the runtime, and the program's must do the work of both. */
#pragma once

#include "base/elf/loaded.h"

/* Shows every loaded library, but only if this copy is the program's. `visit` runs inside dl_iterate_phdr. */
void copies_visit_libraries(void (*visit)(const struct dl_phdr_info *file));
