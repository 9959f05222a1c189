/* What gfortran's symbols leave out, read from DWARF 2 to 5: the name of the main program, and the hosts of
 * contained and inlined procedures. Uses neither malloc nor stdio. */
#pragma once

#include "base/arena.h"
#include "base/elf/symbols.h"
#include "base/map.h"

struct dwarf_unit;

/* Names are whole, as in "module::host::inner", and valid until elf_scopes_free. */
struct elf_scopes {
    const char *program; /* NULL if unknown */
    struct map by_entry;
    struct map entry_at; /* by address */
    struct map by_name;
    struct arena storage;
};

/* Knows less, or nothing, if the debug information is missing, compressed or damaged. */
void elf_scopes_load(struct elf_scopes *scopes, const struct elf_symbols *file);
/* For reading only some units, into zeroed scopes. */
void elf_scopes_add_unit(struct elf_scopes *scopes, const struct dwarf_unit *unit);
/* The Fortran procedure of the entry at that offset of .debug_info, or NULL. */
const char *elf_scopes_of_entry(const struct elf_scopes *scopes, uint64_t offset);
/* The procedure that starts at a link-time address, or NULL. */
const char *elf_scopes_at(const struct elf_scopes *scopes, uint64_t address);
/* The only procedure of that short name in the source file, or else in the whole program; or NULL. */
const char *elf_scopes_named(const struct elf_scopes *scopes, struct text name, const char *source);
void elf_scopes_free(struct elf_scopes *scopes);
