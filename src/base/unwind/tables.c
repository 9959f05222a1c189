#include "base/unwind/tables.h"

#include "base/pages.h"
#include "base/unwind/machine.h"

static struct cursor cursor_at(const struct unwind_tables *tables, struct memory *memory, uint64_t address) {
    return (struct cursor){memory, address, tables->bounds.end, address < tables->bounds.start};
}

/* No linker writes the 64-bit form, whose mark is a length that fails here. */
static struct cursor take_record(struct cursor *cursor) {
    return cursor_take(cursor, cursor_unsigned(cursor, 4));
}

/* Each letter after the "z" announces some of the data. */
static bool read_augmentation(struct cursor letters, struct cursor data, struct table_entry *entry) {
    for (uint64_t letter; (letter = cursor_unsigned(&letters, 1)) != 0;) {
        if (letter == 'R')
            entry->encoding = (uint8_t)cursor_unsigned(&data, 1);
        else if (letter == 'P')
            cursor_pointer(&data, cursor_unsigned(&data, 1) & POINTER_FORMAT);
        else if (letter == 'L')
            cursor_unsigned(&data, 1);
        else if (letter == 'S')
            entry->is_signal_frame = true;
        else if (letter != 'B' && letter != 'G') /* AArch64's second key, and its tagged stacks */
            return false;
    }
    return !data.has_failed;
}

static bool read_common_part(struct cursor cursor, struct table_entry *entry, bool *has_data) {
    enum { MAX_LETTERS = 8 };
    struct cursor record = take_record(&cursor);
    const uint64_t id = cursor_unsigned(&record, 4), version = cursor_unsigned(&record, 1);
    const uint64_t first_letter = cursor_unsigned(&record, 1);
    *has_data = first_letter == 'z';
    if (id != 0 || (version != 1 && version != 3) || (first_letter != 0 && !*has_data))
        return false;
    const struct cursor letters = record;
    while (*has_data && cursor_unsigned(&record, 1) != 0)
        if (record.at - letters.at > MAX_LETTERS)
            return false;
    entry->code_factor = cursor_uleb(&record);
    entry->data_factor = cursor_sleb(&record);
    if (cursor_uleb(&record) != RETURN_ADDRESS ||
        (*has_data && !read_augmentation(letters, cursor_take(&record, cursor_uleb(&record)), entry)))
        return false;
    entry->common_program = record;
    return !record.has_failed;
}

/* False for a CIE too. */
static bool read_entry(const struct unwind_tables *tables, struct cursor record, struct table_entry *entry) {
    *entry = (struct table_entry){0};
    const uint64_t start = record.at, distance = cursor_unsigned(&record, 4);
    bool has_data;
    if (distance == 0 ||
        !read_common_part(cursor_at(tables, record.memory, start - distance), entry, &has_data))
        return false;
    entry->code.start = cursor_pointer(&record, entry->encoding);
    entry->code.end = entry->code.start + cursor_pointer(&record, entry->encoding & POINTER_FORMAT);
    if (has_data)
        cursor_take(&record, cursor_uleb(&record));
    entry->program = record;
    return !record.has_failed;
}

void tables_use_header(struct unwind_tables *tables, struct memory *memory, uint64_t header) {
    memory_begin(memory, tables->trusted);
    struct cursor cursor = cursor_at(tables, memory, header);
    const uint64_t version = cursor_unsigned(&cursor, 1);
    const uint8_t start_encoding = (uint8_t)cursor_unsigned(&cursor, 1);
    const uint8_t count_encoding = (uint8_t)cursor_unsigned(&cursor, 1);
    const uint8_t row_encoding = (uint8_t)cursor_unsigned(&cursor, 1);
    cursor_pointer(&cursor, start_encoding);
    const uint64_t count = cursor_pointer(&cursor, count_encoding);
    if (cursor.has_failed || version != 1 || row_encoding != (POINTER_FROM_HEADER | POINTER_S32) ||
        count > (cursor.end - cursor.at) / sizeof(struct index_row))
        return;
    tables->base = header;
    tables->index = cursor.at;
    tables->count = count;
}

/* Shell's sort, since qsort calls malloc, and the rows are nearly in order. */
static void sort_rows(struct index_row *rows, size_t count) {
    for (size_t gap = count; gap > 1;) {
        gap = gap / 3 + 1;
        for (size_t i = gap; i < count; i++) {
            const struct index_row row = rows[i];
            size_t at = i;
            for (; at >= gap && rows[at - gap].code > row.code; at -= gap)
                rows[at] = rows[at - gap];
            rows[at] = row;
        }
    }
}

void tables_make_index(struct unwind_tables *tables, struct memory *memory, struct address_range eh_frame) {
    const uint64_t size = eh_frame.end - eh_frame.start,
                   capacity = tables_index_size(size) / sizeof(struct index_row);
    const bool is_sound =
        capacity > 0 && size <= INT32_MAX && range_holds(tables->bounds, eh_frame.start, size);
    struct index_row *rows = is_sound ? pages_map(capacity * sizeof *rows) : NULL;
    if (!rows)
        return;
    memory_begin(memory, tables->trusted);
    size_t count = 0;
    for (struct cursor cursor = {memory, eh_frame.start, eh_frame.end};
         cursor_has_more(&cursor) && count < capacity;) {
        const uint64_t offset = cursor.at - eh_frame.start;
        struct table_entry entry;
        if (read_entry(tables, take_record(&cursor), &entry) && entry.code.start < entry.code.end)
            rows[count++] = (struct index_row){(int32_t)(entry.code.start - eh_frame.start), (int32_t)offset};
    }
    sort_rows(rows, count);
    tables->base = eh_frame.start;
    tables->index = (uintptr_t)rows;
    tables->count = count;
}

bool tables_find(const struct unwind_tables *tables, struct memory *memory, uint64_t address,
                 struct table_entry *entry) {
    const struct address_range rows = {tables->index,
                                       tables->index + tables->count * sizeof(struct index_row)};
    const bool is_own_index = !range_holds(tables->bounds, rows.start, 0);
    memory_begin(memory, is_own_index ? rows : tables->trusted);
    uint64_t found = 0;
    for (uint64_t low = 0, high = tables->count; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        struct index_row row;
        if (!memory_read(memory, rows.start + middle * sizeof row, &row, sizeof row))
            return false;
        if (tables->base + (uint64_t)row.code <= address) {
            found = tables->base + (uint64_t)row.entry;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    memory_begin(memory, tables->trusted);
    struct cursor cursor = cursor_at(tables, memory, found);
    return found && read_entry(tables, take_record(&cursor), entry) && range_holds(entry->code, address, 1);
}
