/* Asks binutils' addr2line for what is not read here: DEBUG_FOREIGN of debug_file.h, and the names of C++. */
#pragma once

#include "base/elf/names.h"
#include "base/lines/location.h"

/* Replaces the chain of each location that `is_wanted`, if addr2line has a line for it. Gives LACKS_NOTHING,
 * or what kept it from answering. */
enum lack addr2line_locate(const char *path, struct elf_names *names, struct locations *locations,
                           bool (*is_wanted)(const struct elf_symbol *symbol));
