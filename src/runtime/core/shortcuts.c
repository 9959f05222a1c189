#include "runtime/core/shortcuts.h"

#include "base/pages.h"

enum { FIRST_CAPACITY = 128, MOST_CAPACITY = 1 << 19, MOST_PER_NODE = 8 };

struct shortcuts no_shortcuts;

static size_t size_for(size_t capacity) {
    return offsetof(struct shortcuts, at) + capacity * sizeof(struct shortcut);
}

/* A table that is often written to is too small for the nodes in use. A new one starts empty. */
static void grow_if_busy(struct shortcuts **table, const struct tree *tree) {
    struct shortcuts *old = *table;
    const size_t old_capacity = old->mask + 1;
    if (old != &no_shortcuts && (++old->remembered < old_capacity || old_capacity >= MOST_CAPACITY ||
                                 old_capacity >= MOST_PER_NODE * (size_t)tree->nodes.count))
        return;
    const size_t capacity = MAX(4 * old_capacity, FIRST_CAPACITY);
    struct shortcuts *larger = pages_map(size_for(capacity));
    if (!larger)
        return;
    larger->mask = capacity - 1;
    PUBLISH(*table, larger);
    if (old != &no_shortcuts) /* this may be a signal handler that interrupted a lookup */
        pages_discard(old, size_for(old_capacity));
}

void shortcut_remember(struct shortcuts **table, const struct tree *tree, uint64_t number,
                       struct node *node) {
    if (node->calls <= 1) /* most nodes of a very large tree are never started again */
        return;
    grow_if_busy(table, tree);
    struct shortcut *shortcut = shortcut_for(*table, node->parent, number);
    if (*table != &no_shortcuts && shortcut->newer != node)
        *shortcut = (struct shortcut){node, shortcut->newer};
}
