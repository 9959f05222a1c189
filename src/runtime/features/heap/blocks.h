/* The live blocks. A thread keeps its latest few in its account, where it adds and finds them without a lock:
 * most blocks of a hot loop are freed before they have to move on into the shards.
 *
 * Any other change to such a slot is made under the lock of the block's shard. So a thread that holds that
 * lock finds the block either in the shard or in some account. */
#pragma once

#include "runtime/features/heap/accounts.h"

ALWAYS_INLINE struct keyed_word *recent_slot(struct account *account, uint64_t address) {
    return &account->recent_blocks[hash_mix(address) >> (64 - RECENT_BITS)];
}

/* Empties a slot of the calling thread's. Gives what shard_add does. */
uint64_t blocks_retire(struct keyed_word *slot);

/* The slot must be empty. */
ALWAYS_INLINE void blocks_add_recent(struct keyed_word *slot, uint64_t address, uint64_t block) {
    STORE(slot->value, block);
    PUBLISH(slot->key, address);
}

uint64_t blocks_remove_older(uint64_t address);

/* Gives the block, or 0 if there is none. */
ALWAYS_INLINE uint64_t blocks_remove(struct account *account, uint64_t address) {
    struct keyed_word *slot = recent_slot(account, address);
    if (UNLIKELY(LOAD(slot->key) != address))
        return blocks_remove_older(address);
    STORE(slot->key, 0);
    return slot->value;
}

/* Moves the recent blocks of all accounts into the shards, whose locks the caller holds. Their threads may
 * still free them, so they get BLOCK_MAY_FAULT. */
void blocks_retire_all(void);
