#include "runtime/features/automatic/routine_names.h"

#include "base/elf/names.h"
#include "base/lock.h"
#include "base/output.h"
#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/snapshot.h"
#include "runtime/core/stack.h"
#include "runtime/process/modules.h"
#include "select/select.h"

enum { PATIENCE_MS = 60000, SUFFIX_LENGTH = sizeof ROUTINE_SUFFIX - 1 };

enum finding { FOUND_NOTHING, FOUND_GLUE, FOUND_OPENMP_BODY, FOUND_ROUTINE };

struct names routines_by_address;
static struct names holders_by_address;
static struct map names_by_module;
static struct arena storage;
static struct signal_lock lock; /* for additions to all of those */
static uint64_t nameless;

/* A select file's routine lists, if an object of the program carries them: see Profile/RoutineLists.h. */
extern EXPORTED __attribute__((weak)) const char phase_routine_lists[];
static struct select_file carried_lists;

/* The program's own versions of open or memcpy may be instrumented, and this file calls them. */
static THREAD_LOCAL bool is_learning;

static struct elf_names *names_of(uint32_t module) {
    struct elf_names *names = map_get_pointer(&names_by_module, module);
    if (names)
        return names;
    names = arena_alloc(&storage, sizeof *names);
    if (!names || !map_put_pointer(&names_by_module, module, names))
        return NULL;
    modules_load_symbols(module, &names->symbols);
    return names;
}

static enum finding look_up(const void *address, struct routine_name *name) {
    const struct place place = modules_locate((uintptr_t)address);
    struct signal_hold hold;
    if (place.module == NONE || !signal_lock(&lock, &hold, PATIENCE_MS))
        return FOUND_NOTHING;
    struct elf_names *names = names_of(place.module);
    const struct elf_symbol *symbol = names ? elf_symbols_find(&names->symbols, place.address) : NULL;
    const enum finding finding = !symbol                             ? FOUND_NOTHING
                                 : elf_name_is_glue(names, symbol)   ? FOUND_GLUE
                                 : strstr(symbol->name, "._omp_fn.") ? FOUND_OPENMP_BODY
                                                                     : FOUND_ROUTINE;
    if (symbol)
        *name = elf_name_of(names, symbol);
    signal_unlock(&lock, &hold);
    return finding;
}

static const struct name *remember(struct names *table, const void *address, uint32_t id) {
    struct signal_hold hold;
    if (!signal_lock(&lock, &hold, PATIENCE_MS))
        return NULL;
    const struct name *entry = names_find(table, (const char *)&address, sizeof address);
    if (!entry)
        entry = names_add(table, (const char *)&address, sizeof address, id);
    signal_unlock(&lock, &hold);
    return entry;
}

/* `name` is NULL for a routine without a symbol. Gives NONE if the region is excluded. */
static uint32_t define(const void *routine, const char *name) {
    char buffer[sizeof(struct routine_name) + SUFFIX_LENGTH];
    struct output text = output_to_string(buffer, sizeof buffer);
    if (name && !select_admits_region(&carried_lists, text_of(name), text_of("")))
        return NONE;
    if (name) {
        put_string(&text, name);
    } else {
        const struct place place = modules_locate((uintptr_t)routine);
        put_format(&text, "%s+0x%lx", place.module == NONE ? "unknown" : basename(modules_path(place.module)),
                   place.address);
        SHARED_ADD(nameless, 1);
    }
    put_string(&text, ROUTINE_SUFFIX);
    struct region_traits traits = handle_region_traits;
    traits.flags |= REGION_AUTOMATIC;
    const uint32_t region = catalog_define(catalog_intern(text_of(output_string(&text)))->id, &traits);
    return region_flags(region) & REGION_EXCLUDED ? NONE : region;
}

static const struct name *learn(const void *routine, const void *site) {
    const bool is_timed = this_thread->root != NULL;
    const int64_t before = is_timed ? clock_ticks() : 0;
    struct routine_name name;
    enum finding finding = look_up(routine, &name);
    /* When a non-PIE program takes the address of a library's routine, that address is a stub without a
     * symbol. */
    if (finding == FOUND_NOTHING &&
        modules_locate((uintptr_t)routine).module != modules_locate((uintptr_t)site).module)
        finding = look_up(site, &name);
    if (finding == FOUND_GLUE)
        return remember(&routines_by_address, routine, NONE);
    struct thread *thread = thread_enter();
    if (!thread)
        return NULL;
    const struct name *entry =
        remember(&routines_by_address, routine, define(routine, finding != FOUND_NOTHING ? name.text : NULL));
    if (is_timed)
        stack_discount(thread, before);
    thread_leave();
    return entry;
}

const struct name *routine_learn(const void *routine, const void *site) {
    if (is_learning || thread_is_inside())
        return NULL;
    is_learning = true;
    const struct name *entry = learn(routine, site);
    is_learning = false;
    return entry;
}

uint32_t routine_holding(const void *address) {
    const struct name *entry = names_find(&holders_by_address, (const char *)&address, sizeof address);
    if (entry)
        return entry->id;
    struct routine_name name;
    const uint32_t number =
        look_up(address, &name) == FOUND_ROUTINE ? (uint32_t)hash_bytes(name.text, strlen(name.text)) : 0;
    remember(&holders_by_address, address, number);
    return number;
}

/* Lists the shorter name in `shortened` too. */
static bool drop_suffix(struct profile *profile, uint32_t id, struct names *shortened) {
    const struct name *name = profile->names.items[id];
    if (name->length <= SUFFIX_LENGTH ||
        strcmp(name->text + name->length - SUFFIX_LENGTH, ROUTINE_SUFFIX) != 0)
        return true;
    const struct name *copy = name_new(&profile->storage, name->text, name->length - SUFFIX_LENGTH, id);
    profile->names.items[id] = copy ? copy : name;
    return copy && names_add(shortened, copy->text, copy->length, id);
}

/* A routine keeps its suffix only if another region has the name without it. The catalog cannot be asked for
 * that name, as its index is gone by the last snapshot. */
static bool drop_suffixes(const struct snapshot *snapshot) {
    struct names shortened = {0};
    bool fits = true;
    for (uint32_t id = 0; fits && id < snapshot->name_count; id++)
        fits = !(region_flags(id) & REGION_AUTOMATIC) || drop_suffix(snapshot->profile, id, &shortened);
    for (uint32_t id = 0; fits && id < snapshot->name_count; id++) {
        const struct name *twin = names_find(&shortened, catalog_name(id)->text, catalog_name(id)->length);
        if (twin && (region_flags(id) & REGION_DEFINED))
            snapshot->profile->names.items[twin->id] = catalog_name(twin->id);
    }
    names_free(&shortened);
    return fits;
}

static bool name_routines(struct snapshot *snapshot) {
    if (ACQUIRE(routines_by_address.slots) && !drop_suffixes(snapshot))
        return false;
    return profile_add_note(snapshot->profile,
                            "routines named by their address, because their file is stripped or was "
                            "replaced; run an unstripped build to get names",
                            LOAD(nameless));
}

static void read_carried_lists(void) {
    if (phase_routine_lists)
        select_parse(&carried_lists, "the select file of the build", text_of(phase_routine_lists));
}

const struct feature routine_names_feature = {.start = read_carried_lists, .snapshot = name_routines};
