#include "profile/source/binary.h"

#include "base/elf/cursor.h"
#include "base/files.h"
#include "profile/source/addr2line.h"
#include "profile/source/callees.h"
#include "profile/source/debug_info.h"

#include <limits.h>
#include <stdio.h>

#define DEBUG_FOLDER "/usr/lib/debug"

/* Code outside any symbol, such as the stubs that call shared libraries, has no lines however the program is
 * compiled. */
static void take_symbols(struct elf_names *names, struct locations *locations) {
    struct callees callees = {&names->symbols};
    const struct elf_symbol *previous = NULL;
    for (size_t i = 0; i < locations->all.count; i++) {
        struct location *location = &locations->all.items[i];
        const struct elf_symbol *symbol = elf_symbols_find(&names->symbols, location->address);
        const struct text callee = callee_at(&callees, location->address);
        location->callee = callee.length > 0 ? location_pool_keep(locations->pool, callee) : NULL;
        const struct elf_symbol *own = own_callee_at(&names->symbols, location->address);
        location->own_callee =
            own ? location_pool_keep(locations->pool, text_of(elf_name_of(names, own).text)) : NULL;
        location->offset = location->address - (symbol ? symbol->address : 0);
        location->is_glue =
            symbol && (symbol == previous ? location[-1].is_glue : elf_name_is_glue(names, symbol));
        location->is_outlined = symbol && elf_name_is_outlined(symbol->name);
        location->lack = names->symbols.is_stripped ? LACKS_SYMBOLS
                         : symbol                   ? LACKS_LINE_TABLE
                                                    : LACKS_NOTHING;
        previous = symbol;
    }
    callees_free(&callees);
}

static void name_the_rest(struct elf_names *names, struct locations *locations) {
    for (size_t i = 0; i < locations->all.count; i++) {
        struct source_link *link = &locations->all.items[i].innermost;
        const struct elf_symbol *symbol = elf_symbols_find(&names->symbols, locations->all.items[i].address);
        if (symbol && !link->routine && !link->inlined_at)
            link->routine = location_pool_keep(locations->pool, text_of(elf_name_of(names, symbol).text));
    }
}

/* Looks where debuggers do: by the build id, and by the name in .gnu_debuglink. */
static bool has_debug_file(const struct elf_symbols *file, const char *path, const char *build_id) {
    char found[2 * PATH_MAX];
    snprintf(found, sizeof found, DEBUG_FOLDER "/.build-id/%.2s/%s.debug", build_id,
             build_id + strnlen(build_id, 2));
    struct section_cursor link = cursor_at(elf_section(file, ".gnu_debuglink"), 0);
    const struct text name = take_string(&link);
    const int folder_length = (int)(basename(path) - path);
    static const char *const around[][2] = {{"", ""}, {"", ".debug/"}, {DEBUG_FOLDER, ""}};
    for (size_t i = 0; i < COUNT_OF(around) && !is_regular_file(found); i++)
        snprintf(found, sizeof found, "%s%.*s%s%.*s", around[i][0], folder_length, path, around[i][1],
                 (int)MIN(name.length, NAME_MAX), name.start);
    return is_regular_file(found);
}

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
static enum lack take_lines(const char *path, const char *build_id, struct elf_names *names,
                            struct locations *locations) {
    const struct elf_symbols *file = &names->symbols;
    const bool has_own = elf_has_section(file, ".debug_info") || elf_has_section(file, ".zdebug_info");
    if (!has_own && !has_debug_file(file, path, build_id))
        return elf_has_section(file, ".gnu_debuglink") ? LACKS_DEBUG_FILE : LACKS_NOTHING;
    static const char *const needed[] = {".debug_info", ".debug_abbrev", ".debug_line", ".debug_str"};
    bool is_plain = elf_has_section(file, needed[0]) && !elf_has_section(file, ".gnu_debugaltlink");
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        is_plain &= !elf_has_section(file, needed[i]) || elf_section(file, needed[i]).length > 0;
    if (!is_plain)
        return addr2line_locate(path, names, locations, is_any);
    if (!debug_info_locate(names, locations))
        return LACKS_READABLE_DWARF;
    if (has_cplusplus_lines(file, locations))
        addr2line_locate(path, names, locations, is_cplusplus);
    return LACKS_NOTHING;
}

void binary_locate(const char *path, const char *build_id, struct locations *locations) {
    struct elf_names names = {0};
    elf_symbols_load(&names.symbols, path);
    take_symbols(&names, locations);
    const enum lack lack = take_lines(path, build_id, &names, locations);
    for (size_t i = 0; lack != LACKS_NOTHING && i < locations->all.count; i++)
        if (locations->all.items[i].lack != LACKS_NOTHING)
            locations->all.items[i].lack = lack;
    name_the_rest(&names, locations);
    elf_names_free(&names);
}
