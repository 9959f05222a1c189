#include "base/elf/ranges.h"

/* The kinds of entries in .debug_rnglists: DWARF 5, section 7.25. */
enum {
    BASE_ADDRESSX = 1,
    STARTX_ENDX,
    STARTX_LENGTH,
    OFFSET_PAIR,
    BASE_ADDRESS,
    START_END,
    START_LENGTH,
};

/* Linkers move dropped code to the address 0, or to the very end. */
static void add(code_ranges *ranges, uint64_t start, uint64_t end) {
    if (start > 0 && start < end)
        VEC_PUSH(*ranges, {start, end});
}

static void read_pairs(code_ranges *ranges, struct section_cursor list, uint64_t base) {
    for (;;) {
        const uint64_t start = take_number(&list, 8), end = take_number(&list, 8);
        if (start == 0 && end == 0)
            return;
        if (start == UINT64_MAX)
            base = end;
        else
            add(ranges, base + start, base + end);
    }
}

static void read_list(code_ranges *ranges, const struct dwarf_unit *unit, struct section_cursor list,
                      uint64_t base) {
    for (uint64_t kind; (kind = take_number(&list, 1)) >= BASE_ADDRESSX && kind <= START_LENGTH;) {
        const uint64_t start = kind == OFFSET_PAIR  ? base + take_leb128(&list)
                               : kind < OFFSET_PAIR ? dwarf_address(unit, take_leb128(&list))
                                                    : take_number(&list, 8);
        if (kind == BASE_ADDRESSX || kind == BASE_ADDRESS)
            base = start;
        else if (kind == STARTX_ENDX)
            add(ranges, start, dwarf_address(unit, take_leb128(&list)));
        else if (kind == START_END)
            add(ranges, start, take_number(&list, 8));
        else
            add(ranges, start, (kind == OFFSET_PAIR ? base : start) + take_leb128(&list));
    }
}

void ranges_read(code_ranges *ranges, const struct dwarf_unit *unit, const struct dwarf_entry *entry) {
    ranges->count = 0;
    if (entry->ranges == DWARF_ABSENT)
        add(ranges, entry->address, entry->address + entry->size);
    else if (unit->version < 5)
        read_pairs(ranges, cursor_at(unit->dwarf->ranges, entry->ranges), unit->root.address);
    else
        read_list(ranges, unit, cursor_at(unit->dwarf->range_lists, entry->ranges), unit->root.address);
}
