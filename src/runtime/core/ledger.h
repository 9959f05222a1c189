/* Records of one kind that a feature keeps for each thread and node. The thread finds its own by a key,
 * without a lock; a snapshot reads those of all threads. Records never move.
 *
 * Define a ledger and list it with REGISTER(ledger, name). Purges and forks are then taken care of. */
#pragma once

#include "base/registry.h"
#include "runtime/core/feature.h"
#include "runtime/core/snapshot.h"

struct ledger {
    size_t record_size;          /* of a struct that begins with a `const struct node *` */
    uint64_t limit;              /* on the records of all threads together */
    void (*purge)(void *record); /* on the record's own thread; NULL if a purge leaves it as it is */
    size_t tail_size;            /* of the flexible array that ends a record, which starts zeroed */
    uint64_t count;
    struct loss refused; /* requests past the limit, or without memory */
};

/* The calling thread's record for `key`, or NULL. */
void *ledger_find(const struct ledger *ledger, const struct thread *thread, uint64_t key);
/* The same, but adds a copy of `initial` if there is none. NULL if there is no room. */
void *ledger_record(struct ledger *ledger, struct thread *thread, uint64_t key, const void *initial);
/* Visits the calling thread's records. */
void ledger_each(const struct ledger *ledger, const struct thread *thread, void (*visit)(void *record));

/* Goes through the records whose nodes are in a snapshot, one thread after another. Set the first two fields,
 * and call ledger_next until it gives false. */
struct ledger_cursor {
    const struct ledger *ledger;
    const struct snapshot *snapshot;
    const void *record;
    uint32_t node; /* the index of the record's node in the profile */
    const struct thread *thread;
    const struct ledger_page *page;
    uint32_t threads_done, next, end;
};

bool ledger_next(struct ledger_cursor *cursor);
