#include "profile/source/binary.h"

#include "base/lines/by_symbol.h"
#include "base/lines/callees.h"
#include "base/lines/debug_info.h"
#include "profile/libraries.h"
#include "profile/source/addr2line.h"
#include "profile/source/debug_file.h"

static bool is_any(const struct elf_symbol *symbol) {
    return true;
}

static bool is_cplusplus(const struct elf_symbol *symbol) {
    return symbol && text_begins(text_of(symbol->name), "_Z");
}

static bool has_cplusplus_lines(const struct elf_symbols *file, const struct locations *locations) {
    for (size_t i = 0; i < locations->all.count; i++)
        if (locations->all.items[i].innermost.file &&
            is_cplusplus(elf_symbols_find(file, locations->all.items[i].address)))
            return true;
    return false;
}

/* Gives what is wrong with the file as a whole, if anything. */
static enum lack take_lines(const char *path, const struct debug_file *debug, struct elf_names *names,
                            struct locations *locations) {
    if (debug->kind == DEBUG_FOREIGN)
        return addr2line_locate(path, names, locations, is_any);
    if (debug->kind != DEBUG_READABLE)
        return debug->kind == DEBUG_NOT_FOUND ? LACKS_DEBUG_FILE : LACKS_NOTHING;
    if (!debug_info_locate(&debug->dwarf, names, locations))
        return LACKS_READABLE_DWARF;
    if (has_cplusplus_lines(&names->symbols, locations))
        addr2line_locate(path, names, locations, is_cplusplus);
    return LACKS_NOTHING;
}

void binary_locate(const char *path, const char *build_id, struct locations *locations) {
    struct elf_names names = {0};
    elf_symbols_load(&names.symbols, path);
    struct debug_file debug;
    debug_file_open(&debug, &names.symbols, path, build_id);
    locations_take_symbols(&names, locations);
    const enum lack lack = take_lines(path, &debug, &names, locations);
    for (size_t i = 0; lack != LACKS_NOTHING && i < locations->all.count; i++)
        if (locations->all.items[i].lack != LACKS_NOTHING)
            locations->all.items[i].lack = lack;
    locations_name_the_rest(&names, locations);
    elf_names_free(&names);
    debug_file_free(&debug);
}

static void keep_memory_call(uint64_t address, struct text name, void *context) {
    struct locations *found = context;
    const struct text plain = without_wrapper(name);
    if (text_is(plain, "malloc") || text_is(plain, "calloc") || text_is(plain, "realloc") ||
        text_is(plain, "free") ||
        text_begins_with_any(name, "_FortranAAssign _FortranAAllocatableAllocate _FortranAPointerAllocate"))
        VEC_PUSH(found->all, {.address = address, .callee = location_pool_keep(found->pool, name)});
}

/* The same for "solve_", "solve_.cold" and "solve_.constprop.0". */
static uint64_t family_of(const struct elf_symbol *symbol) {
    const char *const in_module = strstr(symbol->name, "_MOD_");
    const char *const last_part = in_module ? in_module : symbol->name;
    return hash_bytes(symbol->name, (size_t)(last_part - symbol->name) + strcspn(last_part, "."));
}

void binary_find_memory_calls(const char *path, const char *build_id, const uint64_t *addresses, size_t count,
                              struct locations *found) {
    struct elf_symbols symbols = {0};
    elf_symbols_load(&symbols, path);
    struct debug_file debug;
    debug_file_open(&debug, &symbols, path, build_id);
    SCOPED_MAP struct map families = {0};
    for (size_t i = 0; i < count; i++) {
        const struct elf_symbol *symbol = elf_symbols_find(&symbols, addresses[i]);
        if (symbol)
            map_put(&families, family_of(symbol), true);
    }
    struct callees callees = {&symbols};
    uint64_t searched_to = 0;
    for (size_t i = 0; i < symbols.by_address.count; i++) {
        const struct elf_symbol *symbol = &symbols.by_address.items[i];
        if (symbol->address < searched_to || !map_get(&families, family_of(symbol)))
            continue;
        callees_each_in(&callees, symbol, keep_memory_call, found);
        searched_to = symbol->address + symbol->size;
    }
    callees_free(&callees);
    elf_symbols_free(&symbols);
    debug_file_free(&debug);
}
