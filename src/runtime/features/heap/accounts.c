#include "runtime/features/heap/accounts.h"

#include "base/pages.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_SOURCES_WITH_NODES = 400000, MAX_SOURCES_WITH_SITES = 800000, ACCOUNTS_TRIED = 16 };

struct account no_account;
THREAD_LOCAL struct account *this_account = &no_account;
struct source_numbers source_numbers = {SOURCES_IN_GROUP, SOURCES_IN_GROUP};

static struct account *newest;
static struct account *next_to_try;
static uint64_t sums_made;
static uint64_t refusals;

struct account *accounts_first(void) {
    return ACQUIRE(newest);
}

/* A thread frees memory after all of its destructors have run, so none could give the account back. Only a
 * few are tried, in turns, so that a thousand threads do not each ask after all the others. */
static struct account *take_over(uint32_t tid) {
    struct account *account = ACQUIRE(next_to_try);
    for (uint32_t i = 0; i < ACCOUNTS_TRIED && (account = account ? account : accounts_first()); i++) {
        uint32_t holder = ACQUIRE(account->tid);
        const bool has_ended =
            holder == tid || (syscall(SYS_tgkill, getpid(), holder, 0) != 0 && errno == ESRCH);
        PUBLISH(next_to_try, account->next);
        if (has_ended && __atomic_compare_exchange_n(&account->tid, &holder, tid, false, __ATOMIC_ACQ_REL,
                                                     __ATOMIC_RELAXED))
            return account;
        account = account->next;
    }
    return NULL;
}

static struct account *add_account(uint32_t tid) {
    struct account *account = pages_map(sizeof *account);
    if (!account)
        return NULL;
    account->tid = tid;
    account->random = hash_mix(tid);
    account->next = LOAD(newest);
    while (!__atomic_compare_exchange_n(&newest, &account->next, account, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    return account;
}

struct account *account_open(void) {
    const int saved_errno = errno;
    const uint32_t tid = (uint32_t)syscall(SYS_gettid);
    struct account *account = take_over(tid);
    account = account ? account : add_account(tid);
    if (account) {
        account->callers.stack = (struct address_range){0};
        STORE(account->thread_variables, (uintptr_t)&this_account);
        this_account = account;
    }
    errno = saved_errno;
    return account;
}

const struct heap_source *source_if_any(uint32_t number) {
    const struct heap_source *group = ACQUIRE(source_numbers.groups[number / SOURCES_IN_GROUP]);
    return group && ACQUIRE(group[number % SOURCES_IN_GROUP].account) ? &group[number % SOURCES_IN_GROUP]
                                                                      : NULL;
}

/* It has only its number. */
static struct heap_source *take_source(struct account *account) {
    struct heap_source *source = account->next_source;
    if (!source) {
        source = arena_alloc(&account->storage, SOURCES_IN_GROUP * sizeof *source);
        uint32_t first = LOAD(source_numbers.next);
        do {
            if (!source || first == SOURCE_NUMBERS)
                return NULL;
        } while (!__atomic_compare_exchange_n(&source_numbers.next, &first, first + SOURCES_IN_GROUP, true,
                                              __ATOMIC_RELAXED, __ATOMIC_RELAXED));
        for (uint32_t i = 0; i < SOURCES_IN_GROUP; i++)
            source[i].empty_block = (uint64_t)(first + i) << BLOCK_SOURCE_SHIFT;
        PUBLISH(source_numbers.groups[first / SOURCES_IN_GROUP], source);
    }
    account->next_source =
        (block_source(source->empty_block) + 1) % SOURCES_IN_GROUP != 0 ? source + 1 : NULL;
    return source;
}

static struct site_sum *sum_for(struct account *account, struct heap_site site) {
    struct site_sum *sum = map_get_pointer(&account->sum_index, heap_site_hash(site));
    if (sum)
        return sum;
    sum = shelf_prepare(&account->sums, sizeof *sum);
    if (!sum || !map_put_pointer(&account->sum_index, heap_site_hash(site), sum))
        return NULL;
    *sum = (struct site_sum){site, SHARED_ADD(sums_made, 1)};
    shelf_commit(&account->sums);
    return sum;
}

static struct heap_source *find_or_add(struct account *account, struct heap_site site,
                                       struct working_place place, uint32_t room) {
    const uint64_t key = hash_pair(heap_site_hash(site), (uintptr_t)place.node);
    struct heap_source *source = map_get_pointer(&account->source_index, key);
    if (source || LOAD(source_numbers.next) - source_numbers.first >= room)
        return source;
    struct site_sum *sum = sum_for(account, site);
    source = sum ? take_source(account) : NULL;
    if (!source || !map_put_pointer(&account->source_index, key, source))
        return NULL;
    source->sum = sum;
    source->place = place;
    PUBLISH(source->account, account);
    return source;
}

struct heap_source *account_source(struct account *account, struct heap_site site,
                                   struct working_place place) {
    struct heap_source *source = find_or_add(account, site, place, MAX_SOURCES_WITH_NODES);
    if (LIKELY(source))
        return source;
    SHARED_ADD(refusals, 1);
    const struct working_place nowhere = {0};
    source = find_or_add(account, site, nowhere, MAX_SOURCES_WITH_SITES);
    return source ? source
                  : find_or_add(account, (struct heap_site){NO_PLACE, NO_PLACE}, nowhere, UINT32_MAX);
}

uint64_t accounts_refusals(void) {
    return LOAD(refusals);
}

void accounts_forget(uint32_t next) {
    source_numbers.first = source_numbers.next = MAX(source_numbers.next, next);
    this_account = &no_account;
    newest = next_to_try = NULL;
    refusals = 0;
}
