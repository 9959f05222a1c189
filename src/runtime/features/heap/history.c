#include "runtime/features/heap/history.h"

enum {
    STRETCHES = 64,
    MAX_SHARES = 12,
    NOTICEABLE_PART = 100, /* of the highest so far, by which a moment must top another to replace it */
    FREE_NS = 2000000,     /* taking moments may cost this much, and a part of the run's time */
    AFFORDABLE_PART = 200,
};

struct share {
    const struct heap_site *site;
    int64_t bytes;
};

struct moment {
    bool is_taken;
    int64_t time;
    int64_t bytes;
    struct share shares[MAX_SHARES]; /* the largest first; the rest has no site */
};

/* Where sites are summed over the accounts. A zeroed one is ready. */
struct scratch {
    struct map index;
    VEC(struct share) shares;
};

static struct history {
    bool is_busy;
    uint32_t length_bits; /* of a stretch */
    int64_t latest_change;
    int64_t stretch_end;
    int64_t worth_taking; /* a higher moment than this is */
    int64_t highest;
    int64_t spent;
    struct scratch scratch;
    struct stretch {
        struct moment highest, last;
    } stretches[STRETCHES];
} history;

static void add_share(struct scratch *scratch, const struct heap_site *site, int64_t bytes) {
    const uint32_t index = map_number(&scratch->index, heap_site_hash(*site), scratch->shares.count);
    if (index == scratch->shares.count)
        VEC_PUSH(scratch->shares, {site});
    if (index < scratch->shares.count)
        scratch->shares.items[index].bytes += bytes;
}

static void keep_if_large(struct moment *moment, struct share share) {
    size_t at = MAX_SHARES;
    for (; at > 0 && share.bytes > moment->shares[at - 1].bytes; at--)
        if (at < MAX_SHARES)
            moment->shares[at] = moment->shares[at - 1];
    if (at < MAX_SHARES)
        moment->shares[at] = share;
}

/* As it was before `undone`, which may have no site. */
static struct moment take_moment(struct scratch *scratch, int64_t time, struct share undone) {
    for (const struct account *account = accounts_first(); account; account = account->next) {
        for (uint32_t i = 0, count = shelf_count(&account->sums); i < count; i++) {
            const struct site_sum *sum = shelf_at(&account->sums, i, sizeof *sum);
            const int64_t bytes =
                LOAD(sum->live_bytes) - (undone.site && undone.site == &sum->site ? undone.bytes : 0);
            if (bytes != 0)
                add_share(scratch, &sum->site, bytes);
        }
    }
    struct moment moment = {true, time};
    for (size_t i = 0; i < scratch->shares.count; i++) {
        moment.bytes += MAX(scratch->shares.items[i].bytes, 0);
        keep_if_large(&moment, scratch->shares.items[i]);
        scratch->shares.items[i].bytes = 0;
    }
    return moment;
}

static void double_stretches(void) {
    for (size_t i = 0; i < STRETCHES / 2; i++) {
        const struct stretch *first = &history.stretches[2 * i], *second = first + 1;
        history.stretches[i] =
            (struct stretch){second->highest.bytes > first->highest.bytes ? second->highest : first->highest,
                             second->last.is_taken ? second->last : first->last};
    }
    memset(history.stretches + STRETCHES / 2, 0, sizeof history.stretches / 2);
    history.length_bits++;
}

static struct stretch *stretch_at(int64_t time) {
    while (time >> history.length_bits >= STRETCHES)
        double_stretches();
    return &history.stretches[time >> history.length_bits];
}

static bool can_afford(int64_t time) {
    return history.spent <= time / AFFORDABLE_PART + clock_from_ns(clock_rate_so_far(), FREE_NS);
}

static void begin_stretch(int64_t time, struct share change) {
    const int64_t before = LOAD(history.latest_change);
    if (history.stretch_end > 0 && can_afford(time))
        stretch_at(before)->last = take_moment(&history.scratch, before, change);
    STORE(history.worth_taking, stretch_at(time)->highest.bytes);
    STORE(history.stretch_end, ((time >> history.length_bits) + 1) << history.length_bits);
}

/* A heap that has just doubled is worth a moment at any cost, as that cannot happen often. */
static void review(int64_t time, int64_t total, struct share change) {
    const int64_t began = clock_ticks();
    if (time >= history.stretch_end)
        begin_stretch(time, change);
    if (total > history.worth_taking && (total / 2 > history.highest || can_afford(time))) {
        stretch_at(time)->highest = take_moment(&history.scratch, time, (struct share){0});
        history.highest = MAX(history.highest, total);
    }
    if (total > history.worth_taking)
        STORE(history.worth_taking, total + history.highest / NOTICEABLE_PART);
    history.spent += clock_ticks() - began;
}

void history_note_change(int64_t time, int64_t total, const struct site_sum *sum, int64_t bytes) {
    const bool is_due = time >= LOAD(history.stretch_end) || total > LOAD(history.worth_taking);
    if (time > 0 && is_due && !__atomic_exchange_n(&history.is_busy, true, __ATOMIC_ACQUIRE)) {
        review(time, total, (struct share){&sum->site, bytes});
        PUBLISH(history.is_busy, false);
    }
    STORE(history.latest_change, time);
}

static bool add_moment(struct snapshot *snapshot, int64_t started_at, const struct moment *moment) {
    struct heap_records *heap = &snapshot->profile->heap;
    const struct heap_moment record = {snapshot_time_ns(snapshot, started_at + moment->time),
                                       (uint64_t)moment->bytes};
    const struct heap_moment *before = heap->moments.count > 0 ? &VEC_LAST(heap->moments) : NULL;
    if (!moment->is_taken || (before && (record.time_ns < before->time_ns || record.bytes == before->bytes)))
        return true;
    bool fits = true;
    for (const struct share *share = moment->shares;
         fits && share < moment->shares + MAX_SHARES && share->site; share++)
        fits = VEC_PUSH(heap->shares, {(uint32_t)heap->moments.count, *share->site, (uint64_t)share->bytes});
    return fits && VEC_PUSH(heap->moments, record);
}

/* A signal handler cannot wait for the thread that it has interrupted, so it may read a moment half changed.
 */
bool history_add_to(struct snapshot *snapshot, int64_t started_at) {
    const bool was_busy = __atomic_exchange_n(&history.is_busy, true, __ATOMIC_ACQUIRE);
    bool fits = true;
    for (size_t i = 0; fits && i < STRETCHES; i++) {
        const struct stretch stretch = history.stretches[i];
        fits = add_moment(snapshot, started_at, &stretch.highest) &&
               add_moment(snapshot, started_at, &stretch.last);
    }
    struct scratch scratch = {0};
    const struct moment now = take_moment(&scratch, LOAD(history.latest_change), (struct share){0});
    map_free(&scratch.index);
    VEC_FREE(scratch.shares);
    if (!was_busy)
        PUBLISH(history.is_busy, false);
    return fits && add_moment(snapshot, started_at, &now);
}

void history_forget(void) {
    history = (struct history){0};
}
