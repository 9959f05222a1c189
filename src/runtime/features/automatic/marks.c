#include "runtime/features/automatic/marks.h"

#include "runtime/core/catalog.h"

#include <limits.h>
#include <link.h>

/* A search reads across the gaps that the sanitizer keeps between constants. */
#define READS_ANYWHERE __attribute__((no_sanitize_address))

struct search {
    const char *mark;
    void (*visit)(struct text text);
    bool is_past_program;
};

uint32_t marks_take_path(struct text *rest) {
    const struct text encoded = text_split(rest, " ");
    char path[PATH_MAX];
    size_t length = 0;
    for (size_t at = 0; at < encoded.length && length < sizeof path; at++) {
        uint64_t byte = (uint8_t)encoded.start[at];
        if (byte == '%' && at + 2 < encoded.length &&
            text_to_number((struct text){encoded.start + at + 1, 2}, 16, &byte))
            at += 2;
        path[length++] = (char)byte;
    }
    return catalog_intern((struct text){path, length})->id;
}

/* The length of the word if it is at `at`, else 0. */
static READS_ANYWHERE size_t word_at(const char *at, const char *end, const char *word) {
    size_t length = 0;
    while (word[length] && at + length < end && at[length] == word[length])
        length++;
    return word[length] ? 0 : length;
}

static READS_ANYWHERE void search_segment(const struct search *search, const char *at, const char *end) {
    for (; at < end; at++) {
        if (*at != search->mark[0] || word_at(at, end, search->mark) == 0)
            continue;
        const char *start = at;
        while (at + 1 < end && *at >= ' ' && *at != '>')
            at++;
        if (*at == '>')
            search->visit((struct text){start, (size_t)(at - start)});
    }
}

/* Only a library with generated calls is worth reading. Some loaders leave its string table's address as
 * it was linked. */
static READS_ANYWHERE bool has_generated_calls(const struct dl_phdr_info *module, const ElfW(Dyn) * entry) {
    uintptr_t strings = 0, size = 0;
    for (; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB)
            strings = entry->d_un.d_ptr + (entry->d_un.d_ptr < module->dlpi_addr ? module->dlpi_addr : 0);
        if (entry->d_tag == DT_STRSZ)
            size = entry->d_un.d_val;
    }
    for (uintptr_t at = strings; strings && at < strings + size; at++)
        if (word_at((const char *)at, (const char *)(strings + size), "phase_auto_describe") > 0)
            return true;
    return false;
}

/* A linker that makes a read-only segment with no code puts the constants there. */
static int search_module(struct dl_phdr_info *module, size_t size, void *context) {
    struct search *search = context;
    bool is_wanted = !search->is_past_program;
    search->is_past_program = true;
    uint32_t flags_of_constants = PF_R | PF_X;
    const ElfW(Phdr) *const end = module->dlpi_phdr + module->dlpi_phnum;
    for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < end; segment++) {
        if (segment->p_type == PT_LOAD && segment->p_flags == PF_R)
            flags_of_constants = PF_R;
        if (segment->p_type == PT_DYNAMIC && !is_wanted)
            is_wanted = has_generated_calls(module, (const void *)(module->dlpi_addr + segment->p_vaddr));
    }
    for (const ElfW(Phdr) *segment = module->dlpi_phdr; is_wanted && segment < end; segment++) {
        const char *start = (const char *)(module->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_LOAD && segment->p_flags == flags_of_constants)
            search_segment(search, start, start + segment->p_filesz);
    }
    return 0;
}

void marks_search(const char *mark, void (*visit)(struct text text)) {
    dl_iterate_phdr(search_module, &(struct search){mark, visit});
}
