/* The program and its libraries, one at a time. The caller gets a copy and holds no lock, so it may call
 * dlopen or dlsym, which it must not from inside dl_iterate_phdr. */
#pragma once

#include "base/compiler.h"
#include "base/elf/loaded.h"

#include <stddef.h>
#include <stdint.h>

/* Both give false if there is no such file. The program has the number 0. */
bool loaded_file_at(const void *address, struct dl_phdr_info *file);
bool loaded_file_number(size_t number, struct dl_phdr_info *file);

/* The file's segment of a type like PT_LOAD that holds `address`, or NULL. */
const ElfW(Phdr) * loaded_segment_at(const struct dl_phdr_info *file, uint32_t type, const void *address);

/* The linker defines these. */
extern INTERNAL const char __ehdr_start[], _etext[];

ALWAYS_INLINE bool is_own_code(const void *address) {
    return (uintptr_t)address - (uintptr_t)__ehdr_start < (uintptr_t)_etext - (uintptr_t)__ehdr_start;
}
