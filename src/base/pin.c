#include "base/pin.h"

#include "base/elf/loaded.h"

#include <dlfcn.h>
#include <stddef.h>

/* Before glibc 2.34 this is in libdl, and a process without that unloads nothing. */
#pragma weak dlopen

struct search {
    uintptr_t address;
    const char *path;
    bool is_permanent;
};

static int match_file(struct dl_phdr_info *file, size_t size, void *context) {
    struct search *search = context;
    for (size_t i = 0; i < file->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            search->address - (file->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            search->path = file->dlpi_name;
    }
    search->is_permanent =
        file->dlpi_name[0] == '\0' || elf_loaded_is_permanent(file); /* the program has no name */
    return search->path != NULL;
}

bool pin_file_at(uintptr_t address) {
    struct search search = {address};
    dl_iterate_phdr(match_file, &search);
    if (!search.path)
        return false;
    return search.is_permanent || !dlopen ||
           dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) != NULL;
}
