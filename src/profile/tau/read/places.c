#include "profile/tau/read/places.h"

#include "base/elf/names.h"

static const struct name *keep(struct tau_places *places, struct text text) {
    return names_intern(&places->texts, text);
}

void tau_places_begin_rank(struct tau_places *places, struct profile *profile) {
    const struct text path = profile_metadata(profile, "Executable");
    if (path.length > 0 || !places->program) /* TAU may name it in the first rank's files only */
        places->program = keep(places, path.length > 0 ? path : text_of("the program"))->text;
    places->profile = profile;
    map_free(&places->modules);
}

/* TAU has made the names of C++ readable, but leaves those of Fortran as the linker has them. */
static const char *readable(struct tau_places *places, const char *symbol) {
    struct elf_names no_binary = {.has_scopes = true};
    return strpbrk(symbol, " (<[")
               ? symbol
               : keep(places, text_of(elf_name_in_source(&no_binary, symbol, "").text))->text;
}

static bool is_fortran_file(const char *path) {
    const char *suffix = path ? strrchr(path, '.') : NULL;
    return suffix && ascii_lower(suffix[1]) == 'f';
}

uint32_t tau_places_add(struct tau_places *places, struct tau_frame frame) {
    if (frame.routine.length + frame.file.length + frame.module.length == 0)
        return NONE;
    const char *module = frame.module.length > 0 ? keep(places, frame.module)->text : places->program;
    const struct name *symbol = keep(places, frame.routine), *file = keep(places, frame.file);
    const uint64_t key = hash_pair(hash_pair(map_key(symbol->id, file->id), frame.line), (uintptr_t)module);
    const uint32_t index = map_number(&places->index, key, places->all.count);
    if (index < places->all.count)
        return index;
    struct tau_place place = {module, map_key(symbol->id, index), index,
                              .file = file->length > 0 ? file->text : NULL, .line = frame.line};
    if (symbol->length > 0)
        place.routine = frame.is_file ? symbol->text : readable(places, symbol->text);
    /* In our own files, that name can only be the user's. */
    place.is_glue = name_is(symbol, "main", strlen("main")) && is_fortran_file(place.file) &&
                    (places->profile->process.flags & PROCESS_RAN_UNDER_TAU);
    place.is_outlined = elf_name_is_outlined(symbol->text);
    VEC_PUSH(places->all, place);
    return index;
}

static uint32_t module_in_profile(struct tau_places *places, const char *path) {
    struct profile *profile = places->profile;
    const uint32_t index = map_number(&places->modules, (uintptr_t)path, profile->modules.count);
    if (index == profile->modules.count)
        VEC_PUSH(profile->modules, {profile_add_name(profile, text_of(path)), NONE});
    return index;
}

struct place tau_place_in_profile(struct tau_places *places, uint32_t index) {
    return index == NONE ? NO_PLACE
                         : (struct place){places->all.items[index].address,
                                          module_in_profile(places, places->all.items[index].module)};
}

uint32_t tau_program_in_profile(struct tau_places *places) {
    return module_in_profile(places, places->program);
}

void tau_places_free(struct tau_places *places) {
    VEC_FREE(places->all);
    map_free(&places->index);
    map_free(&places->modules);
    names_free(&places->texts);
}
