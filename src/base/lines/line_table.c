#include "base/lines/line_table.h"

#include "base/output.h"

#include <limits.h>

/* The numbers are those of the DWARF 5 standard, section 7.22. */
enum { CONTENT_PATH = 1, CONTENT_FOLDER = 2 };
enum { EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, SET_FILE, CONST_ADD_PC = 8, FIXED_ADVANCE_PC };
enum { END_SEQUENCE = 1, SET_ADDRESS };

/* Before version 5, folders and files count from 1. */
static void read_old_lists(struct line_table *table, struct section_cursor *header) {
    VEC_PUSH(table->folders, text_of(""));
    for (struct text folder; (folder = take_string(header)).length > 0;)
        VEC_PUSH(table->folders, folder);
    VEC_PUSH(table->files, {text_of("")});
    for (struct text name; (name = take_string(header)).length > 0;) {
        VEC_PUSH(table->files, {name, take_leb128(header)});
        take_leb128(header); /* its time and its size */
        take_leb128(header);
    }
}

/* Version 5 lists folders and files in the same way. Both are read into `files`. */
static void read_list(struct line_table *table, const struct dwarf_unit *unit,
                      struct section_cursor *header) {
    const uint64_t fields = take_number(header, 1);
    const struct section_cursor format = *header;
    for (uint64_t i = 0; i < 2 * fields; i++)
        take_leb128(header);
    const uint64_t stated = take_leb128(header);
    for (uint64_t count = MIN(stated, header->left); count > 0; count--) {
        struct line_table_file file = {text_of("")};
        struct section_cursor field = format;
        for (uint64_t i = 0; i < fields; i++) {
            const uint64_t content = take_leb128(&field);
            const struct dwarf_value value = dwarf_take_value(unit, header, take_leb128(&field));
            if (content == CONTENT_PATH)
                file.name = value.string;
            else if (content == CONTENT_FOLDER)
                file.folder = value.number;
        }
        VEC_PUSH(table->files, file);
    }
}

static void read_lists(struct line_table *table, const struct dwarf_unit *unit,
                       struct section_cursor *header) {
    read_list(table, unit, header);
    for (size_t i = 0; i < table->files.count; i++)
        VEC_PUSH(table->folders, table->files.items[i].name);
    if (table->folders.count > 0) { /* the others are relative to the first */
        table->unit_folder =
            table->folders.items[0].length > 0 ? table->folders.items[0] : table->unit_folder;
        table->folders.items[0] = text_of("");
    }
    table->files.count = 0;
    read_list(table, unit, header);
}

bool line_table_open(struct line_table *table, const struct dwarf_unit *unit) {
    table->folders.count = table->files.count = table->program.left = 0;
    table->unit_folder = unit->root.folder;
    /* The assembler writes this table, and may choose another size of offsets than the compiler did. */
    struct dwarf_unit format = *unit;
    struct section_cursor section = cursor_at(unit->dwarf->lines, unit->root.lines);
    struct section_cursor data = dwarf_take_unit(&section, &format.offset_size);
    const uint64_t version = take_number(&data, 2);
    take(&data, version >= 5 ? 2 : 0); /* the sizes of addresses and segments */
    struct section_cursor header = take(&data, take_number(&data, format.offset_size));
    table->instruction_size = take_number(&header, 1);
    take(&header, version >= 4 ? 2 : 1); /* operations in an instruction, and whether rows are statements */
    table->line_base = sign_extended(take_number(&header, 1), 8);
    table->line_range = (uint32_t)take_number(&header, 1);
    table->opcode_base = (uint32_t)take_number(&header, 1);
    if (version < 2 || version > 5 || table->line_range == 0 || table->opcode_base == 0)
        return false;
    table->operand_counts = take(&header, table->opcode_base - 1);
    if (version < 5)
        read_old_lists(table, &header);
    else
        read_lists(table, &format, &header);
    table->program = data;
    return true;
}

struct machine {
    uint64_t address;
    uint64_t file;
    uint64_t line;
    bool is_dropped; /* the linker has dropped this sequence's code */
};

enum step { GOES_ON, MAKES_ROW, ENDS_SEQUENCE };

static enum step run_extended(struct machine *machine, struct section_cursor operation) {
    const uint64_t opcode = take_number(&operation, 1);
    if (opcode == SET_ADDRESS) {
        machine->address = take_number(&operation, 8);
        machine->is_dropped = machine->address == 0 || machine->address > INT64_MAX;
    }
    return opcode == END_SEQUENCE ? ENDS_SEQUENCE : GOES_ON;
}

static enum step run_operation(const struct line_table *table, struct machine *machine,
                               struct section_cursor *program) {
    const uint32_t opcode = (uint32_t)take_number(program, 1);
    if (opcode >= table->opcode_base) {
        machine->address += (opcode - table->opcode_base) / table->line_range * table->instruction_size;
        machine->line += table->line_base + (opcode - table->opcode_base) % table->line_range;
        return MAKES_ROW;
    }
    switch (opcode) {
    case EXTENDED:
        return run_extended(machine, take(program, take_leb128(program)));
    case COPY:
        return MAKES_ROW;
    case ADVANCE_PC:
        machine->address += take_leb128(program) * table->instruction_size;
        break;
    case ADVANCE_LINE:
        machine->line += take_signed_leb128(program);
        break;
    case SET_FILE:
        machine->file = take_leb128(program);
        break;
    case CONST_ADD_PC:
        machine->address += (UINT8_MAX - table->opcode_base) / table->line_range * table->instruction_size;
        break;
    case FIXED_ADVANCE_PC:
        machine->address += take_number(program, 2);
        break;
    default: {
        struct section_cursor counts = table->operand_counts;
        take(&counts, opcode - 1);
        for (uint64_t operands = take_number(&counts, 1); operands > 0; operands--)
            take_leb128(program);
    }
    }
    return GOES_ON;
}

void line_table_each_row(const struct line_table *table,
                         void (*visit)(const struct line_row *row, void *context), void *context) {
    static const struct machine start = {.file = 1, .line = 1, .is_dropped = true};
    struct machine machine = start, previous = start;
    for (struct section_cursor program = table->program; program.left > 0;) {
        const enum step step = run_operation(table, &machine, &program);
        if (step == GOES_ON)
            continue;
        if (!previous.is_dropped && previous.address < machine.address)
            visit(&(struct line_row){{previous.address, machine.address},
                                     previous.file,
                                     (uint32_t)previous.line},
                  context);
        if (step == ENDS_SEQUENCE)
            machine = start;
        previous = machine;
    }
}

/* An absolute part replaces what came before it. */
static void put_part(struct output *path, struct text part) {
    if (text_begins(part, "/"))
        path->length = 0;
    while (path->length > 0 && text_take(&part, "./"))
        continue;
    if (part.length == 0 || (path->length > 0 && text_is(part, ".")))
        return;
    if (path->length > 0 && path->buffer[path->length - 1] != '/')
        put_char(path, '/');
    put_bytes(path, part.start, part.length);
}

const char *line_table_path(struct line_table *table, uint64_t file, struct location_pool *pool) {
    if (file >= table->files.count)
        return NULL;
    struct line_table_file *entry = &table->files.items[file];
    if (entry->path || entry->name.length == 0 || entry->name.start[0] == '<')
        return entry->path;
    char buffer[PATH_MAX];
    struct output path = output_to_string(buffer, sizeof buffer);
    put_part(&path, table->unit_folder);
    if (entry->folder < table->folders.count)
        put_part(&path, table->folders.items[entry->folder]);
    put_part(&path, entry->name);
    entry->path = location_pool_keep(pool, text_of(output_string(&path)));
    return entry->path;
}

void line_table_free(struct line_table *table) {
    VEC_FREE(table->folders);
    VEC_FREE(table->files);
}
