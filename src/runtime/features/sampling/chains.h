/* The index of a bounded hash table that signal handlers add to with no lock. Entries are handed out in
 * order, so that the memory in use grows with their number. Two threads may add the same key at once, which
 * does no harm: readers sum them. A link is an entry's index + 1, or 0 at the end of a chain. */
#pragma once

#include "base/bytes.h"
#include "profile/records.h"

enum { CHAIN_BITS = 16 };

struct chains {
    uint32_t limit;
    uint32_t claimed; /* may pass the limit */
    uint32_t first[1 << CHAIN_BITS];
};

static inline uint32_t *chain_for(struct chains *chains, uint64_t hash) {
    return &chains->first[hash_mix(hash) >> (64 - CHAIN_BITS)];
}

/* The index for a new entry; NONE if `room` are in use. */
static inline uint32_t chains_claim(struct chains *chains, uint32_t room) {
    const uint32_t index = LOAD(chains->claimed) < room ? SHARED_ADD(chains->claimed, 1) : NONE;
    return index < chains->limit ? index : NONE;
}

static inline uint32_t chains_count(const struct chains *chains) {
    const uint32_t claimed = LOAD(chains->claimed);
    return MIN(claimed, chains->limit);
}

/* Publishes an entry that has been filled in. `next` is its link. */
static inline void chain_prepend(uint32_t *chain, uint32_t index, uint32_t *next) {
    uint32_t first = ACQUIRE(*chain);
    do
        *next = first;
    while (!__atomic_compare_exchange_n(chain, &first, index + 1, true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
}
