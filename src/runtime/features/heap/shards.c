#include "runtime/features/heap/shards.h"

#include "base/clock.h"
#include "base/pages.h"

#include <errno.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FIRST_BITS = 8, SPINS = 200, YIELDS = 20, PAUSE_NS = 100000, PATIENCE_PAUSES = 30000 };

static struct shards own_shards;
struct shards *shards = &own_shards;

static THREAD_LOCAL bool holds_all;

/* The holder may have lost its processor, and to this very thread. glibc's nanosleep would let a thread be
 * cancelled inside malloc. */
static bool wait_for(struct shard *shard, uint64_t most_pauses) {
    const int saved_errno = errno;
    uint64_t tries = 0;
    for (; LOAD(shard->is_locked) || __atomic_exchange_n(&shard->is_locked, 1, __ATOMIC_ACQUIRE); tries++) {
        if (tries < SPINS)
            continue;
        if (tries < SPINS + YIELDS)
            sched_yield();
        else if (tries - SPINS - YIELDS < most_pauses)
            syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
        else
            return false;
    }
    errno = saved_errno;
    return true;
}

uint32_t shard_wait(struct shard *shard) {
    if (!holds_all)
        wait_for(shard, UINT64_MAX);
    return holds_all;
}

static size_t bytes_of(const struct shard *shard) {
    return shard->slots ? (shard->mask + 1) * sizeof *shard->slots : 0;
}

/* A table is from 3/8 to 3/4 full as it grows, so a block takes from 21 to 43 bytes. */
bool shard_grow(struct shard *shard) {
    const uint32_t shift = shard->slots ? shard->shift - 1 : 64 - FIRST_BITS;
    const size_t capacity = (size_t)1 << (64 - shift);
    struct keyed_word *slots = shards->is_closed ? NULL : pages_map(capacity * sizeof *slots);
    if (!slots)
        return false;
    const struct shard larger = {.shift = shift};
    for (size_t i = 0; shard->slots && i <= shard->mask; i++) {
        if (shard->slots[i].key == 0)
            continue;
        size_t at = shard_home(&larger, shard->slots[i].key);
        while (slots[at].key != 0)
            at = (at + 1) & (capacity - 1);
        slots[at] = shard->slots[i];
    }
    pages_unmap(shard->slots, bytes_of(shard));
    shard->slots = slots;
    shard->shift = shift;
    shard->mask = capacity - 1;
    STORE(shard->limit, capacity / 4 * 3);
    return true;
}

static void unlock_first(size_t count) {
    for (size_t i = 0; i < count; i++)
        PUBLISH(shards->all[i].is_locked, 0);
}

bool shards_lock_all(void) {
    for (size_t i = 0; i < SHARDS; i++) {
        if (!wait_for(&shards->all[i], PATIENCE_PAUSES)) {
            unlock_first(i);
            return false;
        }
    }
    holds_all = true;
    return true;
}

void shards_unlock_all(void) {
    holds_all = false;
    unlock_first(SHARDS);
}

void shards_close(void) {
    shards->is_closed = true;
    for (struct shard *shard = shards->all; shard < shards->all + SHARDS; shard++) {
        pages_unmap(shard->slots, bytes_of(shard));
        shard->slots = NULL;
        shard->count = 0;
        STORE(shard->limit, 0);
    }
}

void shards_abandon(void) {
    *shards = (struct shards){.is_closed = true};
}

uint64_t shards_bytes(void) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < SHARDS; i++)
        bytes += LOAD(shards->all[i].limit) / 3 * 4 * sizeof(struct keyed_word);
    return bytes;
}
