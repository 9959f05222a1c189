#include "runtime/features/heap/resident.h"

#include "profile/libraries.h"
#include "runtime/process/modules.h"
#include "runtime/process/proc.h"

enum { MAX_VARIABLES = 32, WORTH_NAMING = 64 * KIB, LONGEST_NAME = 256 };

struct static_variable {
    char symbol[LONGEST_NAME];
    uint32_t module;
    uint64_t address;
    uint64_t bytes;
    uint64_t declared_bytes;
};

static uint64_t most_shared;
static bool is_surveyed;
static uint64_t bytes_by_kind[RESIDENT_KINDS];
static struct static_variable variables[MAX_VARIABLES]; /* the largest; the rest has no bytes */

void resident_note_shared(void) {
    struct keyed_figure shared = {"RssShmem"};
    proc_read_figures("/proc/self/status", &shared, 1);
    if (shared.value != UNAVAILABLE && shared.value > LOAD(most_shared))
        STORE(most_shared, shared.value);
}

static void add_size(struct address_range range, void *bytes) {
    *(uint64_t *)bytes += range.end - range.start;
}

static uint64_t touched_bytes(const struct address_space *space, struct address_range range) {
    uint64_t bytes = 0;
    each_touched_part(space, range, add_size, &bytes);
    return bytes;
}

struct naming {
    const struct address_space *space;
    const struct segment *segment;
};

/* A variable may have several symbols. */
static void consider_variable(const struct elf_symbol *symbol, void *context) {
    const struct naming *naming = context;
    const uint64_t address = symbol->address + naming->segment->bias;
    if (symbol->size < WORTH_NAMING || !range_holds(naming->segment->range, address, symbol->size))
        return;
    struct static_variable *smallest = variables;
    for (struct static_variable *known = variables; known < variables + MAX_VARIABLES; known++) {
        if (known->address == address)
            return;
        smallest = known->bytes < smallest->bytes ? known : smallest;
    }
    const uint64_t bytes =
        touched_bytes(naming->space, (struct address_range){address, address + symbol->size});
    if (bytes < WORTH_NAMING || bytes <= smallest->bytes)
        return;
    *smallest = (struct static_variable){"", naming->segment->module, address, bytes, symbol->size};
    strncpy(smallest->symbol, symbol->name, sizeof smallest->symbol - 1);
}

static void survey_segment(const struct address_space *space, const struct segment *segment) {
    const uint64_t bytes = touched_bytes(space, segment->range);
    const bool is_own = segment->module != NONE && is_libphase(modules_path(segment->module));
    bytes_by_kind[is_own ? RESIDENT_OWN : RESIDENT_STATIC] += bytes;
    if (is_own || segment->module == NONE || bytes < WORTH_NAMING)
        return;
    struct elf_symbols symbols;
    modules_load_symbols(segment->module, &symbols);
    elf_each_variable(&symbols, consider_variable, &(struct naming){space, segment});
    elf_symbols_free(&symbols);
}

void resident_survey(const struct address_space *space) {
    for (size_t i = 0; i < space->segments.count; i++)
        survey_segment(space, &space->segments.items[i]);
    for (size_t i = 0; i < space->mappings.count; i++) {
        const struct mapping *mapping = &space->mappings.items[i];
        if (mapping->is_stack)
            bytes_by_kind[RESIDENT_STACKS] += mapping->resident;
        else if (mapping->is_marked && mapping->is_data && !mapping->is_file)
            bytes_by_kind[RESIDENT_OWN] += mapping->resident;
        else if (mapping->is_file && !mapping->is_data && !mapping->is_shared)
            bytes_by_kind[RESIDENT_FILES] += mapping->resident;
    }
    resident_note_shared();
    bytes_by_kind[RESIDENT_SHARED] = LOAD(most_shared);
    for (size_t i = 0; i < MAX_VARIABLES; i++)
        bytes_by_kind[RESIDENT_STATIC] -= MIN(variables[i].bytes, bytes_by_kind[RESIDENT_STATIC]);
    PUBLISH(is_surveyed, true);
}

bool resident_add_to(struct profile *profile) {
    if (!ACQUIRE(is_surveyed))
        return true;
    for (const struct static_variable *known = variables; known < variables + MAX_VARIABLES; known++) {
        if (known->bytes == 0)
            continue;
        const uint32_t symbol = profile_add_name(profile, text_of(known->symbol));
        if (symbol == NONE || !VEC_PUSH(profile->heap.residents, {RESIDENT_STATIC, symbol, known->module,
                                                                  known->bytes, known->declared_bytes}))
            return false;
    }
    for (uint32_t kind = 0; kind < RESIDENT_KINDS; kind++)
        if (!VEC_PUSH(profile->heap.residents, {kind, NONE, NONE, bytes_by_kind[kind]}))
            return false;
    return true;
}
