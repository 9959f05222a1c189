/* What a file's symbols and machine code say of addresses. Its debug information is read between the two. */
#pragma once

#include "base/elf/names.h"
#include "base/lines/location.h"

/* Fills in all but the links of locations that have only their address. */
void locations_take_symbols(struct elf_names *names, struct locations *locations);
/* Gives the name of its symbol to each that has no routine yet. */
void locations_name_the_rest(struct elf_names *names, struct locations *locations);
