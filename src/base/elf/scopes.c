#include "base/elf/scopes.h"

#include "base/bytes.h"
#include "base/elf/dwarf.h"
#include "base/output.h"

enum { MAX_DEPTH = 64, LONGEST_NAME = 400 };

static const char ambiguous[] = "";

static uint64_t name_key(struct text name, struct text source) {
    const char *slash = memrchr(source.start, '/', source.length);
    const size_t folder = slash ? (size_t)(slash + 1 - source.start) : 0;
    return hash_pair(hash_bytes(name.start, name.length),
                     hash_bytes(source.start + folder, source.length - folder));
}

static void index_name(struct elf_scopes *scopes, uint64_t key, const char *whole) {
    const char *known = map_get_pointer(&scopes->by_name, key);
    map_put(&scopes->by_name, key, (uintptr_t)(!known || strcmp(known, whole) == 0 ? whole : ambiguous));
}

/* Gives the scope for the entry's children. */
static const char *add_scope(struct elf_scopes *scopes, const struct dwarf_entry *entry, struct text source,
                             const char *host) {
    if (entry->tag == TAG_SUBPROGRAM && entry->address != 0)
        map_put(&scopes->entry_at, entry->address, entry->origin ? entry->origin : entry->offset);
    if (entry->name.length == 0 || entry->is_declaration)
        return host;
    const size_t size = MIN(strlen(host) + sizeof "::" + entry->name.length, LONGEST_NAME);
    char *whole = arena_alloc(&scopes->storage, size);
    if (!whole)
        return host;
    struct output text = output_to_string(whole, size);
    put_format(&text, "%s%s%.*s", host, *host ? "::" : "", (int)entry->name.length, entry->name.start);
    output_string(&text);
    if (entry->tag == TAG_SUBPROGRAM) {
        map_put_pointer(&scopes->by_entry, entry->offset, whole);
        index_name(scopes, name_key(entry->name, source), whole);
        index_name(scopes, name_key(entry->name, text_of("")), whole);
    }
    if (entry->is_program)
        scopes->program = whole;
    return whole;
}

void elf_scopes_add_unit(struct elf_scopes *scopes, const struct dwarf_unit *unit) {
    struct section_cursor data = unit->children;
    const char *hosts[MAX_DEPTH] = {"", ""};
    for (size_t depth = dwarf_unit_is_fortran(unit); depth > 0 && data.left > 0;) {
        const struct dwarf_entry entry = dwarf_take_entry(unit, &data);
        const char *scope = hosts[depth];
        if (entry.tag == TAG_MODULE || entry.tag == TAG_SUBPROGRAM)
            scope = add_scope(scopes, &entry, unit->root.name, scope);
        if (entry.tag == 0)
            depth--;
        else if (entry.has_children && depth + 1 == MAX_DEPTH)
            return;
        else if (entry.has_children)
            hosts[++depth] = scope;
    }
}

void elf_scopes_load(struct elf_scopes *scopes, const struct elf_symbols *file) {
    *scopes = (struct elf_scopes){0};
    const struct dwarf dwarf = dwarf_of(file);
    struct dwarf_unit unit = {0};
    while (dwarf_unit_open(&unit, &dwarf, unit.end))
        elf_scopes_add_unit(scopes, &unit);
    dwarf_unit_free(&unit);
}

const char *elf_scopes_of_entry(const struct elf_scopes *scopes, uint64_t offset) {
    return map_get_pointer(&scopes->by_entry, offset);
}

const char *elf_scopes_at(const struct elf_scopes *scopes, uint64_t address) {
    return elf_scopes_of_entry(scopes, map_get(&scopes->entry_at, address));
}

const char *elf_scopes_named(const struct elf_scopes *scopes, struct text name, const char *source) {
    const char *whole = map_get_pointer(&scopes->by_name, name_key(name, text_of(source)));
    if (!whole)
        whole = map_get_pointer(&scopes->by_name, name_key(name, text_of("")));
    return whole == ambiguous ? NULL : whole;
}

void elf_scopes_free(struct elf_scopes *scopes) {
    map_free(&scopes->by_entry);
    map_free(&scopes->entry_at);
    map_free(&scopes->by_name);
    arena_free(&scopes->storage);
    *scopes = (struct elf_scopes){0};
}
