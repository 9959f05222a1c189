#include "runtime/features/heap/level.h"

#include "runtime/core/steady.h"
#include "runtime/features/heap/history.h"

enum {
    PUBLICATIONS_PER_DOUBLING = 4096,
    FIRST_BATCH = 4 * KIB,
    LARGEST_BATCH = 256 * KIB,
    DATED_PART = 1024,
    LEAST_RISE_PART = 100,
};

struct level level;

static int64_t started_at;
static bool is_dating;
static int64_t undated_up_to;
static STEADY(struct peak_date) date;

void level_start(void) {
    STORE(started_at, clock_ticks());
}

int64_t level_started_at(void) {
    return LOAD(started_at);
}

int64_t level_time(void) {
    const int64_t start = LOAD(started_at), time = start != 0 ? clock_ticks() - start : 0;
    return MAX(time, 0);
}

/* A few bytes more, as for the last WRITE, do not move the peak to that phase. */
static void raise_peak(int64_t bytes, const struct heap_source *source) {
    int64_t peak = LOAD(level.peak);
    while (bytes > peak &&
           !__atomic_compare_exchange_n(&level.peak, &peak, bytes, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
    if (bytes <= LOAD(undated_up_to) || !source || __atomic_exchange_n(&is_dating, true, __ATOMIC_ACQUIRE))
        return;
    const struct peak_date later = {bytes, level_time(), source};
    STEADY_WRITE(date, later);
    STORE(undated_up_to, bytes + bytes / DATED_PART);
    PUBLISH(is_dating, false);
}

void level_publish(struct account *account, const struct heap_source *source, int64_t bytes) {
    const int64_t total = SHARED_ADD(level.bytes, account->pending_bytes) + account->pending_bytes;
    STORE(account->pending_bytes, 0);
    if (++account->publications % PUBLICATIONS_PER_DOUBLING == 0)
        account->batch_bytes = MIN(MAX(2 * account->batch_bytes, FIRST_BATCH), LARGEST_BATCH);
    if (total > LOAD(level.peak))
        raise_peak(total, account->latest);
    history_note_change(level_time(), total, source->sum, bytes);
}

/* Each pair of bits becomes one. */
static uint64_t halve_parts(uint64_t parts) {
    uint64_t halved = 0;
    for (; parts != 0; parts &= parts - 1)
        halved |= UINT64_C(1) << __builtin_ctzll(parts) / 2;
    return halved;
}

/* Sizes that waver from step to step, as those of particles do, set a record now and then without growing. */
static void note_record(struct site_sum *sum) {
    STORE(sum->most_bytes, sum->live_bytes);
    if (sum->live_bytes - sum->risen_to < sum->risen_to / LEAST_RISE_PART)
        return;
    sum->risen_to = sum->live_bytes;
    const int64_t now = level_time();
    while (now >> sum->part_bits >= 64) {
        STORE(sum->rising_parts, halve_parts(sum->rising_parts));
        ADD(sum->part_bits, 1);
    }
    STORE(sum->rising_parts, sum->rising_parts | UINT64_C(1) << (now >> sum->part_bits));
    if (sum->rises == 0)
        STORE(sum->first_rise, now);
    STORE(sum->last_rise, now);
    ADD(sum->rises, 1);
}

void level_review_gain(struct account *account, struct heap_source *source, int64_t bytes) {
    if (level_seen_by(account) > source->highest)
        STORE(source->highest, level_seen_by(account));
    if (source->sum->live_bytes > source->sum->most_bytes)
        note_record(source->sum);
    if (account->pending_bytes > account->batch_bytes || source->all.blocks % PUBLISHED_ONE_IN == 0)
        level_publish(account, source, bytes);
}

static void catch_up_with_peak(struct heap_source *source) {
    const int64_t peak = LOAD(level.peak);
    if (source->peak_seen == peak)
        return;
    STORE(source->at_peak.blocks, source->all.blocks - source->gone.blocks);
    STORE(source->at_peak.bytes, source->all.bytes - source->gone.bytes);
    PUBLISH(source->peak_seen, peak);
}

void level_gain(struct account *account, struct heap_source *source, uint64_t size) {
    catch_up_with_peak(source);
    level_gain_quickly(account, source, size);
}

void level_lose(struct account *account, struct heap_source *source, int64_t blocks, int64_t bytes) {
    if (level_seen_by(account) > LOAD(level.peak))
        raise_peak(level_seen_by(account), account->latest);
    catch_up_with_peak(source);
    level_lose_quickly(account, source, blocks, bytes);
    if (bytes < 0)
        level_review_gain(account, source, -bytes);
}

int64_t level_in_all(void) {
    int64_t bytes = LOAD(level.bytes);
    for (const struct account *account = accounts_first(); account; account = account->next)
        bytes += LOAD(account->pending_bytes);
    return bytes;
}

struct peak_date level_peak_date(void) {
    raise_peak(level_in_all(), this_account->latest);
    struct peak_date latest;
    STEADY_READ(date, latest);
    return latest;
}

void level_forget(void) {
    level = (struct level){0};
    started_at = undated_up_to = 0;
    is_dating = false;
    STEADY_CLEAR(date);
}
