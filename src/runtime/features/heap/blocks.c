#include "runtime/features/heap/blocks.h"

enum { COUNTED_AT_ONCE = 256 };

static struct { _Alignas(64) int64_t count; } in_shards;

static void count_blocks(struct account *account, int64_t change) {
    if (account != &no_account) {
        account->pending_blocks += change;
        if (account->pending_blocks > -COUNTED_AT_ONCE && account->pending_blocks < COUNTED_AT_ONCE)
            return;
        change = account->pending_blocks;
        account->pending_blocks = 0;
    }
    SHARED_ADD(in_shards.count, change);
}

int64_t blocks_count(void) {
    return LOAD(in_shards.count);
}

struct retirement blocks_retire(struct account *account, struct recent_block *slot, uint32_t weight) {
    const uint64_t address = ACQUIRE(slot->address);
    if (address == 0)
        return (struct retirement){false};
    struct shard *shard = shard_of(address);
    const uint32_t unlocked = shard_lock(shard);
    struct retirement done = {LOAD(slot->address) == address};
    if (done.was_live && weight > 0) {
        done.displaced = shard_add(shard, address, slot->block | (weight > 1 ? BLOCK_STANDS_FOR_MANY : 0));
        count_blocks(account, done.displaced == 0);
    }
    STORE(slot->address, 0);
    PUBLISH(shard->is_locked, unlocked);
    return done;
}

static uint64_t take_recent(struct account *account, uint64_t address) {
    struct recent_block *slot = recent_slot(account, address);
    if (ACQUIRE(slot->address) != address)
        return 0;
    const uint64_t block = LOAD(slot->block);
    PUBLISH(slot->address, 0);
    return block;
}

uint64_t blocks_remove(struct account *account, uint64_t address) {
    uint64_t block = take_recent(account, address);
    if (block != 0)
        return block;
    struct shard *shard = shard_of(address);
    const uint32_t unlocked = shard_lock(shard);
    block = shard_remove(shard, address);
    if (block != 0)
        count_blocks(account, -1);
    for (struct account *other = accounts_first(); block == 0 && other; other = other->next)
        block = take_recent(other, address);
    PUBLISH(shard->is_locked, unlocked);
    return block;
}

void blocks_retire_all(void) {
    for (struct account *account = accounts_first(); account; account = account->next) {
        for (size_t i = 0; i < COUNT_OF(account->recent_blocks); i++) {
            struct recent_block *slot = &account->recent_blocks[i];
            uint64_t address = ACQUIRE(slot->address);
            const uint64_t block = ACQUIRE(slot->block);
            if (address != 0 && __atomic_compare_exchange_n(&slot->address, &address, 0, false,
                                                            __ATOMIC_ACQ_REL, __ATOMIC_RELAXED))
                shard_add(shard_of(address), address, block | BLOCK_MAY_FAULT);
        }
    }
}
