#include "runtime/features/heap/authors.h"

#include "base/elf/ranges.h"
#include "base/lock.h"
#include "base/shelf.h"
#include "base/sort.h"
#include "profile/libraries.h"
#include "runtime/process/modules.h"

enum { PATIENCE_MS = 10000 };

struct known_module {
    bool is_read;
    bool is_program;
    bool has_fortran_main;
    enum author author; /* AUTHOR_USER if that depends on the address */
    struct elf_symbols symbols;
    VEC(struct keyed_word) units; /* the start and the end of each stretch with debug information */
};

static struct shelf known_modules;
static struct signal_lock reading;

/* The runtimes of gfortran, flang, Intel Fortran and C++, which may be linked statically or be templates. */
static const char runtime_names[] =
    "_gfortran _Fortran _ZN7Fortran _ZNK7Fortran CFI_ for__ _Znw _Zna _ZNSt _ZNKSt "
    "_ZSt _ZN9__gnu_cxx GOMP_ gomp_ __kmp";

static void read_units(struct known_module *module) {
    const struct dwarf dwarf = dwarf_of(&module->symbols);
    struct dwarf_unit unit = {0};
    SCOPED_VEC code_ranges ranges = {0};
    for (uint64_t offset = 0; dwarf_unit_open(&unit, &dwarf, offset); offset = unit.end) {
        ranges_read(&ranges, &unit, &unit.root);
        for (size_t i = 0; i < ranges.count; i++) {
            const struct elf_symbol *first = elf_symbols_find(&module->symbols, ranges.items[i].start);
            if (!first || !text_begins_with_any(text_of(first->name), runtime_names))
                VEC_PUSH(module->units, {ranges.items[i].start, ranges.items[i].end});
        }
    }
    dwarf_unit_free(&unit);
    if (!sort_by_key(module->units.items, module->units.count))
        module->units.count = 0;
}

static bool names_symbol(const struct elf_symbols *symbols, const char *name) {
    return text_find(elf_section(symbols, ".strtab"), name) != NULL;
}

static enum author author_of_library(const char *path) {
    if (is_libphase(path))
        return AUTHOR_LIBPHASE;
    if (is_c_library(path))
        return is_dynamic_linker(path) ? AUTHOR_DYNAMIC_LINKER : AUTHOR_C_LIBRARY;
    return is_runtime_library(path) || is_system_library(path) ? AUTHOR_LIBRARY : AUTHOR_USER;
}

static void read_module(struct known_module *module, uint32_t index) {
    module->author = module->is_program ? AUTHOR_USER : author_of_library(modules_path(index));
    if (module->author == AUTHOR_USER || module->author == AUTHOR_LIBPHASE)
        modules_load_symbols(index, &module->symbols);
    if (module->author != AUTHOR_USER)
        return;
    read_units(module);
    module->has_fortran_main =
        module->is_program && (names_symbol(&module->symbols, "_gfortran_set_args") ||
                               names_symbol(&module->symbols, "_FortranAProgramStart"));
}

/* NULL when memory has run out. */
static const struct known_module *known_module(uint32_t index) {
    struct known_module *module =
        index < shelf_count(&known_modules) ? shelf_at(&known_modules, index, sizeof *module) : NULL;
    if (module && ACQUIRE(module->is_read))
        return module;
    const bool is_program = index == modules_program();
    struct signal_hold hold;
    if (!signal_lock(&reading, &hold, PATIENCE_MS))
        return NULL;
    while (known_modules.count <= index && shelf_prepare(&known_modules, sizeof *module))
        shelf_commit(&known_modules);
    module = index < known_modules.count ? shelf_at(&known_modules, index, sizeof *module) : NULL;
    if (module && !module->is_read) {
        *module = (struct known_module){.is_program = is_program}; /* a fork may have cut a reading short */
        read_module(module, index);
        PUBLISH(module->is_read, true);
    }
    signal_unlock(&reading, &hold);
    return module;
}

static bool has_unit_at(const struct known_module *module, uint64_t address) {
    const size_t count = sorted_count_up_to(module->units.items, module->units.count, address);
    return count > 0 && address < module->units.items[count - 1].value;
}

static struct text routine_at(const struct known_module *module, uint64_t address) {
    const struct elf_symbol *routine = elf_symbols_find(&module->symbols, address);
    return text_of(routine ? routine->name : NULL);
}

/* gfortran makes these up to copy and to finalise a derived type. No statement of the user's is in them. */
static bool serves_a_type(struct text routine) {
    return text_begins_with_any(routine, "__copy_ __final_") || text_find(routine, "_MOD___copy_") ||
           text_find(routine, "_MOD___final_");
}

enum author author_of(struct place place) {
    const struct known_module *module = known_module(place.module);
    if (!module)
        return AUTHOR_UNCERTAIN;
    const struct text routine = routine_at(module, place.address);
    if (text_begins_with_any(routine, "__wrap_malloc __wrap_calloc __wrap_realloc"))
        return AUTHOR_WRAPPER;
    if (module->author != AUTHOR_USER)
        return module->author;
    if (text_is(routine, "_start"))
        return AUTHOR_C_LIBRARY;
    if (text_begins_with_any(routine, runtime_names) || serves_a_type(routine))
        return AUTHOR_LIBRARY;
    const bool is_users = module->units.count > 0 ? has_unit_at(module, place.address) : module->is_program;
    return is_users ? AUTHOR_USER : AUTHOR_UNCERTAIN;
}

bool author_left_lines(struct place place) {
    const struct known_module *module = known_module(place.module);
    return module && has_unit_at(module, place.address);
}

bool author_is_main_program(struct place place) {
    const struct known_module *module = known_module(place.module);
    if (!module || !module->has_fortran_main)
        return false;
    const struct text routine = routine_at(module, place.address);
    return text_is(routine, "main") || text_begins_with_any(routine, "MAIN__ _QQmain");
}
