#include "profile/source/debug_file.h"

#include "profile/source/inflate.h"

#include <limits.h>
#include <stdio.h>

#define DEBUG_FOLDER "/usr/lib/debug"

static bool has_debug_info(const struct elf_symbols *file) {
    return elf_has_section(file, ".debug_info") || elf_has_section(file, ".zdebug_info");
}

static struct text build_note(const struct elf_symbols *file) {
    return elf_section(file, ".note.gnu.build-id");
}

static bool try_separate(struct debug_file *debug, const struct elf_symbols *binary, const char *path) {
    elf_symbols_load(&debug->separate, path);
    const struct text ours = build_note(binary), theirs = build_note(&debug->separate);
    if (has_debug_info(&debug->separate) && ours.length == theirs.length &&
        memcmp(ours.start, theirs.start, ours.length) == 0)
        return true;
    elf_symbols_free(&debug->separate);
    return false;
}

/* Looks where debuggers do: by the build id, and by the name in .gnu_debuglink. */
static bool find_separate(struct debug_file *debug, const struct elf_symbols *binary, const char *path,
                          const char *build_id) {
    static const char *const around[][2] = {{"", ""}, {"", ".debug/"}, {DEBUG_FOLDER, ""}};
    char found[2 * PATH_MAX];
    snprintf(found, sizeof found, DEBUG_FOLDER "/.build-id/%.2s/%s.debug", build_id,
             build_id + strnlen(build_id, 2));
    struct section_cursor link = cursor_at(elf_section(binary, ".gnu_debuglink"), 0);
    const struct text name = take_string(&link);
    for (size_t i = 0; !try_separate(debug, binary, found); i++) {
        if (i == COUNT_OF(around) || name.length == 0)
            return false;
        snprintf(found, sizeof found, "%s%.*s%s%.*s", around[i][0], (int)(basename(path) - path), path,
                 around[i][1], (int)MIN(name.length, NAME_MAX), name.start);
    }
    return true;
}

static struct text unpacked_section(void *context, const char *name) {
    enum { ZLIB = 1, BEST_RATIO = 1032 };
    struct debug_file *debug = context;
    struct section_cursor packed = cursor_at(elf_compressed_section(debug->holder, name), 0);
    if (packed.left == 0)
        return elf_section(debug->holder, name);
    const uint64_t method = (uint32_t)take_number(&packed, 8), size = take_number(&packed, 8);
    take(&packed, 8); /* its alignment */
    char *bytes =
        method == ZLIB && size / BEST_RATIO <= packed.left ? arena_alloc(&debug->unpacked, size + 1) : NULL;
    if (bytes && inflate_into(bytes, size, (struct text){packed.at, packed.left}))
        return (struct text){bytes, size};
    debug->kind = DEBUG_FOREIGN;
    return text_of("");
}

void debug_file_open(struct debug_file *debug, struct elf_symbols *binary, const char *path,
                     const char *build_id) {
    *debug = (struct debug_file){DEBUG_FOREIGN, .holder = binary};
    if (!has_debug_info(binary)) {
        if (!find_separate(debug, binary, path, build_id)) {
            debug->kind = elf_has_section(binary, ".gnu_debuglink") ? DEBUG_NOT_FOUND : DEBUG_NONE;
            return;
        }
        if (build_note(binary).length == 0)
            return;
        debug->holder = &debug->separate;
    }
    if (binary->is_stripped && !debug->holder->is_stripped) {
        const struct vec exported = binary->by_address.raw;
        binary->by_address.raw = debug->separate.by_address.raw;
        binary->is_stripped = false;
        debug->separate.by_address.raw = exported;
    }
    if (elf_has_section(debug->holder, ".zdebug_info") || elf_has_section(debug->holder, ".gnu_debugaltlink"))
        return;
    debug->kind = DEBUG_READABLE;
    debug->dwarf = dwarf_from(unpacked_section, debug);
}

void debug_file_free(struct debug_file *debug) {
    elf_symbols_free(&debug->separate);
    arena_free(&debug->unpacked);
}
