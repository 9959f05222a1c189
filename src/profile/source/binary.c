#include "profile/source/binary.h"

#include "base/lines/by_symbol.h"
#include "base/lines/debug_info.h"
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
