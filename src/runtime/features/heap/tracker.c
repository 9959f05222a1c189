#include "runtime/features/heap/tracker.h"

#include "base/constants.h"
#include "base/pages.h"
#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/settings.h"
#include "runtime/features/heap/blocks.h"
#include "runtime/features/heap/booking.h"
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

static void enter_block(struct account *account, void *address, uint64_t block, struct heap_source *source) {
    if (!booking_enter(account, address, block, source))
        give_up();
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
    booking_count_as_gone(block, (int64_t)block_weight(block));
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
    if (!booking_restore(address, block))
        give_up();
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

static void stop_for_good(void) {
    stop(STAGE_ENDED);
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
        .has_untracked_blocks = booking_has_thinned(),
        .stop_tracking = stop_for_good,
    };
    if (scan_heap(&request))
        add_flag(HEAP_SCANNED);
    else
        obstacle =
            "processes whose heap could not be scanned, so that lost blocks are not told from held ones";
    stop_for_good();
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
}

struct tracker_result tracker_result(void) {
    const enum stage reached = LOAD(stage);
    struct tracker_result result = {reached == STAGE_TRACKING || reached == STAGE_ENDED,
                                    LOAD(flags) | (booking_has_thinned() ? HEAP_THINNED : 0), 0, obstacle,
                                    LOAD(concluded_at)};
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
    booking_read_limit();
    level_start();
    node_levels_start();
}

static void finish(void) {
    tracker_conclude(!lifecycle_finished_early());
}

const struct feature heap_feature = {.start = start, .start_child = level_start, .finish = finish};
