/* Finds the entry of .eh_frame that describes an address. */
#pragma once

#include "base/unwind/cursor.h"

/* Of one loaded file. A zeroed one describes nothing. */
struct unwind_tables {
    struct address_range bounds;  /* all entries lie within */
    struct address_range trusted; /* see struct memory; empty if the file may be unloaded */
    uint64_t base;                /* what the index's offsets count from */
    uint64_t index;               /* the address of `count` struct index_row, in the order of their code */
    uint64_t count;
};

struct index_row {
    int32_t code;
    int32_t entry;
};

/* An FDE, with what it needs of its CIE. */
struct table_entry {
    struct address_range code;
    uint64_t code_factor;
    uint64_t data_factor;
    uint8_t encoding;
    bool is_signal_frame;
    struct cursor common_program;
    struct cursor program;
};

/* Both index the entries within `bounds`. The first takes the linker's index from .eh_frame_hdr. The second
 * makes one, in pages that are never freed, since a static program usually has none. */
void tables_use_header(struct unwind_tables *tables, struct memory *memory, uint64_t header);
void tables_make_index(struct unwind_tables *tables, struct memory *memory, struct address_range eh_frame);

/* Of those pages. */
static inline size_t tables_index_size(uint64_t eh_frame_size) {
    enum { SMALLEST_ENTRY = 12 };
    return eh_frame_size / SMALLEST_ENTRY * sizeof(struct index_row);
}

/* The entry's cursors read through `memory`. */
bool tables_find(const struct unwind_tables *tables, struct memory *memory, uint64_t address,
                 struct table_entry *entry);
