#include "runtime/core/ledger.h"

DECLARE_REGISTRY(ledger);

/* One thread's part of one ledger. It belongs to the thread's state, so a forked child starts without any. */
struct ledger_page {
    struct ledger_page *next; /* of the same thread */
    const struct ledger *ledger;
    struct map by_key;
    struct shelf records;
};

static struct ledger_page *page_of(const struct ledger *ledger, const struct thread *thread) {
    struct ledger_page *page = ACQUIRE(thread->pages);
    while (page && page->ledger != ledger)
        page = page->next;
    return page;
}

static void *record_at(const struct ledger_page *page, uint32_t index) {
    return shelf_at(&page->records, index, page->ledger->record_size + page->ledger->tail_size);
}

void *ledger_find(const struct ledger *ledger, const struct thread *thread, uint64_t key) {
    const struct ledger_page *page = page_of(ledger, thread);
    return page ? map_get_pointer(&page->by_key, key) : NULL;
}

void *ledger_record(struct ledger *ledger, struct thread *thread, uint64_t key, const void *initial) {
    void *record = ledger_find(ledger, thread, key);
    if (LIKELY(record))
        return record;
    struct ledger_page *page = page_of(ledger, thread);
    if (!page && (page = arena_alloc(&thread->storage, sizeof *page))) {
        *page = (struct ledger_page){thread->pages, ledger};
        PUBLISH(thread->pages, page);
    }
    if (page && LOAD(ledger->count) < ledger->limit)
        record = shelf_prepare(&page->records, ledger->record_size + ledger->tail_size);
    if (!record || !map_put_pointer(&page->by_key, key, record)) {
        SHARED_ADD(ledger->refused.count, 1);
        return NULL;
    }
    memcpy(record, initial, ledger->record_size);
    shelf_commit(&page->records);
    SHARED_ADD(ledger->count, 1);
    return record;
}

void ledger_each(const struct ledger *ledger, const struct thread *thread, void (*visit)(void *record)) {
    const struct ledger_page *page = page_of(ledger, thread);
    for (uint32_t i = 0; page && i < page->records.count; i++)
        visit(record_at(page, i));
}

bool ledger_next(struct ledger_cursor *cursor) {
    const struct snapshot *snapshot = cursor->snapshot;
    do {
        while (cursor->next == cursor->end) {
            if (cursor->threads_done == snapshot->thread_count)
                return false;
            cursor->thread = threads_at(snapshot->thread_count - ++cursor->threads_done);
            cursor->page = page_of(cursor->ledger, cursor->thread);
            cursor->next = 0;
            cursor->end = cursor->page ? shelf_count(&cursor->page->records) : 0;
        }
        cursor->record = record_at(cursor->page, cursor->next++);
        cursor->node = snapshot_node(snapshot, cursor->thread, *(const struct node *const *)cursor->record);
    } while (cursor->node == NONE);
    return true;
}

static void purge_records(struct thread *thread) {
    for (const struct ledger_page *page = thread->pages; page; page = page->next)
        if (page->ledger->purge)
            ledger_each(page->ledger, thread, page->ledger->purge);
}

static void forget_counts(void) {
    FOR_EACH_REGISTERED (ledger, ledger)
        ((struct ledger *)*ledger)->count = 0;
}

const struct feature ledger_feature = {
    .after_fork = forget_counts,
    .purge = purge_records,
};
