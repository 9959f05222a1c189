/* Lines and inlined routines from a binary's own DWARF. Of a unit that has none of the addresses, only the
 * root is read. */
#pragma once

#include "base/elf/dwarf.h"
#include "base/elf/names.h"
#include "base/lines/location.h"

/* For each address that a unit has, sets the chain of links and `lack`. `names` must have no scopes yet, and
 * gets those of the units that were read. False if no unit could be read at all. */
bool debug_info_locate(const struct dwarf *dwarf, struct elf_names *names, struct locations *locations);
