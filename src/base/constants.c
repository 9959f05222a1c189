#include "base/constants.h"

#include "base/compiler.h"

#include <link.h>
#include <sys/auxv.h>

enum { MAX_RANGES = 256 };

static struct range { uintptr_t start, end; } ranges[MAX_RANGES];
static size_t permanent_count;

/* The list has the files of start-up first, and the dynamic linker is one of them. So whatever comes before
 * it can never be unloaded. In a namespace of dlmopen, the list does not begin with the program. */
static int add_file(struct dl_phdr_info *file, size_t size, void *context) {
    size_t *count = context;
    const bool is_program = (uintptr_t)file->dlpi_phdr == getauxval(AT_PHDR);
    if (*count == 0 && !is_program)
        return 1;
    for (size_t i = 0; i < file->dlpi_phnum && *count < MAX_RANGES; i++) {
        const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
        const uintptr_t start = file->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W))
            ranges[(*count)++] = (struct range){start, start + segment->p_memsz};
    }
    if (is_program || (file->dlpi_addr != 0 && file->dlpi_addr == getauxval(AT_BASE)))
        permanent_count = *count;
    return 0;
}

void constants_find(void) {
    dl_iterate_phdr(add_file, &(size_t){0});
}

bool constants_hold(struct text text) {
    const uintptr_t start = (uintptr_t)text.start;
    for (size_t i = 0; i < permanent_count; i++)
        if (start >= ranges[i].start && start < ranges[i].end)
            return text.length <= ranges[i].end - start;
    return false;
}
