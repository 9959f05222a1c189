/* The stretches of code that an entry of .debug_info covers. */
#pragma once

#include "base/elf/dwarf.h"

struct code_range {
    uint64_t start;
    uint64_t end;
};

typedef VEC(struct code_range) code_ranges;

/* Replaces what `ranges` held. Leaves out code that the linker dropped. */
void ranges_read(code_ranges *ranges, const struct dwarf_unit *unit, const struct dwarf_entry *entry);
