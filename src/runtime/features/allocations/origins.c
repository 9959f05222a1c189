#include "runtime/features/allocations/origins.h"

#include "runtime/core/ledger.h"
#include "runtime/core/settings.h"
#include "runtime/core/stack.h"
#include "runtime/features/allocations/table.h"

enum { MAX_ORIGINS = 2000000, ROOM_AT_ROOTS = 100000, GUESS_BITS = 7 };

/* What a call found last time. A right guess saves hashing the site and two lookups. One that was made
 * before a fork is never right, since the child has new nodes. */
struct guess {
    const struct node *node;
    uint64_t kind_and_line;
    const struct name *spelling;
    struct origin *origin;
};

struct peak {
    uint64_t number; /* rises with each new peak */
    uint64_t bytes;
    int64_t ticks;
    const struct thread *thread;
    const struct node *node;
};

/* A purge forgets the events. Blocks that are live stay so. */
static void purge_origin(void *record) {
    struct origin *origin = record;
    STEADY_CLEAR(origin->sizes);
}

static struct ledger ledger = {sizeof(struct origin), MAX_ORIGINS + ROOM_AT_ROOTS, purge_origin};
REGISTER(ledger, ledger);
static THREAD_LOCAL struct guess *guesses;
static bool writes_leak_events;
static uint32_t generation;
static uint64_t live_bytes;
static STEADY(struct peak) peak;
static struct loss pathless_calls = {
    "allocations and frees recorded without their call path, for want of room"};

static NEVER_INLINE struct origin *find_slowly(struct thread *thread, enum block_event kind,
                                               const struct allocation_call *call, size_t slot) {
    /* For a CHARACTER array, TAU_ALLOC gets the array's length as the site's. So stop at a NUL. */
    const struct name *spelling =
        catalog_intern((struct text){call->site.start, strnlen(call->site.start, call->site.length)});
    const uint32_t line = (uint32_t)call->line;
    const struct node *node = stack_top(thread);
    const uint64_t line_key = hash_pair(map_key(spelling->id, line), kind);
    if (LOAD(ledger.count) >= MAX_ORIGINS && !ledger_find(&ledger, thread, line_key + node->index)) {
        node = thread->root;
        SHARED_ADD(pathless_calls.count, 1);
    }
    struct origin *origin =
        ledger_record(&ledger, thread, line_key + node->index,
                      &(struct origin){node, thread, spelling->id, line, kind, generation});
    if (!guesses)
        guesses = thread_block(thread, &ledger, sizeof *guesses << GUESS_BITS);
    if (guesses && origin)
        guesses[slot] = (struct guess){node, map_key(kind, line), spelling, origin};
    return origin;
}

struct origin *origin_find(struct thread *thread, enum block_event kind, const struct allocation_call *call) {
    const struct node *node = stack_top(thread);
    const uint64_t kind_and_line = map_key(kind, (uint32_t)call->line);
    const size_t slot =
        hash_mix((uintptr_t)call->caller + (uintptr_t)node + kind_and_line) >> (64 - GUESS_BITS);
    if (LIKELY(guesses && guesses[slot].node == node && guesses[slot].kind_and_line == kind_and_line &&
               name_is(guesses[slot].spelling, call->site.start, call->site.length)))
        return guesses[slot].origin;
    return find_slowly(thread, kind, call, slot);
}

/* The amounts wrap around to subtract. */
ALWAYS_INLINE void change(struct origin *origin, uint64_t blocks, uint64_t bytes) {
    const uint64_t latest_peak = STEADY_VALUE(peak).number;
    if (origin->peak_number != latest_peak) {
        STORE(origin->at_peak.blocks, origin->live.blocks);
        STORE(origin->at_peak.bytes, origin->live.bytes);
        PUBLISH(origin->peak_number, latest_peak);
    }
    PUBLISH(origin->live.blocks, origin->live.blocks + blocks);
    PUBLISH(origin->live.bytes, origin->live.bytes + bytes);
    live_bytes += bytes;
}

void origin_gain(struct origin *origin, uint64_t bytes) {
    if (UNLIKELY(origin->generation != generation))
        return;
    change(origin, 1, bytes);
    if (live_bytes > STEADY_VALUE(peak).bytes) {
        const struct peak higher = {STEADY_VALUE(peak).number + 1, live_bytes, clock_ticks(), origin->thread,
                                    origin->node};
        STEADY_WRITE(peak, higher);
    }
}

void origin_lose(struct origin *origin, uint64_t bytes) {
    if (origin->generation == generation)
        change(origin, UINT64_MAX, -bytes);
}

static struct allocation record_of(const struct origin *origin, uint32_t node, uint64_t latest_peak) {
    struct allocation record = {node, origin->site, origin->line,
                                .live = {ACQUIRE(origin->live.blocks), ACQUIRE(origin->live.bytes)}};
    record.at_peak = ACQUIRE(origin->peak_number) < latest_peak
                         ? record.live
                         : (struct block_total){LOAD(origin->at_peak.blocks), LOAD(origin->at_peak.bytes)};
    return record;
}

struct leak {
    uint32_t record; /* in the profile's allocations */
    struct sizes sizes;
};

/* What a snapshot needs while it turns origins and live blocks into records and events. */
struct listing {
    struct tau_events events;
    VEC(struct leak) leaks;
    struct map leak_of_origin;
};

static bool add_origin(struct listing *listing, const struct origin *origin,
                       const struct allocation *record) {
    struct memory_records *memory = &listing->events.profile->memory;
    struct sizes sizes;
    STEADY_READ(origin->sizes, sizes);
    if (!tau_add_block_event(&listing->events, origin->kind, record, sizes_statistics(&sizes, 1)))
        return false;
    if (origin->kind != BLOCK_ALLOCATED)
        return true;
    if (!VEC_PUSH(memory->allocations, *record))
        return false;
    VEC_LAST(memory->allocations).all = (struct block_total){sizes.count, (uint64_t)sizes.sum};
    return record->live.blocks == 0 ||
           (VEC_PUSH(listing->leaks, {(uint32_t)memory->allocations.count - 1}) &&
            map_put(&listing->leak_of_origin, (uintptr_t)origin, listing->leaks.count));
}

static void add_to_leak(const struct origin *origin, uint64_t bytes, void *context) {
    struct listing *listing = context;
    const uint64_t number = map_get(&listing->leak_of_origin, (uintptr_t)origin);
    if (number == 0)
        return;
    struct leak *leak = &listing->leaks.items[number - 1];
    leak->sizes = sizes_with(&leak->sizes, bytes);
}

static bool add_leak_events(struct listing *listing) {
    blocks_each_live(add_to_leak, listing);
    for (size_t i = 0; i < listing->leaks.count; i++) {
        const struct leak *leak = &listing->leaks.items[i];
        const struct allocation *origin = &listing->events.profile->memory.allocations.items[leak->record];
        if (!tau_add_block_event(&listing->events, BLOCK_LEAKED, origin, sizes_statistics(&leak->sizes, 1)))
            return false;
    }
    return true;
}

static bool add_allocations(struct snapshot *snapshot) {
    struct listing listing = {{snapshot->profile}};
    struct peak latest;
    STEADY_READ(peak, latest);
    const uint32_t node = latest.node ? snapshot_node(snapshot, latest.thread, latest.node) : NONE;
    bool fits = node == NONE || VEC_PUSH(snapshot->profile->memory.peaks,
                                         {node, snapshot_time_ns(snapshot, latest.ticks), latest.bytes});
    for (struct ledger_cursor at = {&ledger, snapshot}; fits && ledger_next(&at);) {
        const struct allocation record = record_of(at.record, at.node, latest.number);
        fits = !snapshot_has_name(snapshot, record.site) || add_origin(&listing, at.record, &record);
    }
    /* Until the program has come to its end, a live block is no leak. */
    if (fits && writes_leak_events && snapshot->profile->process.ending == ENDING_EXIT &&
        listing.leaks.count > 0)
        fits = add_leak_events(&listing);
    tau_events_free(&listing.events);
    map_free(&listing.leak_of_origin);
    VEC_FREE(listing.leaks);
    return fits;
}

static void read_setting(void) {
    writes_leak_events = setting_flag("TAU_TRACK_MEMORY_LEAKS", true);
}

static void forget_origins(void) {
    generation++;
    live_bytes = 0;
    STEADY_CLEAR(peak);
}

static void forget_guesses(struct thread *thread) {
    guesses = NULL;
}

const struct feature allocation_origins_feature = {
    .start = read_setting,
    .after_fork = forget_origins,
    .thread_end = forget_guesses,
    .snapshot = add_allocations,
    .losses = {&pathless_calls},
};
