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
    int64_t blocks;
    int64_t peak;
} level;

/* Ticks since level_start; 0 before. */
int64_t level_time(void);
void level_start(void);
int64_t level_started_at(void);

ALWAYS_INLINE int64_t level_seen_by(const struct account *account) {
    return LOAD(level.bytes) + account->pending_bytes;
}

void level_note_peak(const struct account *account);
/* After `sum` has changed by `bytes`. */
void level_publish(struct account *account, const struct site_sum *sum, int64_t bytes);
void level_note_rise(struct site_sum *sum);

ALWAYS_INLINE void level_change(struct account *account, struct heap_source *source, int64_t blocks,
                                int64_t bytes) {
    const int64_t peak = LOAD(level.peak);
    if (UNLIKELY(source->peak_seen != peak)) {
        STORE(source->at_peak.blocks, source->live.blocks);
        STORE(source->at_peak.bytes, source->live.bytes);
        PUBLISH(source->peak_seen, peak);
    }
    QUICK_ADD(source->live.blocks, (uint64_t)blocks);
    QUICK_ADD(source->live.bytes, (uint64_t)bytes);
    QUICK_ADD(source->sum->live_bytes, bytes);
    account->pending_blocks += blocks;
    QUICK_ADD(account->pending_bytes, bytes);
}

/* For both, `source` is of the calling thread's account. */
ALWAYS_INLINE void level_gain(struct account *account, struct heap_source *source, uint64_t block) {
    const int64_t blocks = (int64_t)block_weight(block), bytes = blocks * (int64_t)block_size(block);
    enum { PUBLISHED_ONE_IN = 4096 };
    level_change(account, source, blocks, bytes);
    account->latest = source;
    if (UNLIKELY(level_seen_by(account) > source->highest))
        STORE(source->highest, level_seen_by(account));
    if (UNLIKELY(source->sum->live_bytes > source->sum->most_bytes))
        level_note_rise(source->sum);
    if (UNLIKELY(account->pending_bytes > account->batch_bytes || source->all.blocks % PUBLISHED_ONE_IN == 0))
        level_publish(account, source->sum, bytes);
}

ALWAYS_INLINE void level_lose(struct account *account, struct heap_source *source, uint64_t block) {
    const int64_t blocks = (int64_t)block_weight(block), bytes = blocks * (int64_t)block_size(block);
    if (UNLIKELY(level_seen_by(account) > LOAD(level.peak)))
        level_note_peak(account);
    level_change(account, source, -blocks, -bytes);
    if (UNLIKELY(account->pending_bytes < -account->batch_bytes))
        level_publish(account, source->sum, -bytes);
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
