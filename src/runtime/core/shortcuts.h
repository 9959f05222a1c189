/* The second guess at a start: the node that the same spelling led to last time under the same parent. It
 * spares the lookups in the catalog and the tree. The caller makes a number of the spelling, as cheaply as it
 * can; the spelling itself still decides. */
#pragma once

#include "runtime/core/tree.h"

struct shortcuts {
    size_t mask;       /* reads as 0 once a larger table has replaced this one */
    size_t remembered; /* how often, since this table was made */
    /* Each number has two slots, or a thousand siblings would often drive each other out. */
    struct shortcut {
        struct node *newer, *older;
    } at[1];
};

/* A thread has this empty table until it remembers its first shortcut. */
extern INTERNAL struct shortcuts no_shortcuts;

/* The number for a name. It is quicker than hash_bytes and weaker, which can only cost a shortcut.
 *
 * Words are counted from the end. Compilers copy a string with two overlapping stores, the tail last, and a
 * load that straddles both would wait until they reach the cache. */
ALWAYS_INLINE uint64_t shortcut_number_of(struct text name) {
    enum { WORD = 8, MULTIPLIER = 0x243f6a89 };
    if (UNLIKELY(name.length < WORD))
        return load_short(name.start, name.length);
    uint64_t number = load8(name.start);
    for (size_t end = name.length; end > WORD; end -= WORD)
        number = number * MULTIPLIER + load8(name.start + end - WORD);
    return number;
}

ALWAYS_INLINE struct shortcut *shortcut_for(struct shortcuts *table, const struct node *parent,
                                            uint64_t number) {
    return table->at + (hash_pair(number + (uintptr_t)parent, 0) & table->mask);
}

ALWAYS_INLINE bool shortcut_fits(const struct node *node, const struct node *parent, struct spelling passed,
                                 size_t length) {
    return LIKELY(node) && LIKELY(node->parent == parent) &&
           LIKELY(spelling_is(&node->spelling, passed, length));
}

/* Makes the node the guess too. NULL if there is no shortcut. `length` is as for spelling_is. */
ALWAYS_INLINE struct node *shortcut_follow(struct shortcuts *table, struct position *position,
                                           uint64_t number, struct spelling passed, size_t length) {
    const struct shortcut *shortcut = shortcut_for(table, position->open, number);
    struct node *node = shortcut->newer;
    if (UNLIKELY(!shortcut_fits(node, position->open, passed, length)) &&
        !shortcut_fits(node = shortcut->older, position->open, passed, length))
        return NULL;
    position->guess = node;
    return node;
}

/* For a node that was started after both guesses had failed. */
void shortcut_remember(struct shortcuts **table, const struct tree *tree, uint64_t number, struct node *node);
