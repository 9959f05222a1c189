#include "runtime/features/heap/tracker.h"

#include "base/constants.h"
#include "base/pages.h"
#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/settings.h"
#include "runtime/features/heap/blocks.h"
#include "runtime/features/heap/history.h"
#include "runtime/features/heap/landmarks.h"
#include "runtime/features/heap/level.h"
#include "runtime/features/heap/node_levels.h"
#include "runtime/features/heap/scan.h"
#include "runtime/process/copies.h"
#include "runtime/process/lifecycle.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>

enum { USUAL_MAX_BLOCKS = 50000000, NEVER_THINNED_FROM = 64 * KIB };

enum stage { STAGE_IDLE, STAGE_TRACKING, STAGE_ENDED, STAGE_SWITCHED_OFF };

struct heap_inheritance {
    struct shards *shards; /* NULL if the other copy tracks nothing */
    uint32_t next_source;
    void (*allocator)(void);
};

static struct heap_probes own_table;
static struct heap_probes *table = &own_table;

static uint32_t stage;
static uint32_t flags;
static int64_t max_blocks = USUAL_MAX_BLOCKS;
static void (*allocator)(void);
static const char *obstacle;
static int64_t concluded_at;
static THREAD_LOCAL bool forks_with_locks;

static void ignore_block(void *block, size_t size, const void *caller) {}

static void ignore_free(void *block) {}

static uint64_t ignore_resize(void *block) {
    return 0;
}

/* Gives the stage before. */
static enum stage stop(enum stage next) {
    STORE(table->allocated, ignore_block);
    STORE(table->freeing, ignore_free);
    STORE(table->resizing, ignore_resize);
    return (enum stage)__atomic_exchange_n(&stage, next, __ATOMIC_ACQ_REL);
}

static void add_flag(enum heap_flag flag) {
    if (!(LOAD(flags) & flag))
        __atomic_fetch_or(&flags, flag, __ATOMIC_RELAXED);
}

static void drop_blocks(void) {
    if (!shards_lock_all())
        return;
    shards_close();
    shards_unlock_all();
}

/* The table's memory goes back to the program. */
static NEVER_INLINE void give_up(void) {
    if (LOAD(stage) == STAGE_TRACKING && stop(STAGE_ENDED) == STAGE_TRACKING) {
        add_flag(HEAP_CUT_SHORT);
        drop_blocks();
    }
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

static void count_as_gone(uint64_t block, int64_t times) {
    struct heap_source *source = own_source_of(block);
    if (source)
        level_lose(source->account, source, times, times * (int64_t)block_size(block));
}

/* The choice is random, since a program's sites often take turns. */
static bool draws_one_in_many(struct account *account) {
    account->random = hash_mix(account->random) + 1;
    return (account->random >> 40) % THINNED_ONE_IN == 0;
}

/* Empties a slot. Past the limit on blocks, a small one is dropped or comes to stand for many. */
static void retire(struct account *account, struct recent_block *slot) {
    const bool is_thinned =
        slot->source && block_size(slot->block) < NEVER_THINNED_FROM && blocks_count() >= LOAD(max_blocks);
    const uint32_t weight = !is_thinned ? 1 : draws_one_in_many(account) ? THINNED_ONE_IN : 0;
    const struct retirement done = blocks_retire(account, slot, weight);
    if (done.was_live && is_thinned) {
        add_flag(HEAP_THINNED);
        ADD(account->untracked_blocks, weight == 0);
        count_as_gone(slot->block, 1 - (int64_t)weight);
    }
    if (done.displaced == NO_ROOM_FOR_BLOCK)
        give_up();
    else if (done.displaced != 0)
        count_as_gone(done.displaced, (int64_t)block_weight(done.displaced));
}

static void enter_block(struct account *account, void *address, uint64_t block, struct heap_source *source) {
    struct recent_block *slot = recent_slot(account, (uintptr_t)address);
    if (ACQUIRE(slot->address) != 0)
        retire(account, slot);
    blocks_add_recent(slot, (uintptr_t)address, block, source);
}

static NEVER_INLINE void track(void *address, size_t size, struct heap_source *source) {
    size = MIN(size, LARGEST_BLOCK);
    enter_block(source->account, address, source->empty_block | size, source);
    level_gain(source->account, source, size);
}

static void begin(void) {
    pages_always_mark_as_own();
    constants_find();
    STORE(stage, STAGE_TRACKING);
}

static NEVER_INLINE struct heap_source *find_source(struct account *account, struct heap_site site,
                                                    struct working_place place) {
    const uint32_t known_sites = account->sums.count;
    struct heap_source *source = account_source(account, site, place);
    if (account->sums.count > known_sites && landmarks_note_site(site, table))
        add_flag(HEAP_HAS_LINES);
    return source;
}

static NEVER_INLINE void allocated_slowly(void *address, size_t size, const void *caller) {
    if (UNLIKELY(LOAD(stage) == STAGE_IDLE))
        begin();
    struct account *account = LIKELY(this_account != &no_account) ? this_account : account_open();
    if (UNLIKELY(!account)) {
        give_up();
        return;
    }
    const struct found_site found = callers_find(&account->callers, caller);
    if (UNLIKELY(found.is_libphases || thread_is_inside())) {
        enter_block(account, address,
                    (uint64_t)SOURCE_OF_NOBODY << BLOCK_SOURCE_SHIFT | MIN(size, LARGEST_BLOCK), NULL);
        return;
    }
    const struct working_place place = openmp_working_place();
    const uint64_t key = found.follows_from_caller ? (uintptr_t)caller : heap_site_hash(found.site);
    struct source_guess *guess = account_guess(account, key, place.node);
    if (guess->key != key || guess->node != place.node) {
        struct heap_source *source = find_source(account, found.site, place);
        if (UNLIKELY(!source)) {
            give_up();
            return;
        }
        *guess = (struct source_guess){key, place.node, source};
    }
    track(address, size, guess->source);
}

static void allocated(void *address, size_t size, const void *caller) {
    struct account *account = this_account;
    const struct node *node = openmp_working_place().node;
    const struct source_guess *guess = account_guess(account, (uintptr_t)caller, node);
    if (UNLIKELY(guess->key != (uintptr_t)caller || guess->node != node)) {
        allocated_slowly(address, size, caller);
        return;
    }
    struct heap_source *source = guess->source;
    struct recent_block *slot = recent_slot(account, (uintptr_t)address);
    if (UNLIKELY(size > UINT32_MAX || ACQUIRE(slot->address) != 0 || !level_can_gain_quickly(source))) {
        track(address, size, source);
        return;
    }
    blocks_add_recent(slot, (uintptr_t)address, source->empty_block | size, source);
    level_gain_quickly(account, source, size);
}

static NEVER_INLINE uint64_t resizing(void *address) {
    const uint64_t block = blocks_remove(this_account, (uintptr_t)address);
    count_as_gone(block, (int64_t)block_weight(block));
    return block;
}

static void freeing(void *address) {
    struct account *account = this_account;
    struct recent_block *slot = recent_slot(account, (uintptr_t)address);
    struct heap_source *source = slot->source;
    if (UNLIKELY(LOAD(slot->address) != (uintptr_t)address || !source ||
                 !level_can_lose_quickly(account, source))) {
        resizing(address);
        return;
    }
    STORE(slot->address, 0);
    level_lose_quickly(account, source, 1, (int64_t)block_size(slot->block));
}

static void kept(void *address, uint64_t block) {
    struct heap_source *source = own_source_of(block);
    if (block == 0 || this_account == &no_account)
        return;
    enter_block(this_account, address, block & ~BLOCK_STANDS_FOR_MANY, source);
    count_as_gone(block, -1);
}

/* A request that would fail without the table too, as one that a program makes to try its luck, changes
 * nothing.
 */
static bool make_room(size_t size) {
    if (LOAD(stage) != STAGE_TRACKING)
        return false;
    const size_t lacking = size - MIN(size, shards_bytes());
    if (lacking > 0) {
        const int saved_errno = errno;
        void *trial = mmap(NULL, lacking, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        errno = saved_errno;
        if (trial == MAP_FAILED)
            return false;
        munmap(trial, lacking);
    }
    give_up();
    return true;
}

static void before_fork(void) {
    forks_with_locks = LOAD(stage) == STAGE_TRACKING && shards_lock_all();
}

static void after_fork_in_parent(void) {
    if (forks_with_locks)
        shards_unlock_all();
}

/* The parent's blocks stay in the table, since they may point to the child's. */
static void after_fork_in_child(void) {
    if (!forks_with_locks) {
        if (LOAD(stage) != STAGE_SWITCHED_OFF && stop(STAGE_SWITCHED_OFF) == STAGE_TRACKING)
            shards_abandon();
        return;
    }
    blocks_retire_all();
    accounts_forget(0);
    level_forget();
    history_forget();
    flags = 0;
    shards_unlock_all();
}

static void start_at_load(void (*next_malloc)(void)) {
    allocator = next_malloc;
    obstacle = next_malloc ? NULL
                           : "processes have no heap figures, as their program has a malloc of its own: link "
                             "the allocator as a shared library";
    thread_start_at_load();
    if (LOAD(runtime_gate) & GATE_OFF) {
        stop(STAGE_SWITCHED_OFF);
        drop_blocks();
    } else if (LOAD(stage) == STAGE_TRACKING) {
        pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    }
}

static void bequeath(struct heap_inheritance *inheritance) {
    if (LOAD(stage) != STAGE_TRACKING || !shards_lock_all())
        return;
    stop(STAGE_SWITCHED_OFF);
    blocks_retire_all();
    shards_unlock_all();
    *inheritance = (struct heap_inheritance){shards, source_numbers.next, allocator};
}

#define TRACKING_PROBES \
    { allocated, freeing, resizing, kept, make_room, start_at_load, bequeath }
static struct heap_probes own_table = TRACKING_PROBES;

struct heap_probes *phase_heap_probes(void) {
    return table;
}

/* The blocks that libraries allocated before the program's constructors ran count for nothing. */
static void take_over(const struct dl_phdr_info *file) {
    const elf_function other = elf_loaded_function(file, "phase_heap_probes");
    struct heap_probes *theirs = other ? ((struct heap_probes * (*)(void)) other)() : NULL;
    struct heap_inheritance inheritance = {0};
    if (theirs && theirs != table)
        theirs->bequeath(&inheritance);
    if (!inheritance.shards)
        return;
    shards = inheritance.shards;
    accounts_forget(inheritance.next_source);
    allocator = inheritance.allocator;
    table = theirs;
}

__attribute__((constructor(101))) static void serve_preloaded_library(void) {
    copies_visit_libraries(take_over);
    if (table == &own_table)
        return;
    begin();
    *table = (struct heap_probes)TRACKING_PROBES;
    start_at_load(allocator);
}

void tracker_conclude(bool is_exiting) {
    if (LOAD(stage) != STAGE_TRACKING)
        return;
    const int saved_errno = errno;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    STORE(concluded_at, clock_ticks());
    const struct scan_request request = {
        .allocator = (uintptr_t)allocator,
        .main_frame = LOAD(table->keeps_main_frame) ? LOAD(table->main_frame) : 0,
        .is_exiting = is_exiting,
        .has_untracked_blocks = LOAD(flags) & HEAP_THINNED,
    };
    if (scan_heap(&request))
        add_flag(HEAP_SCANNED);
    else
        obstacle =
            "processes whose heap could not be scanned, so that lost blocks are not told from held ones";
    stop(STAGE_ENDED);
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
}

struct tracker_result tracker_result(void) {
    const enum stage reached = LOAD(stage);
    struct tracker_result result = {reached == STAGE_TRACKING || reached == STAGE_ENDED, LOAD(flags), 0,
                                    obstacle, LOAD(concluded_at)};
    for (const struct account *account = accounts_first(); account; account = account->next)
        result.untracked_blocks += LOAD(account->untracked_blocks);
    return result;
}

static void start(void) {
    if (LOAD(stage) == STAGE_IDLE && !obstacle && setting_text(HEAP_VARIABLE))
        obstacle =
            "processes have no heap figures, as they did not load the library that tracks it: a static "
            "program cannot";
    if (LOAD(stage) != STAGE_TRACKING)
        return;
    STORE(max_blocks, (int64_t)setting_number("PHASE_MAX_HEAP_BLOCKS", USUAL_MAX_BLOCKS, 1, INT64_MAX));
    level_start();
    node_levels_start();
}

static void finish(void) {
    tracker_conclude(!lifecycle_finished_early());
}

const struct feature heap_feature = {.start = start, .start_child = level_start, .finish = finish};
