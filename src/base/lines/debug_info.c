#include "base/lines/debug_info.h"

#include "base/lines/line_table.h"

enum { MOST_ORIGINS = 8, LONGEST_CHAIN = 200 };

/* A routine's code, on its own or inlined. */
struct instance {
    uint64_t entry;
    size_t outer; /* where it was inlined, counting from 1; or 0 */
    uint64_t call_file;
    uint32_t call_line;
};

/* Beside each location. */
struct claim {
    uint64_t unit_end; /* of the first unit that has the address; or 0 */
    size_t instance;   /* the innermost, counting from 1; or 0 */
};

struct routine {
    const char *name; /* NULL if unknown */
    bool is_fortran;
    bool is_outlined;
};

struct reader {
    struct elf_names *names;
    struct locations *locations;
    struct dwarf dwarf;
    VEC(uint64_t) unit_offsets;
    struct map has_scopes; /* by the offset of a unit */
    VEC(struct claim) claims;
    VEC(struct routine) routines;
    struct map routine_index; /* by the offset of an entry */
    struct dwarf_unit other;  /* the last one that an origin led to */
    code_ranges ranges;
    /* The rest is of the unit that is being read. */
    struct dwarf_unit unit;
    struct line_table table;
    VEC(size_t) claimed;
    VEC(struct instance) instances;
};

#define FOR_EACH_LOCATION_IN(index, locations, range)             \
    for (size_t index = locations_from(locations, (range).start); \
         (index) < (locations)->all.count && (locations)->all.items[index].address < (range).end; (index)++)

static bool list_units(struct reader *reader) {
    uint32_t offset_size;
    for (struct section_cursor section = cursor_at(reader->dwarf.info, 0); section.left > 0;) {
        if (!VEC_PUSH(reader->unit_offsets, reader->dwarf.info.length - section.left))
            return false;
        dwarf_take_unit(&section, &offset_size);
    }
    return true;
}

static void add_scopes(struct reader *reader, const struct dwarf_unit *unit) {
    if (!map_get(&reader->has_scopes, unit->offset))
        elf_scopes_add_unit(&reader->names->scopes, unit);
    map_put(&reader->has_scopes, unit->offset, true);
}

/* Under -flto, the entries that name routines are in other units than their code. */
static const struct dwarf_unit *unit_of(struct reader *reader, uint64_t entry) {
    if (entry >= reader->unit.offset && entry < reader->unit.end)
        return &reader->unit;
    if (entry >= reader->other.offset && entry < reader->other.end)
        return &reader->other;
    size_t last = 0;
    for (size_t end = reader->unit_offsets.count; last + 1 < end;) {
        const size_t middle = last + (end - last) / 2;
        *(reader->unit_offsets.items[middle] <= entry ? &last : &end) = middle;
    }
    dwarf_unit_open(&reader->other, &reader->dwarf, reader->unit_offsets.items[last]);
    add_scopes(reader, &reader->other);
    return &reader->other;
}

static const char *keep(const struct reader *reader, struct text text) {
    return location_pool_keep(reader->locations->pool, text);
}

/* A Fortran linkage name tells the most: flang does not nest a contained procedure in its host's entry. */
static struct routine name_routine(struct reader *reader, const struct dwarf_unit *unit,
                                   const struct dwarf_entry *entry) {
    const bool is_fortran = dwarf_unit_is_fortran(unit);
    const bool has_linkage_name = is_fortran && entry->linkage_name.length > 0;
    const char *spelling = keep(reader, has_linkage_name ? entry->linkage_name : entry->name);
    const char *name = has_linkage_name ? NULL : elf_scopes_of_entry(&reader->names->scopes, entry->offset);
    if (!name || strchr(name, '.'))
        name = has_linkage_name || strchr(spelling, '.')
                   ? keep(reader,
                          text_of(elf_name_of(reader->names, &(struct elf_symbol){.name = spelling}).text))
                   : spelling;
    return (struct routine){keep(reader, text_of(name)), is_fortran, elf_name_is_outlined(spelling)};
}

static struct routine routine_of(struct reader *reader, uint64_t offset) {
    const uint32_t index = map_number(&reader->routine_index, offset, reader->routines.count);
    if (index < reader->routines.count)
        return reader->routines.items[index];
    struct routine routine = {0};
    for (int32_t step = 0; step < MOST_ORIGINS && offset != 0 && !routine.name; step++) {
        const struct dwarf_unit *unit = unit_of(reader, offset);
        struct section_cursor data = cursor_at(reader->dwarf.info, offset);
        const struct dwarf_entry entry = dwarf_take_entry(unit, &data);
        if (entry.name.length > 0)
            routine = name_routine(reader, unit, &entry);
        offset = entry.origin;
    }
    VEC_PUSH(reader->routines, routine);
    return routine;
}

static void claim_addresses(struct reader *reader) {
    reader->claimed.count = 0;
    ranges_read(&reader->ranges, &reader->unit, &reader->unit.root);
    for (size_t range = 0; range < reader->ranges.count; range++) {
        FOR_EACH_LOCATION_IN (i, reader->locations, reader->ranges.items[range]) {
            if (reader->claims.items[i].unit_end == 0) {
                reader->claims.items[i].unit_end = reader->unit.end;
                VEC_PUSH(reader->claimed, i);
            }
        }
    }
}

static void set_line(struct reader *reader, struct source_link *link, uint64_t file, uint32_t line) {
    link->file = line > 0 ? line_table_path(&reader->table, file, reader->locations->pool) : NULL;
    link->line = link->file ? line : 0;
}

static void take_row(const struct line_row *row, void *context) {
    struct reader *reader = context;
    FOR_EACH_LOCATION_IN (i, reader->locations, row->code)
        if (reader->claims.items[i].unit_end == reader->unit.end)
            set_line(reader, &reader->locations->all.items[i].innermost, row->file, row->line);
}

/* Gives its number. An entry comes after those around it, so the last to have an address is the innermost. */
static size_t add_instance(struct reader *reader, const struct dwarf_entry *entry, size_t around) {
    const bool is_inlined = entry->tag == TAG_INLINED_SUBROUTINE;
    VEC_PUSH(reader->instances, {entry->origin && entry->name.length == 0 ? entry->origin : entry->offset,
                                 is_inlined ? around : 0, entry->call_file, (uint32_t)entry->call_line});
    ranges_read(&reader->ranges, &reader->unit, entry);
    for (size_t range = 0; range < reader->ranges.count; range++)
        FOR_EACH_LOCATION_IN (i, reader->locations, reader->ranges.items[range])
            if (reader->claims.items[i].unit_end == reader->unit.end)
                reader->claims.items[i].instance = reader->instances.count;
    return reader->instances.count;
}

static void read_instances(struct reader *reader) {
    SCOPED_VEC VEC(size_t) around = {0}; /* for each open list of children */
    VEC_PUSH(around, 0);
    reader->instances.count = 0;
    for (struct section_cursor data = reader->unit.children; around.count > 0 && data.left > 0;) {
        const struct dwarf_entry entry = dwarf_take_entry(&reader->unit, &data);
        size_t instance = VEC_LAST(around);
        if (entry.tag == TAG_SUBPROGRAM || entry.tag == TAG_INLINED_SUBROUTINE)
            instance = add_instance(reader, &entry, instance);
        if (entry.tag == 0)
            around.count--;
        else if (entry.has_children)
            VEC_PUSH(around, instance);
    }
}

/* The outermost routine has the name of its symbol, as it has in a build without -g and in timers. */
static void link_routines(struct reader *reader, struct location *location, size_t number,
                          const char *source) {
    const struct elf_symbol *symbol = elf_symbols_find(&reader->names->symbols, location->address);
    struct source_link *link = &location->innermost;
    struct routine routine = {0};
    for (int32_t length = 0; number > 0; length++) {
        const struct instance *instance = &reader->instances.items[number - 1];
        routine = routine_of(reader, instance->entry);
        link->routine = routine.name;
        location->is_fortran |= length == 0 && routine.is_fortran;
        /* Clang wraps the body of a construct in a second routine. */
        if (instance->outer == 0 || length == LONGEST_CHAIN || (routine.is_outlined && location->is_outlined))
            break;
        link = location_pool_link(reader->locations->pool, link);
        if (!link)
            return;
        set_line(reader, link, instance->call_file, instance->call_line);
        number = instance->outer;
    }
    if (!symbol)
        return;
    link->routine = keep(reader, text_of(elf_name_in_unit(reader->names, symbol, source).text));
    /* The main program may have been inlined into the C main, and then has no symbol to tell by. */
    location->is_glue |=
        routine.is_fortran && strcmp(symbol->name, "main") == 0 && strcmp(routine.name, "main") == 0;
}

static void read_unit(struct reader *reader) {
    const enum lack lack = reader->unit.root.lines == DWARF_ABSENT ? LACKS_LINE_TABLE : LACKS_READABLE_DWARF;
    const bool has_table = line_table_open(&reader->table, &reader->unit);
    line_table_each_row(&reader->table, take_row, reader);
    add_scopes(reader, &reader->unit);
    read_instances(reader);
    const char *source = keep(reader, reader->unit.root.name);
    for (size_t i = 0; i < reader->claimed.count; i++) {
        const size_t index = reader->claimed.items[i];
        reader->locations->all.items[index].lack = has_table ? LACKS_NOTHING : lack;
        link_routines(reader, &reader->locations->all.items[index], reader->claims.items[index].instance,
                      source);
    }
}

bool debug_info_locate(const struct dwarf *dwarf, struct elf_names *names, struct locations *locations) {
    struct reader reader = {names, locations, *dwarf};
    names->has_scopes = true;
    const bool fits = VEC_RESIZE(reader.claims, locations->all.count) && list_units(&reader);
    bool is_readable = false;
    while (fits && dwarf_unit_open(&reader.unit, &reader.dwarf, reader.unit.end)) {
        is_readable |= reader.unit.root.tag != 0;
        claim_addresses(&reader);
        if (reader.claimed.count > 0)
            read_unit(&reader);
    }
    struct vec *const vecs[] = {&reader.unit_offsets.raw, &reader.claims.raw,  &reader.routines.raw,
                                &reader.ranges.raw,       &reader.claimed.raw, &reader.instances.raw};
    for (size_t i = 0; i < COUNT_OF(vecs); i++)
        vec_free(vecs[i]);
    map_free(&reader.has_scopes);
    map_free(&reader.routine_index);
    dwarf_unit_free(&reader.unit);
    dwarf_unit_free(&reader.other);
    line_table_free(&reader.table);
    return is_readable;
}
