#include "runtime/features/heap/booking.h"

#include "runtime/core/settings.h"
#include "runtime/features/heap/blocks.h"
#include "runtime/features/heap/level.h"

enum { USUAL_MAX_BLOCKS = 50000000, NEVER_THINNED_FROM = 64 * KIB };

static int64_t max_blocks = USUAL_MAX_BLOCKS;
static bool has_thinned;

void booking_read_limit(void) {
    STORE(max_blocks, (int64_t)setting_number("PHASE_MAX_HEAP_BLOCKS", USUAL_MAX_BLOCKS, 1, INT64_MAX));
}

bool booking_has_thinned(void) {
    return LOAD(has_thinned);
}

/* The calling thread's source for the same site and node. NULL when memory has run out. */
static NEVER_INLINE struct heap_source *own_twin_of(const struct heap_source *source) {
    struct account *account = this_account != &no_account ? this_account : account_open();
    if (!account)
        return NULL;
    struct source_guess *guess = account_guess(account, (uintptr_t)source, NULL);
    if (guess->key != (uintptr_t)source || !guess->source)
        *guess = (struct source_guess){(uintptr_t)source, NULL,
                                       account_source(account, source->sum->site, source->place)};
    return guess->source;
}

/* NULL for a block that counts for nothing. */
static struct heap_source *own_source_of(uint64_t block) {
    struct heap_source *source = source_numbered(block_source(block));
    return !source || source->account == this_account ? source : own_twin_of(source);
}

void booking_count_as_gone(uint64_t block, int64_t times) {
    struct heap_source *source = own_source_of(block);
    if (source)
        level_lose(source->account, source, times, times * (int64_t)block_size(block));
}

/* The choice is random, since a program's sites often take turns. */
static bool draws_one_in_many(struct account *account) {
    account->random = hash_mix(account->random) + 1;
    return (account->random >> 40) % THINNED_ONE_IN == 0;
}

/* Empties a slot; false when memory has run out. Past the limit on blocks, a small one is dropped or comes to
 * stand for many. */
static bool retire(struct account *account, struct recent_block *slot) {
    const bool is_thinned =
        slot->source && block_size(slot->block) < NEVER_THINNED_FROM && blocks_count() >= LOAD(max_blocks);
    const uint32_t weight = !is_thinned ? 1 : draws_one_in_many(account) ? THINNED_ONE_IN : 0;
    const struct retirement done = blocks_retire(account, slot, weight);
    if (done.was_live && is_thinned) {
        if (!LOAD(has_thinned))
            STORE(has_thinned, true);
        ADD(account->untracked_blocks, weight == 0);
        booking_count_as_gone(slot->block, 1 - (int64_t)weight);
    }
    if (done.displaced == NO_ROOM_FOR_BLOCK)
        return false;
    booking_count_as_gone(done.displaced, (int64_t)block_weight(done.displaced));
    return true;
}

bool booking_enter(struct account *account, void *address, uint64_t block, struct heap_source *source) {
    struct recent_block *slot = recent_slot(account, (uintptr_t)address);
    const bool had_room = ACQUIRE(slot->address) == 0 || retire(account, slot);
    blocks_add_recent(slot, (uintptr_t)address, block, source);
    return had_room;
}

bool booking_restore(void *address, uint64_t block) {
    struct heap_source *source = own_source_of(block);
    if (block == 0 || this_account == &no_account)
        return true;
    booking_count_as_gone(block, -1);
    return booking_enter(this_account, address, block & ~BLOCK_STANDS_FOR_MANY, source);
}
