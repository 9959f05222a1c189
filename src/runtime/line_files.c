#include "runtime/line_files.h"

#include "base/generated_code.h"
#include "base/map.h"
#include "runtime/catalog.h"
#include "runtime/lifecycle.h"

#include <limits.h>
#include <link.h>

/* A search reads across the gaps that the sanitizer keeps between constants. */
#define READS_ANYWHERE __attribute__((no_sanitize("address")))

struct shelf line_files;
static struct map files_by_id;
static struct map parts_seen;

struct line_file *line_file_find(uint64_t id) {
    return map_get_pointer(&files_by_id, id);
}

static bool take_number(struct text *rest, const char *separator, uint64_t most, uint64_t *number) {
    return text_to_number(text_split(rest, separator), 10, number) && *number <= most;
}

static uint32_t take_path(struct text *rest) {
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

static struct line_file *find_or_add_file(uint64_t id, uint32_t counter_count) {
    struct line_file *file = line_file_find(id);
    if (file)
        return file->counter_count == counter_count ? file : NULL;
    file = shelf_prepare(&line_files, sizeof *file);
    if (!file || !map_put_pointer(&files_by_id, id, file))
        return NULL;
    file->counter_count = counter_count;
    shelf_commit(&line_files);
    return file;
}

static void add_entries(struct line_file *file, struct text rest, uint32_t path, uint32_t fingerprint) {
    while (rest.length > 0) {
        struct text fields = text_split(&rest, " ");
        uint64_t figures[4] = {0};
        for (size_t i = 0; i < COUNT_OF(figures) && fields.length > 0; i++)
            if (!take_number(&fields, ":", i == 0 ? UINT32_MAX : file->counter_count, &figures[i]))
                return;
        struct line_entry *entry = shelf_prepare(&file->entries, sizeof *entry);
        if (!entry)
            return;
        *entry = (struct line_entry){path,
                                     fingerprint,
                                     (uint32_t)figures[0],
                                     (uint32_t)figures[1],
                                     (uint32_t)figures[2],
                                     (uint32_t)figures[3]};
        shelf_commit(&file->entries);
    }
}

void line_files_describe(struct text part) {
    struct text rest = text_split(&part, ">");
    uint64_t id, counter_count, number, fingerprint;
    text_split(&rest, " "); /* the mark */
    if (!take_number(&rest, " ", INT64_MAX, &id) ||
        !take_number(&rest, " ", MAX_FILE_COUNTERS, &counter_count) ||
        !take_number(&rest, " ", UINT32_MAX, &number) || !take_number(&rest, " ", UINT32_MAX, &fingerprint))
        return;
    const uint32_t path = take_path(&rest);
    const uint64_t key = hash_pair(id, number);
    runtime_lock();
    struct line_file *file = find_or_add_file(id, (uint32_t)counter_count);
    if (file && map_get(&parts_seen, key) == 0 && map_put(&parts_seen, key, 1))
        add_entries(file, rest, path, (uint32_t)fingerprint);
    runtime_unlock();
}

/* The length of the word if it is at `at`, else 0. */
static READS_ANYWHERE size_t word_at(const char *at, const char *end, const char *word) {
    size_t length = 0;
    while (word[length] && at + length < end && at[length] == word[length])
        length++;
    return word[length] ? 0 : length;
}

static READS_ANYWHERE void search_segment(const char *at, const char *end) {
    for (; at < end; at++) {
        if (*at != LINES_MARK[0] || word_at(at, end, LINES_MARK) == 0)
            continue;
        const char *start = at;
        while (at + 1 < end && *at >= ' ' && *at != '>')
            at++;
        if (*at == '>')
            line_files_describe((struct text){start, (size_t)(at - start)});
    }
}

/* Only a library that calls for counters is worth reading. Some loaders leave its string table's address as
 * it was linked. */
static READS_ANYWHERE bool calls_for_counters(const struct dl_phdr_info *module, const ElfW(Dyn) * entry) {
    uintptr_t strings = 0, size = 0;
    for (; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB)
            strings = entry->d_un.d_ptr + (entry->d_un.d_ptr < module->dlpi_addr ? module->dlpi_addr : 0);
        if (entry->d_tag == DT_STRSZ)
            size = entry->d_un.d_val;
    }
    for (uintptr_t at = strings; strings && at < strings + size; at++)
        if (word_at((const char *)at, (const char *)(strings + size), "phase_auto_counters") > 0)
            return true;
    return false;
}

static int search_module(struct dl_phdr_info *module, size_t size, void *is_program) {
    bool is_wanted = *(bool *)is_program;
    *(bool *)is_program = false;
    const ElfW(Phdr) *const end = module->dlpi_phdr + module->dlpi_phnum;
    for (const ElfW(Phdr) *segment = module->dlpi_phdr; !is_wanted && segment < end; segment++)
        is_wanted = segment->p_type == PT_DYNAMIC &&
                    calls_for_counters(module, (const void *)(module->dlpi_addr + segment->p_vaddr));
    for (const ElfW(Phdr) *segment = module->dlpi_phdr; is_wanted && segment < end; segment++) {
        const char *start = (const char *)(module->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R)
            search_segment(start, start + segment->p_filesz);
    }
    return 0;
}

void line_files_search(void) {
    static uint32_t has_searched;
    if (!__atomic_exchange_n(&has_searched, 1, __ATOMIC_RELAXED))
        dl_iterate_phdr(search_module, &(bool){true});
}
