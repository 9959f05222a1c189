/* The size of the process's heap, and its peak.
 *
 * A thread sees the published size and its own pending changes. At first it publishes every change, so the
 * peak is exact. The more often it does, the larger a batch it may keep back, and then threads that allocate
 * in a tight loop share no cache line that anybody writes. The others miss at most that batch. A rise that
 * was not published is noticed at the next free, before it is undone. */
#pragma once

#include "runtime/features/heap/accounts.h"

extern INTERNAL struct level {
    _Alignas(64) int64_t bytes;
    int64_t peak;
} level;

/* Ticks since level_start; 0 before. */
int64_t level_time(void);
void level_start(void);
int64_t level_started_at(void);

ALWAYS_INLINE int64_t level_seen_by(const struct account *account) {
    return LOAD(level.bytes) + account->pending_bytes;
}

/* In all of these, `source` is of the calling thread's account. */

/* Counts an allocation. */
void level_gain(struct account *account, struct heap_source *source, uint64_t size);
/* Counts blocks as gone; or with figures below zero, as live again. */
void level_lose(struct account *account, struct heap_source *source, int64_t blocks, int64_t bytes);

/* What follows is the usual way through those two, for code that makes no call but the last. */

enum { PUBLISHED_ONE_IN = 4096 };

void level_review_gain(struct account *account, struct heap_source *source, int64_t bytes);
void level_publish(struct account *account, const struct heap_source *source, int64_t bytes);

ALWAYS_INLINE bool level_can_gain_quickly(const struct heap_source *source) {
    return source->peak_seen == LOAD(level.peak);
}

ALWAYS_INLINE void level_gain_quickly(struct account *account, struct heap_source *source, uint64_t size) {
    struct site_sum *sum = source->sum;
    const uint64_t count = source->all.blocks + 1;
    const int64_t live = sum->live_bytes + (int64_t)size, pending = account->pending_bytes + (int64_t)size;
    STORE(source->all.blocks, count);
    QUICK_ADD(source->all.bytes, size);
    STORE(sum->live_bytes, live);
    STORE(account->pending_bytes, pending);
    account->latest = source;
    if (UNLIKELY(live > sum->most_bytes || pending > account->batch_bytes ||
                 LOAD(level.bytes) + pending > source->highest || count % PUBLISHED_ONE_IN == 0))
        level_review_gain(account, source, (int64_t)size);
}

ALWAYS_INLINE bool level_can_lose_quickly(const struct account *account, const struct heap_source *source) {
    const int64_t peak = LOAD(level.peak);
    return LIKELY(source->peak_seen == peak) && LIKELY(level_seen_by(account) <= peak);
}

ALWAYS_INLINE void level_lose_quickly(struct account *account, struct heap_source *source, int64_t blocks,
                                      int64_t bytes) {
    const int64_t pending = account->pending_bytes - bytes;
    QUICK_ADD(source->gone.blocks, (uint64_t)blocks);
    QUICK_ADD(source->gone.bytes, (uint64_t)bytes);
    QUICK_SUBTRACT(source->sum->live_bytes, bytes);
    STORE(account->pending_bytes, pending);
    if (UNLIKELY(pending + account->batch_bytes < 0))
        level_publish(account, source, -bytes);
}

/* With what all threads keep back. */
int64_t level_in_all(void);

struct peak_date {
    int64_t bytes; /* within a thousandth of the peak */
    int64_t time;
    const struct heap_source *source; /* NULL if nothing was allocated */
};

/* Counts what all threads keep back towards the peak first. */
struct peak_date level_peak_date(void);

void level_forget(void);
