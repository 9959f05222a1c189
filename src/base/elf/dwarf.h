/* The units and entries of .debug_info, in DWARF 2 to 5. Damage ends a unit early or gives empty values.
 * Uses neither malloc nor stdio. */
#pragma once

#include "base/elf/cursor.h"
#include "base/elf/symbols.h"

enum { TAG_INLINED_SUBROUTINE = 0x1d, TAG_MODULE = 0x1e, TAG_SUBPROGRAM = 0x2e };

#define DWARF_ABSENT UINT64_MAX

/* The sections of a file. Each is empty if it is missing. */
struct dwarf {
    struct text info, abbreviations, strings, line_strings, string_offsets, addresses, ranges, range_lists,
        lines;
};

/* The attributes that are of use here. Offsets are from the start of their section. */
struct dwarf_entry {
    uint64_t offset;
    uint64_t tag; /* 0 ends a list of children */
    bool has_children;
    bool is_declaration;
    bool is_program;
    struct text name;
    struct text linkage_name;
    uint64_t origin;  /* the entry that this one is an instance or the definition of; or 0 */
    uint64_t address; /* its code is `size` bytes from here, unless it has `ranges` */
    uint64_t size;
    uint64_t ranges; /* or DWARF_ABSENT */
    uint64_t call_file;
    uint64_t call_line;
    /* The rest is for the root of a unit. */
    struct text folder;
    uint64_t language;
    uint64_t lines; /* or DWARF_ABSENT */
    uint64_t string_offsets_base;
    uint64_t addresses_base;
    uint64_t range_lists_base;
};

/* Zero it. It can be opened again and again before it is freed. */
struct dwarf_unit {
    const struct dwarf *dwarf;
    uint64_t offset;
    uint64_t end; /* the offset of the next unit */
    uint32_t version;
    uint32_t offset_size;
    struct dwarf_entry root;
    struct section_cursor children;    /* of the root */
    VEC(struct section_cursor) shapes; /* the abbreviations, by code */
};

struct dwarf_value {
    uint64_t number;
    struct text string;
};

struct dwarf dwarf_from(struct text (*section)(void *context, const char *name), void *context);
/* Takes compressed sections for missing. */
struct dwarf dwarf_of(const struct elf_symbols *file);
/* Takes a unit of .debug_info or .debug_line, and gives what follows its length. */
struct section_cursor dwarf_take_unit(struct section_cursor *section, uint32_t *offset_size);
/* False past the last unit. One that describes no code for a 64-bit machine has an empty root. */
bool dwarf_unit_open(struct dwarf_unit *unit, const struct dwarf *dwarf, uint64_t offset);
void dwarf_unit_free(struct dwarf_unit *unit);
bool dwarf_unit_is_fortran(const struct dwarf_unit *unit);

struct dwarf_entry dwarf_take_entry(const struct dwarf_unit *unit, struct section_cursor *data);
/* An unknown form has an unknown size, so it empties `data`. */
struct dwarf_value dwarf_take_value(const struct dwarf_unit *unit, struct section_cursor *data,
                                    uint64_t form);
/* From the unit's part of .debug_addr. */
uint64_t dwarf_address(const struct dwarf_unit *unit, uint64_t index);
