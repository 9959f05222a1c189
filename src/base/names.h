/* Texts stored once and found by their bytes. One thread may add while any number look up without a lock; a
 * lookup that races with an addition may miss, but never gives a wrong name. A zeroed table is empty. */
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/text.h"

/* Immutable. The text also ends in a NUL. */
struct name {
    uint32_t id;
    uint32_t length;
    char text[];
};

struct name_slots {
    size_t mask; /* reads as 0 once a larger array has replaced this one */
    /* A name's address, with more bits of its hash where alignment leaves zeros. They spare most collisions a
     * visit to the name, which in a large table is a cache miss. */
    uintptr_t at[];
};

enum { NAME_TAG_MASK = 7 };

struct names {
    struct name_slots *slots;
    size_t count;
    struct arena storage;
};

/* A name that belongs to no table; NULL when memory has run out. */
struct name *name_new(struct arena *arena, const char *text, size_t length, uint32_t id);

ALWAYS_INLINE bool name_is(const struct name *name, const char *text, size_t length) {
    return LIKELY(name->length == length) && nonempty_bytes_equal(name->text, text, length);
}

ALWAYS_INLINE const struct name *name_in(uintptr_t slot) {
    return (const struct name *)(slot & ~(uintptr_t)NAME_TAG_MASK);
}

static inline struct text name_text(const struct name *name) {
    return (struct text){name->text, name->length};
}

/* The first slot to try, shifted up by the tag. */
ALWAYS_INLINE size_t names_home(const char *text, size_t length) {
    return (size_t)(hash_mix(hash_bytes(text, length)) >> 29);
}

ALWAYS_INLINE const struct name *names_find(const struct names *names, const char *text, size_t length) {
    const struct name_slots *slots = ACQUIRE(names->slots);
    if (UNLIKELY(!slots))
        return NULL;
    const size_t mask = LOAD(slots->mask), home = names_home(text, length);
    for (size_t at = home / (NAME_TAG_MASK + 1);; at++) {
        const uintptr_t slot = ACQUIRE(slots->at[at & mask]);
        if (UNLIKELY(!slot))
            return NULL;
        const struct name *name = name_in(slot);
        if (LIKELY(((slot ^ home) & NAME_TAG_MASK) == 0) &&
            (LIKELY(name_is(name, text, length)) || (length == 0 && name->length == 0)))
            return name;
    }
}

/* In a table of a million names every lookup misses the cache. This starts to fetch the slot of a text that
 * is about to be looked up. GCC drops a call of a function that only prefetches, unless it is inlined early.
 */
ALWAYS_INLINE void names_prefetch(const struct names *names, struct text text) {
    enum { FEWEST_TO_MISS = 1 << 15 };
    if (names->slots && names->slots->mask > FEWEST_TO_MISS)
        __builtin_prefetch(&names->slots->at[names_home(text.start, text.length) / (NAME_TAG_MASK + 1) &
                                             names->slots->mask]);
}

/* Makes room for `count` names in all, which is quicker than growing step by step. False when memory has run
 * out. */
bool names_reserve(struct names *names, size_t count);
/* The text must not be in the table yet. NULL when memory has run out. */
const struct name *names_add(struct names *names, const char *text, size_t length, uint32_t id);
/* Finds or adds. The id of a new text is the number of those before it. */
const struct name *names_intern(struct names *names, struct text text);
/* Gives back the memory that finds the names so far. They stay valid, but lookups miss them. This counts as
 * adding: lookups may go on meanwhile. */
void names_drop_index(struct names *names);
void names_free(struct names *names);
