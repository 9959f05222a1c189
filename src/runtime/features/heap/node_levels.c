#include "runtime/features/heap/node_levels.h"

#include "runtime/core/ledger.h"
#include "runtime/core/stack.h"
#include "runtime/features/heap/level.h"

enum { MAX_NODES = 2000000 };

struct node_level {
    const struct node *node;
    int64_t bytes;
};

static struct ledger ledger = {sizeof(struct node_level), MAX_NODES};
REGISTER(ledger, ledger);

static void opening(struct thread *thread, struct node *node) {
    struct node_level *known = ledger_record(&ledger, thread, node->index, &(struct node_level){node});
    if (known && level_seen_by(this_account) > known->bytes)
        STORE(known->bytes, level_seen_by(this_account));
}

void node_levels_start(void) {
    static struct observer observer = {opening};
    stack_glimpse(&observer);
}

void node_levels_read(const struct snapshot *snapshot, figure_vec *levels) {
    for (struct ledger_cursor at = {&ledger, snapshot}; ledger_next(&at);) {
        const uint64_t bytes = (uint64_t)LOAD(((const struct node_level *)at.record)->bytes);
        levels->items[at.node] = MAX(levels->items[at.node], bytes);
    }
}
