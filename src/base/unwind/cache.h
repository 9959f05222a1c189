/* Remembers what was worked out for an address. All threads share it, and none ever waits for another. */
#pragma once

#include "base/bytes.h"
#include "base/unwind/rule.h"

enum step_kind {
    STEP_BY_RULE,
    STEP_OVER_SIGNAL,
    STEP_AT_START,   /* there is no caller */
    STEP_IMPOSSIBLE, /* no rule is known */
};

/* All that is known of an address. */
struct step {
    uint64_t link_address;
    uint32_t file;
    uint8_t kind; /* enum step_kind */
    bool is_permanent;
    struct rule rule;
};

enum { STEP_WORDS = sizeof(struct step) / sizeof(uint64_t), CACHE_BITS = 14 };

union step_words {
    struct step step;
    uint64_t words[STEP_WORDS];
};

/* A zeroed one is empty. A key, which is never 0, lives in either slot of one pair. */
struct step_cache {
    struct cache_slot {
        uint64_t version; /* odd while it is written */
        uint64_t key;
        uint64_t words[STEP_WORDS];
    } slots[1 << CACHE_BITS];
};

static inline struct cache_slot *cache_pair(struct step_cache *cache, uint64_t key) {
    return &cache->slots[2 * (hash_mix(key) >> (65 - CACHE_BITS))];
}

static inline bool cache_get(struct step_cache *cache, uint64_t key, union step_words *found) {
    const struct cache_slot *slot = cache_pair(cache, key);
    slot += LOAD(slot->key) != key;
    const uint64_t version = ACQUIRE(slot->version);
    if (version % 2 != 0 || ACQUIRE(slot->key) != key)
        return false;
    for (size_t i = 0; i < STEP_WORDS; i++)
        found->words[i] = ACQUIRE(slot->words[i]);
    return LOAD(slot->version) == version;
}

/* The slots of a pair are written in turns. Does nothing if another thread is writing there. */
static inline void cache_put(struct step_cache *cache, uint64_t key, const union step_words *step) {
    struct cache_slot *slot = cache_pair(cache, key);
    if (LOAD(slot[0].key) != key)
        slot += LOAD(slot[1].key) == key || LOAD(slot[1].version) < LOAD(slot[0].version);
    uint64_t version = LOAD(slot->version) & ~UINT64_C(1);
    if (!__atomic_compare_exchange_n(&slot->version, &version, version + 1, false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_RELAXED))
        return;
    PUBLISH(slot->key, key);
    for (size_t i = 0; i < STEP_WORDS; i++)
        PUBLISH(slot->words[i], step->words[i]);
    PUBLISH(slot->version, version + 2);
}
