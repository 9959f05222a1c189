#include "profile/run/interner.h"

/* Leaves the text's key in `key`: its hash, or the next number that no other text has. */
static const struct name *find(const struct interner *interner, struct text text, uint64_t *key) {
    for (*key = hash_bytes(text.start, text.length);; ++*key) {
        const struct name *name = map_get_pointer(&interner->by_hash, *key);
        if (!name || (name->length == text.length && memcmp(name->text, text.start, text.length) == 0))
            return name;
    }
}

const struct name *interner_find(const struct interner *interner, struct text text) {
    uint64_t key;
    return find(interner, text, &key);
}

const struct name *intern(struct interner *interner, struct text text) {
    uint64_t key;
    const struct name *known = find(interner, text, &key);
    if (known)
        return known;
    struct name *name =
        name_new(&interner->storage, text.start, text.length, (uint32_t)interner->by_hash.count);
    map_put_pointer(&interner->by_hash, key, name);
    return name;
}

void interner_free(struct interner *interner) {
    map_free(&interner->by_hash);
    arena_free(&interner->storage);
}
