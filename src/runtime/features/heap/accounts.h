/* What each thread has allocated and freed, by site and by node. A thread writes only to its own account, so
 * the free of another thread's block takes a figure there below zero. The sums over all accounts are true.
 *
 * An account is no seat: any thread gets one, and before the library has started too. When the thread has
 * ended, another takes it over. */
#pragma once

#include "base/shelf.h"
#include "runtime/core/openmp.h"
#include "runtime/features/heap/callers.h"
#include "runtime/features/heap/shards.h"

/* One site in one account. The fields from `most_bytes` on are those of struct heap_course, in ticks. */
struct site_sum {
    struct heap_site site;
    uint64_t order;
    int64_t live_bytes;
    int64_t most_bytes;
    uint64_t rises;
    int64_t first_rise;
    int64_t last_rise;
    uint64_t rising_parts; /* 64 of them, each 2^part_bits long */
    uint32_t part_bits;
    int64_t risen_to; /* the live bytes at the last rise */
};

/* One site in one node. What is live is `all` less `gone`. `at_peak` is brought up to date only when that
 * changes: until then, a peak higher than `peak_seen` found it as it still is. */
struct heap_source {
    struct site_sum *sum;
    uint64_t empty_block; /* with its number */
    struct block_total all;
    struct block_total gone;
    int64_t peak_seen;
    int64_t highest; /* the process's heap, at its allocations */
    struct block_total at_peak;
    struct block_total lost;
    struct working_place place;
    struct account *account;
};

enum { RECENT_BITS = 4, GUESS_BITS = 9, SOURCES_IN_GROUP = 32 };

struct account {
    /* See level.h. */
    int64_t pending_bytes;
    int64_t batch_bytes;
    uint64_t publications;
    const struct heap_source *latest;
    int64_t pending_blocks; /* in the shards; these three are for thinning */
    uint64_t random;
    uint64_t untracked_blocks;

    uintptr_t thread_variables; /* an address among those of its thread */

    struct recent_block { /* see blocks.h */
        _Alignas(32) uint64_t address;
        uint64_t block;
        struct heap_source *source; /* NULL if it counts for nothing */
    } recent_blocks[1 << RECENT_BITS];
    struct source_guess {
        _Alignas(32) uint64_t key; /* a caller, or the hash of a site */
        const struct node *node;
        struct heap_source *source;
    } guesses[1 << GUESS_BITS];
    struct callers callers;
    struct map source_index;
    struct map sum_index;
    struct shelf sums;
    struct heap_source *next_source; /* in the latest group; NULL if that is full */
    struct arena storage;
    struct account *next;
    uint32_t tid;
};

/* Never NULL. Until its first call a thread points at an empty one, so first use is just a wrong guess. */
extern INTERNAL THREAD_LOCAL struct account *this_account;
extern INTERNAL struct account no_account;
/* Gives the calling thread one. NULL when memory has run out. Keeps errno. */
struct account *account_open(void);
/* The first of a list that only grows. */
struct account *accounts_first(void);

/* A block whose source has a lower number than `first` counts for nothing: it is libphase's own, or a forked
 * child's inheritance. */
enum { SOURCE_OF_NOBODY = 1 };
extern INTERNAL struct source_numbers {
    uint32_t first;
    uint32_t next; /* the first of the next group */
    struct heap_source *groups[SOURCE_NUMBERS / SOURCES_IN_GROUP];
} source_numbers;

/* NULL for a block that counts for nothing. */
ALWAYS_INLINE struct heap_source *source_numbered(uint32_t number) {
    if (UNLIKELY(number < source_numbers.first))
        return NULL;
    return ACQUIRE(source_numbers.groups[number / SOURCES_IN_GROUP]) + number % SOURCES_IN_GROUP;
}

/* For snapshots. NULL if that number, which is below `next`, has no source yet. */
const struct heap_source *source_if_any(uint32_t number);

ALWAYS_INLINE struct source_guess *account_guess(struct account *account, uint64_t key,
                                                 const struct node *node) {
    return &account->guesses[hash_mix(key + (uintptr_t)node) >> (64 - GUESS_BITS)];
}

/* Adds one if need be. When sources run short it is the site's outside all nodes, and then one without a
 * site. NULL when memory has run out. */
struct heap_source *account_source(struct account *account, struct heap_site site,
                                   struct working_place place);
/* How often a source had to do without its node or its site. */
uint64_t accounts_refusals(void);

/* All blocks so far count for nothing from now on. `next` is the number of another copy of the runtime, or 0.
 */
void accounts_forget(uint32_t next);
