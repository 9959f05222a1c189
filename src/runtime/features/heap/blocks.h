/* The live blocks. A thread keeps its latest few in its account, where it adds and finds them without a lock:
 * most blocks of a hot loop are freed before they have to move on into the shards.
 *
 * Any other change to such a slot is made under the lock of the block's shard. So a thread that holds that
 * lock finds the block either in the shard or in some account. */
#pragma once

#include "runtime/features/heap/accounts.h"

ALWAYS_INLINE struct recent_block *recent_slot(struct account *account, uint64_t address) {
    return &account->recent_blocks[hash_mix(address) >> (64 - RECENT_BITS)];
}

/* The slot must be empty. */
ALWAYS_INLINE void blocks_add_recent(struct recent_block *slot, uint64_t address, uint64_t block,
                                     struct heap_source *source) {
    slot->source = source;
    STORE(slot->block, block);
    PUBLISH(slot->address, address);
}

struct retirement {
    bool was_live;      /* false if another thread has just freed it */
    uint64_t displaced; /* what shard_add gave */
};

/* Empties a slot of the calling thread's account. The block moves into the shards with that weight, which is
 * 1 or THINNED_ONE_IN, or is forgotten with a weight of 0. */
struct retirement blocks_retire(struct account *account, struct recent_block *slot, uint32_t weight);

/* Gives the block, or 0 if there is none. `account` is the calling thread's. */
uint64_t blocks_remove(struct account *account, uint64_t address);

/* About how many the shards hold. */
int64_t blocks_count(void);

/* Moves the recent blocks of all accounts into the shards, whose locks the caller holds. Their threads may
 * still free them, so they get BLOCK_MAY_FAULT. */
void blocks_retire_all(void);
