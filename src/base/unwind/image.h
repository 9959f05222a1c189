/* Finds the unwind tables of a file that is loaded. */
#pragma once

#include "base/unwind/tables.h"

struct loaded_image {
    uint64_t header; /* the address of its ELF header */
    uint64_t bias;   /* run-time address less link-time address */
    bool is_permanent;
    const char *file; /* read only if the image has no index of its tables */
};

/* Where the process began, in the dynamic linker; 0 in a static program. */
uint64_t image_linker_entry(void);
/* Leaves the tables empty if there are none. Safe in a signal handler. */
void image_find_tables(const struct loaded_image *image, struct memory *memory, struct unwind_tables *tables);
