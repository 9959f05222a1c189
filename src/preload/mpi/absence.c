#include "preload/mpi/absence.h"

#include "preload/loaded_files.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* MPI_ERR_OTHER in Open MPI and the standard ABI. Only 0 means success in any MPI. */
enum { ERROR_CODE = 16 };

/* The dynamic linker has made the whole pages of PT_GNU_RELRO read-only by now. */
static void clear_slot(const struct dl_phdr_info *file, void *slot) {
    const ElfW(Phdr) *segment = loaded_segment_at(file, PT_LOAD, slot);
    if (!segment || !(segment->p_flags & PF_W) || (uintptr_t)slot % sizeof(void *) != 0)
        return;
    const size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    char *page = (char *)slot - (uintptr_t)slot % page_size;
    const bool is_protected = loaded_segment_at(file, PT_GNU_RELRO, page + page_size - 1);
    if (is_protected && mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0)
        return;
    *(void **)slot = NULL;
    if (is_protected)
        mprotect(page, page_size, PROT_READ);
}

static bool unbind_if_weak(const struct elf_import *import, void *file) {
    if (import->is_weak && is_own_code(import->target) &&
        strncasecmp(import->name, "mpi", strlen("mpi")) == 0 && !dlsym(RTLD_NEXT, import->name))
        clear_slot(file, import->slot);
    return false;
}

__attribute__((constructor)) static void unbind_weak_references(void) {
    const int saved_errno = errno;
    struct dl_phdr_info file;
    for (size_t i = 0; loaded_file_number(i, &file); i++)
        elf_loaded_imports(&file, unbind_if_weak, &file);
    leave_no_trace(saved_errno);
}

static bool is_strong_reference(const struct elf_import *import, void *name) {
    return !import->is_weak && strcmp(import->name, name) == 0;
}

static int has_strong_reference(struct dl_phdr_info *file, size_t size, void *name) {
    return elf_loaded_imports(file, is_strong_reference, name);
}

bool is_needed_by_linker(const char *name) {
    return dl_iterate_phdr(has_strong_reference, (void *)name);
}

static intptr_t give_error(void) {
    return ERROR_CODE;
}

any_function stand_in_for_absent(const char *name) {
    static bool has_told;
    if (!__atomic_exchange_n(&has_told, true, __ATOMIC_RELAXED))
        dprintf(
            STDERR_FILENO,
            "phase: %s has no MPI, but found %s in libphase_mpi.so and called it; such calls fail. If that "
            "matters, run it without --parallel\n",
            program_invocation_short_name, name);
    return (any_function)give_error;
}
