#include "runtime/process/copies.h"

#include <stdint.h>

struct tour {
    void (*visit)(const struct dl_phdr_info *file);
    bool is_in_program;
};

static bool holds_this_copy(const struct dl_phdr_info *file) {
    static const char of_this_copy = 1;
    for (size_t i = 0; i < file->dlpi_phnum; i++)
        if (file->dlpi_phdr[i].p_type == PT_LOAD &&
            (uintptr_t)&of_this_copy - file->dlpi_addr - file->dlpi_phdr[i].p_vaddr <
                file->dlpi_phdr[i].p_memsz)
            return true;
    return false;
}

/* The program is the first file. */
static int visit_file(struct dl_phdr_info *file, size_t size, void *context) {
    struct tour *tour = context;
    if (tour->is_in_program)
        tour->visit(file);
    else
        tour->is_in_program = holds_this_copy(file);
    return !tour->is_in_program;
}

void copies_visit_libraries(void (*visit)(const struct dl_phdr_info *file)) {
    dl_iterate_phdr(visit_file, &(struct tour){visit});
}
