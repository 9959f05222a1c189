#include "profile/source/binary.h"

#include "profile/source/addr2line.h"
#include "profile/source/callees.h"
#include "profile/source/debug_file.h"
#include "profile/source/debug_info.h"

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
    take_symbols(&names, locations);
    const enum lack lack = take_lines(path, &debug, &names, locations);
    for (size_t i = 0; lack != LACKS_NOTHING && i < locations->all.count; i++)
        if (locations->all.items[i].lack != LACKS_NOTHING)
            locations->all.items[i].lack = lack;
    name_the_rest(&names, locations);
    elf_names_free(&names);
    debug_file_free(&debug);
}
