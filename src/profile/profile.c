#include "profile/profile.h"

uint32_t profile_add_name(struct profile *profile, struct text text) {
    const uint32_t index = (uint32_t)profile->names.count;
    const struct name *name = name_new(&profile->storage, text.start, text.length, index);
    return name && VEC_PUSH(profile->names, name) ? index : NONE;
}

bool profile_add_note(struct profile *profile, const char *text, uint64_t count) {
    if (count == 0)
        return true;
    const struct note note = {profile_add_name(profile, text_of(text)), count};
    return note.text != NONE && VEC_PUSH(profile->notes, note);
}

uint32_t profile_thread_of(const struct profile *profile, uint32_t node) {
    uint32_t low = 0;
    for (uint32_t high = (uint32_t)profile->threads.count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        if (profile->threads.items[middle].root <= node)
            low = middle;
        else
            high = middle;
    }
    return low;
}

struct vec *profile_records(const struct profile *profile, const struct record_type *type) {
    return (struct vec *)((const char *)profile + type->vec_offset);
}

void profile_clear(struct profile *profile) {
    const struct record_type *type;
    for (size_t i = 0; (type = record_type_at(i)); i++)
        profile_records(profile, type)->count = 0;
    profile->process = (struct process){0};
    profile->names.count = 0;
    profile->stated_self_ns.count = 0;
    arena_clear(&profile->storage);
}

void profile_free(struct profile *profile) {
    const struct record_type *type;
    for (size_t i = 0; (type = record_type_at(i)); i++)
        vec_free(profile_records(profile, type));
    VEC_FREE(profile->names);
    VEC_FREE(profile->stated_self_ns);
    arena_free(&profile->storage);
}
