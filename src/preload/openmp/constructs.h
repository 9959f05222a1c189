/* The constructs of the program, each known by its kind and a key: an address in its code, or the
 * compiler's description of it. */
#pragma once

#include "base/bytes.h"
#include "preload/preload.h"

enum { CACHE_LINE = 64, CONSTRUCT_SLOT_BITS = 15 };

/* What the compiler has made of a construct's statements. */
typedef void (*outlined_function)(void *data);

/* One run of a parallel region. Workers read the first part, which is seldom written, so that it stays in
 * their caches. */
struct running_team {
    void *reductions; /* libgomp looks for these in the first word of a region's data */
    outlined_function body;
    void *data;
    struct construct *construct;
    char rest_of_line[CACHE_LINE - 4 * sizeof(void *)];
    int64_t most_work; /* of the workers that have told theirs */
    bool is_taken;
};

struct construct {
    _Alignas(CACHE_LINE) const void *key; /* NULL once its file has been unloaded */
    struct probe probe;
    bool is_in_runtime;                            /* so it has no line of the program's */
    outlined_function thunk;                       /* of a task: see gomp_tasks.c */
    _Alignas(CACHE_LINE) struct running_team team; /* of a parallel region, for one leader at a time */
};

extern INTERNAL struct construct *construct_slots[1 << CONSTRUCT_SLOT_BITS];

/* Fills in the probe's code and line for a new construct. */
typedef void describer(const void *key, struct probe *probe);
struct construct *find_construct(const void *key, uint32_t kind, describer *describe);

ALWAYS_INLINE size_t first_construct_slot(const void *key, uint32_t kind) {
    return (size_t)(hash_mix((uintptr_t)key + kind) >> (64 - CONSTRUCT_SLOT_BITS));
}

ALWAYS_INLINE bool construct_is(const struct construct *construct, const void *key, uint32_t kind) {
    return LOAD(construct->key) == key && construct->probe.kind == kind;
}

/* `key` is not NULL. When there is no room for another, this gives one with no code that all further ones
 * of that kind share. Takes no lock for one that it has seen. */
ALWAYS_INLINE struct construct *construct_with(const void *key, uint32_t kind, describer *describe) {
    struct construct *construct = ACQUIRE(construct_slots[first_construct_slot(key, kind)]);
    return LIKELY(construct && construct_is(construct, key, kind)) ? construct
                                                                   : find_construct(key, kind, describe);
}

ALWAYS_INLINE struct construct *construct_at(const void *code, uint32_t kind) {
    return construct_with(code, kind, NULL);
}
