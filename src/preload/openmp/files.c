#include "preload/openmp/files.h"

enum { MAX_FILES = 1024 };

static struct code_file files[MAX_FILES];
static uint32_t files_taken;

static struct code_file extent_of(const struct dl_phdr_info *file) {
    uintptr_t start = UINTPTR_MAX, end = 0;
    for (size_t i = 0; i < file->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD) {
            start = MIN(start, segment->p_vaddr);
            end = MAX(end, segment->p_vaddr + segment->p_memsz);
        }
    }
    return (struct code_file){file->dlpi_addr + start, end > start ? end - start : 0};
}

bool defines_openmp(const struct dl_phdr_info *file) {
    return elf_loaded_function(file, "omp_get_num_threads") && elf_loaded_function(file, "GOMP_barrier");
}

static uint32_t file_count(void) {
    const uint32_t taken = LOAD(files_taken);
    return MIN(taken, MAX_FILES);
}

/* Threads that race may each add the same file, which does no harm. */
static struct code_file *add_file(const void *address) {
    struct dl_phdr_info loaded;
    if (file_count() == MAX_FILES || !loaded_file_at(address, &loaded))
        return NULL;
    const uint32_t index = SHARED_ADD(files_taken, 1);
    if (index >= MAX_FILES)
        return NULL;
    const struct code_file extent = extent_of(&loaded);
    files[index].start = extent.start;
    files[index].is_runtime = defines_openmp(&loaded);
    PUBLISH(files[index].size, extent.size);
    return &files[index];
}

struct code_file *code_file_at(const void *address) {
    for (uint32_t i = 0, count = file_count(); i < count; i++) {
        const uintptr_t size = ACQUIRE(files[i].size);
        if (size > 0 && (uintptr_t)address - files[i].start < size)
            return &files[i];
    }
    return add_file(address);
}

void code_files_review(void (*forget)(uintptr_t start, uintptr_t size)) {
    for (uint32_t i = 0, count = file_count(); i < count; i++) {
        const uintptr_t size = ACQUIRE(files[i].size);
        struct dl_phdr_info loaded;
        if (size > 0 && !loaded_file_at((const void *)files[i].start, &loaded)) {
            STORE(files[i].size, 0);
            forget(files[i].start, size);
        }
    }
}
