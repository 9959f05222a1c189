/* Which function a call names, from the machine code of x86-64 and AArch64. A name is given only if the call
 * leads exactly to the start of a routine or to a slot that the loader fills, so other bytes are not taken
 * for one. */
#pragma once

#include "base/elf/symbols.h"
#include "base/map.h"

/* Zero all but `file`. */
struct callees {
    const struct elf_symbols *file;
    struct map by_slot; /* names, by the address of their slot in the GOT */
    bool has_slots;
};

/* For the last byte of a call, or any byte of one of the linker's stubs. The name has no version. It is empty
 * for any other address, and for a call through a variable. */
struct text callee_at(struct callees *callees, uint64_t address);
/* Shows each call of a routine, and each jump to another, by its last byte. */
typedef void callee_visitor(uint64_t address, struct text name, void *context);
void callees_each_in(struct callees *callees, const struct elf_symbol *routine, callee_visitor *visit,
                     void *context);
void callees_free(struct callees *callees);

/* The routine of the same file that a call leads straight to, or NULL. */
const struct elf_symbol *own_callee_at(const struct elf_symbols *file, uint64_t address);
