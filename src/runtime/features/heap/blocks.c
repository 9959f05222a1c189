#include "runtime/features/heap/blocks.h"

uint64_t blocks_retire(struct keyed_word *slot) {
    const uint64_t address = ACQUIRE(slot->key);
    if (address == 0)
        return 0;
    struct shard *shard = shard_of(address);
    const uint32_t unlocked = shard_lock(shard);
    const uint64_t displaced = LOAD(slot->key) == address ? shard_add(shard, address, slot->value) : 0;
    STORE(slot->key, 0);
    PUBLISH(shard->is_locked, unlocked);
    return displaced;
}

static uint64_t take_from_any_account(uint64_t address) {
    for (struct account *account = accounts_first(); account; account = account->next) {
        struct keyed_word *slot = recent_slot(account, address);
        if (ACQUIRE(slot->key) != address)
            continue;
        const uint64_t block = LOAD(slot->value);
        PUBLISH(slot->key, 0);
        return block;
    }
    return 0;
}

uint64_t blocks_remove_older(uint64_t address) {
    struct shard *shard = shard_of(address);
    const uint32_t unlocked = shard_lock(shard);
    uint64_t block = shard_remove(shard, address);
    if (UNLIKELY(block == 0))
        block = take_from_any_account(address);
    PUBLISH(shard->is_locked, unlocked);
    return block;
}

void blocks_retire_all(void) {
    for (struct account *account = accounts_first(); account; account = account->next) {
        for (size_t i = 0; i < COUNT_OF(account->recent_blocks); i++) {
            struct keyed_word *slot = &account->recent_blocks[i];
            uint64_t address = ACQUIRE(slot->key);
            const uint64_t block = ACQUIRE(slot->value);
            if (address != 0 && __atomic_compare_exchange_n(&slot->key, &address, 0, false, __ATOMIC_ACQ_REL,
                                                            __ATOMIC_RELAXED))
                shard_add(shard_of(address), address, block | BLOCK_MAY_FAULT);
        }
    }
}
