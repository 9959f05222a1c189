#include "preload/loaded_files.h"

struct search {
    struct dl_phdr_info *found;
    const void *address;
    size_t to_skip;
};

const ElfW(Phdr) * loaded_segment_at(const struct dl_phdr_info *file, uint32_t type, const void *address) {
    for (size_t i = 0; i < file->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
        if (segment->p_type == type &&
            (uintptr_t)address - file->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return segment;
    }
    return NULL;
}

static int match_address(struct dl_phdr_info *file, size_t size, void *context) {
    const struct search *search = context;
    *search->found = *file;
    return loaded_segment_at(file, PT_LOAD, search->address) != NULL;
}

static int match_number(struct dl_phdr_info *file, size_t size, void *context) {
    struct search *search = context;
    *search->found = *file;
    return search->to_skip-- == 0;
}

bool loaded_file_at(const void *address, struct dl_phdr_info *file) {
    return dl_iterate_phdr(match_address, &(struct search){file, address});
}

bool loaded_file_number(size_t number, struct dl_phdr_info *file) {
    return dl_iterate_phdr(match_number, &(struct search){file, .to_skip = number});
}
