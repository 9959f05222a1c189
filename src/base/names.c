#include "base/names.h"

#include "base/pages.h"

enum { FIRST_CAPACITY = 1024, SPARSE_UP_TO = 1 << 15, PREFETCH_DISTANCE = 16 };

struct name *name_new(struct arena *arena, const char *text, size_t length, uint32_t id) {
    struct name *name = arena_alloc(arena, sizeof *name + length + 1);
    if (!name)
        return NULL;
    name->id = id;
    name->length = (uint32_t)length;
    memcpy(name->text, text, length);
    return name;
}

static size_t slots_size(size_t capacity) {
    return sizeof(struct name_slots) + capacity * sizeof(uintptr_t);
}

static void insert(struct name_slots *slots, const struct name *name, size_t home) {
    size_t at = home / (NAME_TAG_MASK + 1);
    while (slots->at[at & slots->mask])
        at++;
    PUBLISH(slots->at[at & slots->mask], (uintptr_t)name | (home & NAME_TAG_MASK));
}

/* A collision costs a mispredicted branch, so small tables stay sparse. Large ones save memory instead. */
static size_t room_in(size_t capacity) {
    return capacity / 8 * (capacity < SPARSE_UP_TO ? 1 : 5);
}

static void replace_slots(struct names *names, struct name_slots *slots) {
    struct name_slots *old = names->slots;
    PUBLISH(names->slots, slots);
    if (old) /* a reader may still be in there */
        pages_discard(old, slots_size(old->mask + 1));
}

bool names_reserve(struct names *names, size_t count) {
    const struct name_slots *old = names->slots;
    const size_t old_capacity = old ? old->mask + 1 : 0;
    if (count <= room_in(old_capacity))
        return true;
    size_t capacity = FIRST_CAPACITY;
    while (count > room_in(capacity))
        capacity *= 2;
    struct name_slots *slots = pages_map(slots_size(capacity));
    if (!slots)
        return false;
    pages_expect_dense_use(slots, slots_size(capacity));
    slots->mask = capacity - 1;
    for (size_t i = 0; i < old_capacity; i++) {
        __builtin_prefetch(name_in(old->at[(i + PREFETCH_DISTANCE) & old->mask]));
        const struct name *name = name_in(old->at[i]);
        if (name)
            insert(slots, name, names_home(name->text, name->length));
    }
    replace_slots(names, slots);
    return true;
}

const struct name *names_add(struct names *names, const char *text, size_t length, uint32_t id) {
    if (!names_reserve(names, names->count + 1))
        return NULL;
    const struct name *name = name_new(&names->storage, text, length, id);
    if (!name)
        return NULL;
    insert(names->slots, name, names_home(text, length)); /* the copy would be slower to read so soon */
    names->count++;
    return name;
}

const struct name *names_intern(struct names *names, struct text text) {
    const struct name *known = names_find(names, text.start, text.length);
    return known ? known : names_add(names, text.start, text.length, (uint32_t)names->count);
}

void names_drop_index(struct names *names) {
    replace_slots(names, NULL);
}

void names_free(struct names *names) {
    if (names->slots)
        pages_unmap(names->slots, slots_size(names->slots->mask + 1));
    arena_free(&names->storage);
    *names = (struct names){0};
}
