/* A .mod file suits only the compiler that made it, so each compiler has a folder of its own. The names are
 * those of fortran_bindings/compiler_name.cmake. */
#include "cli/wrapper/build.h"

#include "base/checksum.h"
#include "base/files.h"
#include "cli/common/prefix.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LARGEST_SOURCE = 1 << 20 };

static const char *const modules[] = {"libphase", "libphase_tau"};

/* From "GNU Fortran (Debian 12.2.0-14) 12.2.0" or "Debian flang-new version 19.1.7". NULL for any other. */
static const char *compiler_name(enum compiler_family family, struct text version) {
    if (family != FAMILY_GFORTRAN && family != FAMILY_FLANG)
        return NULL;
    const char *vendor = family == FAMILY_FLANG ? "flang" : "gfortran";
    const char *before = family == FAMILY_FLANG ? " version " : ") ";
    for (const char *at; (at = text_find(version, before));) {
        version = text_from(version, at + strlen(before));
        struct text rest = version;
        uint64_t release;
        if (text_to_number(text_split(&rest, "."), 10, &release))
            return word_of("%s-%lu", vendor, release);
    }
    return NULL;
}

static const char *source_of(const char *module) {
    return word_of("%s/%s.F90", include_folder(), module);
}

static bool has_modules(const char *folder) {
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (!is_regular_file(word_of("%s/%s.mod", folder, modules[i])))
            return false;
    return true;
}

/* The sources' checksum keeps installations apart. NULL if there is no cache or no source. */
static const char *cache_folder(void) {
    uint32_t checksum = CHECKSUM_OF_NOTHING;
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        struct whole_file source = {0};
        const int error = whole_file_read(&source, source_of(modules[i]), LARGEST_SOURCE);
        checksum = checksum_add(checksum, source.bytes.items, source.bytes.count);
        whole_file_free(&source);
        if (error)
            return NULL;
    }
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && *cache == '/')
        return word_of("%s/libphase/%08x", cache, checksum);
    return home && *home == '/' ? word_of("%s/.cache/libphase/%08x", home, checksum) : NULL;
}

/* Works in a draft and renames that, since the jobs of a parallel build all come here at once. */
static void compile_modules(const struct compiler_line *line, const char *folder) {
    char *draft = (char *)word_of("%s.XXXXXX", folder);
    if (!mkdtemp(draft))
        return;
    struct arguments arguments = {0};
    for (size_t i = 0, count = command_length(line); i < count; i++)
        ADD_WORDS(&arguments, line->words.items[i].text);
    /* Without -c, a compiler that is set up with options for the linker would run that. */
    ADD_WORDS(&arguments, "-c", "-fsyntax-only", word_of("-J%s", draft));
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        ADD_WORDS(&arguments, source_of(modules[i]));
    struct held_output ignored = {0};
    const int status = run_arguments(&arguments, &ignored);
    drop_output(&ignored);
    if (status == 0 && has_modules(draft) && rename(draft, folder) == 0)
        return;
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        unlink(word_of("%s/%s.mod", draft, modules[i]));
    rmdir(draft);
}

const char *find_module_folder(const struct compiler_line *line, struct text version) {
    const char *name = compiler_name(line->family, version);
    if (!name)
        return NULL;
    const char *installed = word_of("%s/libphase/%s", include_folder(), name);
    if (has_modules(installed))
        return installed;
    const char *cache = cache_folder();
    if (!cache)
        return NULL;
    const char *cached = word_of("%s/%s", cache, name);
    if (!has_modules(cached) && make_directories(cache) == 0)
        compile_modules(line, cached);
    return has_modules(cached) ? cached : NULL;
}
