#include "base/elf/pin.h"

#include "base/elf/loaded.h"

#include <dlfcn.h>
#include <stddef.h>

typedef void *opener(const char *path, int flags);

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

/* A reference to dlopen would need -ldl before glibc 2.34, and draw a warning from every static link. */
static int find_dlopen(struct dl_phdr_info *file, size_t size, void *context) {
    opener **open = context;
    *open = (opener *)elf_loaded_function(file, "dlopen");
    return *open != NULL;
}

bool pin_file_at(uintptr_t address) {
    struct search search = {address};
    dl_iterate_phdr(match_file, &search);
    if (!search.path || search.is_permanent)
        return search.path != NULL;
    opener *open = NULL;
    dl_iterate_phdr(find_dlopen, &open);
    /* A process without dlopen unloads nothing. */
    return !open || open(search.path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) != NULL;
}
