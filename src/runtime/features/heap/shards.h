/* The live blocks by address. Each region of the address space belongs to one of many shards, which are hash
 * tables with a lock each. So threads that use different arenas hardly ever meet. */
#pragma once

#include "base/bytes.h"
#include "base/sort.h"

enum { REGION_BITS = 20, SHARD_BITS = 10, SHARDS = 1 << SHARD_BITS };

/* A slot's key is the address of a block, or 0. Its value, which is never 0, is the block's size, these flags
 * and the number of its source. */
enum { BLOCK_SIZE_BITS = 40, BLOCK_SOURCE_SHIFT = 43, SOURCE_NUMBERS = 1 << (64 - BLOCK_SOURCE_SHIFT) };
#define LARGEST_BLOCK ((UINT64_C(1) << BLOCK_SIZE_BITS) - 1)
#define BLOCK_STANDS_FOR_MANY (UINT64_C(1) << BLOCK_SIZE_BITS)
#define BLOCK_IS_REACHED (BLOCK_STANDS_FOR_MANY << 1) /* these two are for the scan */
#define BLOCK_MAY_FAULT (BLOCK_STANDS_FOR_MANY << 2)

ALWAYS_INLINE uint64_t block_size(uint64_t block) {
    return block & LARGEST_BLOCK;
}

ALWAYS_INLINE uint32_t block_source(uint64_t block) {
    return (uint32_t)(block >> BLOCK_SOURCE_SHIFT);
}

/* Past the limit on blocks, one small block in so many is tracked, and stands for the others. */
enum { THINNED_ONE_IN = 64 };

ALWAYS_INLINE uint64_t block_weight(uint64_t block) {
    return UNLIKELY(block & BLOCK_STANDS_FOR_MANY) ? THINNED_ONE_IN : 1;
}

struct shard {
    _Alignas(64) uint32_t is_locked;
    uint32_t shift; /* 64 less the bits of an index */
    struct keyed_word *slots;
    size_t mask;
    size_t count;
    size_t limit; /* on `count`; 0 without slots */
};

struct shards {
    struct shard all[SHARDS];
    bool is_closed; /* no block is added or found any more */
};

/* Never NULL. A program's own copy of the runtime takes over those of libphase.so. */
extern INTERNAL struct shards *shards;

ALWAYS_INLINE struct shard *shard_of(uint64_t address) {
    return &shards->all[hash_mix(address >> REGION_BITS) >> (64 - SHARD_BITS)];
}

ALWAYS_INLINE size_t shard_home(const struct shard *shard, uint64_t address) {
    return (size_t)(hash_mix(address >> 3) >> shard->shift);
}

/* Gives what to store in `is_locked` afterwards. */
uint32_t shard_wait(struct shard *shard);

ALWAYS_INLINE uint32_t shard_lock(struct shard *shard) {
    return UNLIKELY(__atomic_exchange_n(&shard->is_locked, 1, __ATOMIC_ACQUIRE)) ? shard_wait(shard) : 0;
}

/* False if memory has run out, or the shards are closed. */
bool shard_grow(struct shard *shard);

#define NO_ROOM_FOR_BLOCK UINT64_MAX

/* Hold the lock for this and for shard_remove. Gives 0; or the block that was there, since its free was not
 * seen; or NO_ROOM_FOR_BLOCK. */
ALWAYS_INLINE uint64_t shard_add(struct shard *shard, uint64_t address, uint64_t block) {
    if (UNLIKELY(shard->count >= shard->limit) && !shard_grow(shard))
        return NO_ROOM_FOR_BLOCK;
    size_t at = shard_home(shard, address);
    while (shard->slots[at].key != 0 && shard->slots[at].key != address)
        at = (at + 1) & shard->mask;
    const uint64_t before = shard->slots[at].value;
    shard->slots[at] = (struct keyed_word){address, block};
    shard->count += before == 0;
    return before;
}

/* Later blocks move up into the gap, so that no search passes over an empty slot. */
ALWAYS_INLINE void shard_vacate(struct shard *shard, size_t gap) {
    struct keyed_word *slots = shard->slots;
    const size_t mask = shard->mask;
    for (size_t at = (gap + 1) & mask; UNLIKELY(slots[at].key != 0); at = (at + 1) & mask) {
        if (((at - shard_home(shard, slots[at].key)) & mask) < ((at - gap) & mask))
            continue;
        slots[gap] = slots[at];
        gap = at;
    }
    slots[gap] = (struct keyed_word){0};
    shard->count--;
}

/* Gives the block, or 0 if there is none. */
ALWAYS_INLINE uint64_t shard_remove(struct shard *shard, uint64_t address) {
    if (UNLIKELY(!shard->slots))
        return 0;
    size_t at = shard_home(shard, address);
    while (shard->slots[at].key != address && shard->slots[at].key != 0)
        at = (at + 1) & shard->mask;
    const uint64_t block = shard->slots[at].value;
    if (LIKELY(block))
        shard_vacate(shard, at);
    return block;
}

/* Other threads then wait when they need a shard, and this one's calls go through. False,
 * with none locked, if one stayed locked for seconds: a signal handler has interrupted its holder. */
bool shards_lock_all(void);
void shards_unlock_all(void);
/* Frees the tables, for good. Hold all locks. */
void shards_close(void);
/* Forgets all blocks and locks, in the child of a fork that could not take those. */
void shards_abandon(void);
uint64_t shards_bytes(void);
