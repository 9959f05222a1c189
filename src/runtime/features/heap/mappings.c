#include "runtime/features/heap/mappings.h"

#include "base/files.h"
#include "runtime/process/modules.h"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

/* Bits of a page's word in /proc/self/pagemap. */
#define PAGE_IS_PRESENT_OR_SWAPPED (UINT64_C(3) << 62)

enum { PAGES_AT_ONCE = 256 };

struct reading {
    struct address_space *space;
    bool has_failed;
};

static int add_segments(struct dl_phdr_info *file, size_t size, void *context) {
    struct reading *reading = context;
    uint32_t module = NONE;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum; part++) {
        const uint64_t start = file->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_LOAD && (part->p_flags & PF_X))
            module = modules_locate(start).module;
        if (part->p_type == PT_LOAD && (part->p_flags & PF_W))
            reading->has_failed |= !VEC_PUSH(reading->space->segments,
                                             {{start, start + part->p_memsz}, file->dlpi_addr, module});
    }
    return 0;
}

bool address_space_read_segments(struct address_space *space) {
    struct reading reading = {space};
    space->page_map = -1;
    dl_iterate_phdr(add_segments, &reading);
    return !reading.has_failed;
}

/* What follows "start-end " is "permissions offset device inode path". */
static struct mapping mapping_of(struct address_range range, struct text line) {
    const struct text permissions = text_split(&line, " ");
    for (uint32_t skipped = 0; skipped < 3; skipped++)
        text_split(&line, " ");
    const struct text path = text_trim(line, " ");
    return (struct mapping){
        .range = range,
        .is_readable = text_begins(permissions, "r"),
        .is_data = text_begins_with_any(permissions, "rw-p rwxp"),
        .is_shared = text_find(permissions, "s"),
        .is_file = text_begins(path, "/"),
        .is_break = text_is(path, "[heap]"),
        .is_stack = text_is(path, "[stack]"),
    };
}

/* Each mapping's line is followed by some like "Rss:  4 kB". */
static bool visit_line(struct text line, void *context) {
    struct reading *reading = context;
    struct address_space *space = reading->space;
    struct address_range range;
    if (space->mappings.count > 0 && text_take(&line, "Rss:")) {
        line = text_trim(line, " ");
        VEC_LAST(space->mappings).resident = text_take_digits(&line) * KIB;
    } else if (space->mappings.count > 0 && text_take(&line, "VmFlags:")) {
        VEC_LAST(space->mappings).is_marked = text_find(line, " dd");
    } else if (text_to_number(text_split(&line, "-"), 16, &range.start) &&
               text_to_number(text_split(&line, " "), 16, &range.end)) {
        /* The list may repeat itself where it changes while it is read. */
        range.start = MAX(range.start, space->mappings.count > 0 ? VEC_LAST(space->mappings).range.end : 0);
        range.end = MAX(range.start, range.end);
        reading->has_failed = !VEC_PUSH(space->mappings, mapping_of(range, line));
    }
    return !reading->has_failed;
}

static void note_visit(struct address_range range, void *was_visited) {
    *(bool *)was_visited = true;
}

/* Under an emulator the file may describe other addresses than the program's. */
static void open_page_map(struct address_space *space) {
    space->page_map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    bool sees_this_frame = false;
    const uintptr_t here = (uintptr_t)&sees_this_frame;
    each_touched_part(space, (struct address_range){here, here + 1}, note_visit, &sees_this_frame);
    if (sees_this_frame)
        return;
    close(space->page_map);
    space->page_map = -1;
}

bool address_space_read_mappings(struct address_space *space) {
    struct reading reading = {space};
    if (file_each_line("/proc/self/smaps", visit_line, &reading) != 0 || reading.has_failed)
        return false;
    open_page_map(space);
    return space->mappings.count > 0;
}

void address_space_free(struct address_space *space) {
    if (space->page_map >= 0)
        close(space->page_map);
    VEC_FREE(space->mappings);
    VEC_FREE(space->segments);
}

struct mapping *mapping_from(const struct address_space *space, uint64_t address) {
    size_t low = 0;
    for (size_t high = space->mappings.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (space->mappings.items[middle].range.end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < space->mappings.count ? &space->mappings.items[low] : NULL;
}

struct mapping *mapping_at(const struct address_space *space, uint64_t address) {
    struct mapping *mapping = mapping_from(space, address);
    return mapping && mapping->range.start <= address ? mapping : NULL;
}

void each_touched_part(const struct address_space *space, struct address_range range, range_visitor *visit,
                       void *context) {
    const uint64_t page_size = (uint64_t)getpagesize(), end_page = (range.end + page_size - 1) / page_size;
    uint64_t words[PAGES_AT_ONCE], from = range.start;
    for (uint64_t page = range.start / page_size; space->page_map >= 0 && page < end_page;) {
        const size_t size = MIN(end_page - page, PAGES_AT_ONCE) * sizeof *words;
        if (pread(space->page_map, words, size, (off_t)(page * sizeof *words)) != (ssize_t)size)
            break;
        for (size_t i = 0; i < size / sizeof *words; i++, page++) {
            if (words[i] & PAGE_IS_PRESENT_OR_SWAPPED)
                continue;
            if (from < page * page_size)
                visit((struct address_range){from, page * page_size}, context);
            from = (page + 1) * page_size;
        }
    }
    if (from < range.end)
        visit((struct address_range){from, range.end}, context);
}
