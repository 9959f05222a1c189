#include "base/elf/dwarf.h"

/* The numbers are those of the DWARF 5 standard, chapter 7, and of GNU's extensions. */
enum { UNIT_COMPILE = 1, UNIT_PARTIAL = 3, UNIT_SKELETON = 4 };
enum {
    AT_NAME = 3,
    AT_STMT_LIST = 0x10,
    AT_LOW_PC = 0x11,
    AT_HIGH_PC = 0x12,
    AT_LANGUAGE = 0x13,
    AT_COMP_DIR = 0x1b,
    AT_ORIGIN = 0x31,
    AT_DECLARATION = 0x3c,
    AT_SPECIFICATION = 0x47,
    AT_RANGES = 0x55,
    AT_CALL_FILE = 0x58,
    AT_CALL_LINE = 0x59,
    AT_MAIN = 0x6a,
    AT_LINKAGE_NAME = 0x6e,
    AT_STR_OFFSETS_BASE = 0x72,
    AT_ADDR_BASE = 0x73,
    AT_RNGLISTS_BASE = 0x74,
    AT_MIPS_LINKAGE_NAME = 0x2007,
};
enum form {
    FORM_ADDR = 1,
    FORM_BLOCK2 = 3,
    FORM_BLOCK4 = 4,
    FORM_STRING = 8,
    FORM_BLOCK = 9,
    FORM_BLOCK1 = 0x0a,
    FORM_SDATA = 0x0d,
    FORM_STRP = 0x0e,
    FORM_UDATA = 0x0f,
    FORM_REF_ADDR = 0x10,
    FORM_REF1 = 0x11,
    FORM_REF_UDATA = 0x15,
    FORM_INDIRECT = 0x16,
    FORM_SEC_OFFSET = 0x17,
    FORM_EXPRLOC = 0x18,
    FORM_FLAG_PRESENT = 0x19,
    FORM_STRX = 0x1a,
    FORM_ADDRX = 0x1b,
    FORM_STRP_SUP = 0x1d,
    FORM_LINE_STRP = 0x1f,
    FORM_IMPLICIT_CONST = 0x21,
    FORM_LOCLISTX = 0x22,
    FORM_RNGLISTX = 0x23,
    FORM_STRX1 = 0x25,
    FORM_STRX4 = 0x28,
    FORM_ADDRX1 = 0x29,
    FORM_ADDRX4 = 0x2c,
    FORM_GNU_REF_ALT = 0x1f20,
    FORM_GNU_STRP_ALT = 0x1f21,
};

enum { MAX_ABBREVIATIONS = 1 << 16, LONGEST_STRING = 4096 };

struct dwarf dwarf_from(struct text (*section)(void *context, const char *name), void *context) {
    return (struct dwarf){section(context, ".debug_info"),        section(context, ".debug_abbrev"),
                          section(context, ".debug_str"),         section(context, ".debug_line_str"),
                          section(context, ".debug_str_offsets"), section(context, ".debug_addr"),
                          section(context, ".debug_ranges"),      section(context, ".debug_rnglists"),
                          section(context, ".debug_line")};
}

static struct text plain_section(void *file, const char *name) {
    return elf_section(file, name);
}

struct dwarf dwarf_of(const struct elf_symbols *file) {
    return dwarf_from(plain_section, (void *)file);
}

static uint64_t table_item(struct text section, uint64_t base, uint64_t index, uint32_t size) {
    struct section_cursor item = cursor_at(section, base + index * size);
    return take_number(&item, size);
}

uint64_t dwarf_address(const struct dwarf_unit *unit, uint64_t index) {
    return table_item(unit->dwarf->addresses, unit->root.addresses_base, index, sizeof(uint64_t));
}

static bool is_address_index(uint64_t form) {
    return form == FORM_ADDRX || (form >= FORM_ADDRX1 && form <= FORM_ADDRX4);
}

/* The number that stands in the entry, which may be an offset or an index. Blocks are passed over. */
static uint64_t take_plain(const struct dwarf_unit *unit, struct section_cursor *data, uint64_t form) {
    /* addr, data2, data4, data8, data1, flag, ref1 to ref8, ref_sup4, data16, ref_sig8, ref_sup8, strx1 to
     * addrx4 */
    static const uint8_t sizes[] = {
        [1] = 8,     [5] = 2,    4,          8, [0x0b] = 1, 1, [0x11] = 1, 2, 4, 8, [0x1c] = 4,
        [0x1e] = 16, [0x20] = 8, [0x24] = 8, 1, 2,          3, 4,          1, 2, 3, 4};
    if (form < COUNT_OF(sizes) && sizes[form] > 0)
        return take_number(data, sizes[form]);
    switch (form) {
    case FORM_FLAG_PRESENT:
        return 1;
    case FORM_REF_ADDR:
        return take_number(data, unit->version == 2 ? sizeof(uint64_t) : unit->offset_size);
    case FORM_STRP:
    case FORM_LINE_STRP:
    case FORM_SEC_OFFSET:
    case FORM_STRP_SUP:
    case FORM_GNU_REF_ALT:
    case FORM_GNU_STRP_ALT:
        return take_number(data, unit->offset_size);
    case FORM_SDATA:
    case FORM_UDATA:
    case FORM_REF_UDATA:
    case FORM_STRX:
    case FORM_ADDRX:
    case FORM_LOCLISTX:
    case FORM_RNGLISTX:
        return take_leb128(data);
    case FORM_BLOCK1:
    case FORM_BLOCK2:
    case FORM_BLOCK4:
        return take(data, take_number(data, form == FORM_BLOCK1 ? 1 : form == FORM_BLOCK2 ? 2 : 4)).left;
    case FORM_BLOCK:
    case FORM_EXPRLOC:
        return take(data, take_leb128(data)).left;
    default:
        return take(data, data->left).left;
    }
}

static struct text string_at(struct text section, uint64_t offset) {
    struct section_cursor table = cursor_at(section, offset);
    table.left = MIN(table.left, LONGEST_STRING);
    return take_string(&table);
}

struct dwarf_value dwarf_take_value(const struct dwarf_unit *unit, struct section_cursor *data,
                                    uint64_t form) {
    if (form == FORM_STRING)
        return (struct dwarf_value){0, take_string(data)};
    const struct dwarf *dwarf = unit->dwarf;
    const struct dwarf_entry *root = &unit->root;
    struct dwarf_value value = {take_plain(unit, data, form), {"", 0}};
    if (form == FORM_STRP || form == FORM_LINE_STRP)
        value.string = string_at(form == FORM_STRP ? dwarf->strings : dwarf->line_strings, value.number);
    else if (form >= FORM_REF1 && form <= FORM_REF_UDATA)
        value.number += unit->offset;
    else if (form == FORM_STRX || (form >= FORM_STRX1 && form <= FORM_STRX4))
        value.string = string_at(dwarf->strings, table_item(dwarf->string_offsets, root->string_offsets_base,
                                                            value.number, unit->offset_size));
    else if (is_address_index(form))
        value.number = dwarf_address(unit, value.number);
    else if (form == FORM_RNGLISTX)
        value.number = root->range_lists_base + table_item(dwarf->range_lists, root->range_lists_base,
                                                           value.number, unit->offset_size);
    return value;
}

struct attribute {
    uint64_t name; /* 0 ends an abbreviation */
    uint64_t form;
    uint64_t constant;
};

static struct attribute take_attribute(struct section_cursor *shape) {
    struct attribute attribute = {.name = take_leb128(shape)};
    attribute.form = take_leb128(shape);
    attribute.constant = attribute.form == FORM_IMPLICIT_CONST ? take_leb128(shape) : 0;
    return attribute;
}

static void index_abbreviations(struct dwarf_unit *unit, uint64_t offset) {
    struct section_cursor table = cursor_at(unit->dwarf->abbreviations, offset);
    for (uint64_t code; (code = take_leb128(&table)) != 0 && code < MAX_ABBREVIATIONS;) {
        if (code >= unit->shapes.count && !VEC_RESIZE(unit->shapes, code + 1))
            return;
        unit->shapes.items[code] = table;
        take_leb128(&table);
        take(&table, 1);
        while (take_attribute(&table).name != 0)
            continue;
    }
}

static void set_attribute(struct dwarf_entry *entry, struct attribute attribute, struct dwarf_value value) {
    switch (attribute.name) {
    case AT_NAME:
        entry->name = value.string;
        break;
    case AT_LINKAGE_NAME:
    case AT_MIPS_LINKAGE_NAME:
        entry->linkage_name = value.string;
        break;
    case AT_COMP_DIR:
        entry->folder = value.string;
        break;
    case AT_ORIGIN:
    case AT_SPECIFICATION: /* other forms refer to other files */
        entry->origin =
            attribute.form >= FORM_REF_ADDR && attribute.form <= FORM_REF_UDATA ? value.number : 0;
        break;
    case AT_LOW_PC:
        entry->address = value.number;
        break;
    case AT_HIGH_PC:
        entry->size = value.number;
        break;
    case AT_RANGES:
        entry->ranges = value.number;
        break;
    case AT_CALL_FILE:
        entry->call_file = value.number;
        break;
    case AT_CALL_LINE:
        entry->call_line = value.number;
        break;
    case AT_LANGUAGE:
        entry->language = value.number;
        break;
    case AT_STMT_LIST:
        entry->lines = value.number;
        break;
    case AT_STR_OFFSETS_BASE:
        entry->string_offsets_base = value.number;
        break;
    case AT_ADDR_BASE:
        entry->addresses_base = value.number;
        break;
    case AT_RNGLISTS_BASE:
        entry->range_lists_base = value.number;
        break;
    default:
        entry->is_declaration |= attribute.name == AT_DECLARATION;
        entry->is_program |= attribute.name == AT_MAIN;
    }
}

static const struct dwarf_entry empty_entry = {.name = {"", 0},
                                               .linkage_name = {"", 0},
                                               .folder = {"", 0},
                                               .ranges = DWARF_ABSENT,
                                               .lines = DWARF_ABSENT};

struct dwarf_entry dwarf_take_entry(const struct dwarf_unit *unit, struct section_cursor *data) {
    struct dwarf_entry entry = empty_entry;
    entry.offset = (uint64_t)(data->at - unit->dwarf->info.start);
    const uint64_t code = take_leb128(data);
    if (code >= unit->shapes.count || !unit->shapes.items[code].at)
        return entry;
    struct section_cursor shape = unit->shapes.items[code];
    entry.tag = take_leb128(&shape);
    entry.has_children = take_number(&shape, 1) != 0;
    bool size_is_end = false;
    for (struct attribute attribute; (attribute = take_attribute(&shape)).name != 0;) {
        if (attribute.form == FORM_INDIRECT)
            attribute.form = take_leb128(data);
        set_attribute(&entry, attribute,
                      attribute.form == FORM_IMPLICIT_CONST
                          ? (struct dwarf_value){attribute.constant, {"", 0}}
                          : dwarf_take_value(unit, data, attribute.form));
        if (attribute.name == AT_HIGH_PC)
            size_is_end = attribute.form == FORM_ADDR || is_address_index(attribute.form);
    }
    if (size_is_end)
        entry.size -= MIN(entry.address, entry.size);
    return entry;
}

struct section_cursor dwarf_take_unit(struct section_cursor *section, uint32_t *offset_size) {
    const uint64_t length = take_number(section, 4);
    *offset_size = length == UINT32_MAX ? 8 : 4;
    return take(section, length == UINT32_MAX ? take_number(section, 8) : length);
}

/* Gives the offset of the abbreviations, or DWARF_ABSENT for a unit of no use. */
static uint64_t take_header(struct dwarf_unit *unit, struct section_cursor *data) {
    unit->version = (uint32_t)take_number(data, 2);
    if (unit->version < 5) {
        const uint64_t abbreviations = take_number(data, unit->offset_size);
        return take_number(data, 1) == sizeof(uint64_t) ? abbreviations : DWARF_ABSENT;
    }
    const uint64_t type = take_number(data, 1), address_size = take_number(data, 1);
    const uint64_t abbreviations = take_number(data, unit->offset_size);
    take(data, type == UNIT_SKELETON ? sizeof(uint64_t) : 0);
    const bool has_code = type == UNIT_COMPILE || type == UNIT_PARTIAL || type == UNIT_SKELETON;
    return unit->version == 5 && has_code && address_size == sizeof(uint64_t) ? abbreviations : DWARF_ABSENT;
}

bool dwarf_unit_open(struct dwarf_unit *unit, const struct dwarf *dwarf, uint64_t offset) {
    struct section_cursor section = cursor_at(dwarf->info, offset);
    if (section.left == 0)
        return false;
    struct section_cursor data = dwarf_take_unit(&section, &unit->offset_size);
    unit->dwarf = dwarf;
    unit->offset = offset;
    unit->end = dwarf->info.length - section.left;
    unit->root = empty_entry;
    unit->shapes.count = 0;
    index_abbreviations(unit, take_header(unit, &data));
    /* The root is read twice, since it may use the tables whose bases it gives further on. */
    for (int32_t time = 0; time < 2; time++) {
        unit->children = data;
        unit->root = dwarf_take_entry(unit, &unit->children);
    }
    if (!unit->root.has_children)
        unit->children.left = 0;
    return true;
}

void dwarf_unit_free(struct dwarf_unit *unit) {
    VEC_FREE(unit->shapes);
}

bool dwarf_unit_is_fortran(const struct dwarf_unit *unit) {
    static const uint8_t languages[] = {0x07, 0x08, 0x0e, 0x22, 0x23, 0x2d, 0x3d};
    return unit->root.language <= UINT8_MAX && memchr(languages, (int)unit->root.language, sizeof languages);
}
