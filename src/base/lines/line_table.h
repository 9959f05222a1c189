/* One unit's part of .debug_line, in DWARF 2 to 5. */
#pragma once

#include "base/elf/ranges.h"
#include "base/lines/location.h"

struct line_table_file {
    struct text name;
    uint64_t folder;
    const char *path; /* once it has been asked for */
};

/* Zero it. It can be opened again and again before it is freed. */
struct line_table {
    struct text unit_folder;
    VEC(struct text) folders;
    VEC(struct line_table_file) files;
    struct section_cursor program;
    struct section_cursor operand_counts; /* of the standard opcodes, from 1 */
    uint64_t instruction_size;
    uint64_t line_base; /* in two's complement */
    uint32_t line_range;
    uint32_t opcode_base;
};

struct line_row {
    struct code_range code;
    uint64_t file;
    uint32_t line; /* 0 for code that the compiler made up */
};

/* False, and the table is empty, if it is damaged or of an unknown version. */
bool line_table_open(struct line_table *table, const struct dwarf_unit *unit);
/* Calls `visit` with each row that has code. */
void line_table_each_row(const struct line_table *table,
                         void (*visit)(const struct line_row *row, void *context), void *context);
/* The full path of a file by its number. NULL if there is none, as for GCC's "<artificial>". */
const char *line_table_path(struct line_table *table, uint64_t file, struct location_pool *pool);
void line_table_free(struct line_table *table);
