/* Keeps the live blocks and the calling thread's figures in step, and thins the blocks out past their limit.
 */
#pragma once

#include "runtime/features/heap/accounts.h"

void booking_read_limit(void);
/* In a forked child, its parent's thinning counts too: some inherited blocks are unknown. */
bool booking_has_thinned(void);

/* Adds a block, but counts nothing. `source` is NULL for one that counts for nothing. False if an older block
 * found no room, as memory has run out. */
bool booking_enter(struct account *account, void *address, uint64_t block, struct heap_source *source);
/* For a block that has been removed, which may be 0. With `times` below zero it counts as live again. */
void booking_count_as_gone(uint64_t block, int64_t times);
/* Takes back the removal of a block. Gives what booking_enter does. */
bool booking_restore(void *address, uint64_t block);
