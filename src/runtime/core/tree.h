/* One thread's calling-context tree. Only that thread changes it. Nodes never move or go away, and a snapshot
 * may read them at any moment, so the fields that it reads are written with STORE. */
#pragma once

#include "runtime/core/handle.h"
#include "runtime/core/spelling.h"

/* A node's key is its region's id, shifted, and these bits. */
enum key_bit { KEY_TIMER = 0, KEY_PHASE = 1, KEY_FOLDED = 2, KEY_BITS = 3 };

ALWAYS_INLINE uint32_t key_of(uint32_t region, uint32_t bits) {
    return region << HANDLE_ID_SHIFT | bits;
}

/* What a node needs beyond a plain start and stop. These share a byte with its key bits, so that one
 * comparison tells the fast path that there is nothing more to do. */
enum manner_bit {
    MANNER_OUTERMOST = 4, /* of an OpenMP worker, and right above a base node: see openmp.h */
    MANNER_LEADING = 8,   /* of the initial thread of an OpenMP program */
    MANNER_WATCHED = 16,  /* the pacer reviews it now and then: see frame.h */
    MANNER_COUNTED = 32,  /* it is not timed before call number `next_timed` */
    MANNER_SUMMED = 64,   /* its figures stand in the sums of totals.h */
    MANNER_NESTING = 128, /* its thread may be in nested teams */
    MANNER_BOUND = MANNER_OUTERMOST | MANNER_LEADING, /* outermost, on a worker whose number may change */
};

/* Where a thread stands in its tree. */
struct position {
    struct node *guess; /* the child of `open` that was started from here last time, or no_node */
    struct node *open;  /* the innermost frame */
};

/* A node is open at most once at a time, since recursion makes new nodes. So it is its own stack frame. */
struct node {
    struct position inside; /* after its start */
    union {
        struct position after; /* after its stop */
        struct {
            struct node *follower;
            struct node *parent;
        };
    };
    struct spelling spelling; /* as passed to a start by name */
    union handle_bits handle;
    /* A timed start subtracts the clock and the stop adds it. So this one word is negative exactly while the
     * node's clock runs, and a snapshot can never see a call half counted. */
    int64_t ticks;
    union {
        int64_t started;              /* while its clock runs */
        uint64_t next_timed;          /* otherwise, with MANNER_COUNTED */
        uint64_t open_frames;         /* of a folded node */
        const struct node *enclosing; /* of a worker's base node: see openmp.h */
    };
    uint64_t calls;
    int64_t shortest;
    int64_t longest;
    union {
        const void *site;           /* where the latest start returns to */
        const struct thread *owner; /* of a root or a base node */
    };
    uint32_t index;
    uint16_t depth; /* 0 for what is no region: the root, base nodes and no_node */
    uint8_t flags;  /* of enum node_flag */
    uint8_t manner; /* of enum key_bit and enum manner_bit */
};

/* Matches no name and no handle. It stands wherever a NULL would cost the fast path a test. */
extern INTERNAL struct node no_node;

struct tree {
    struct node **children; /* open addressing by parent and key */
    size_t children_mask;
    struct shelf nodes;
};

#define EMPTY_TREE \
    { .children = no_children }
extern INTERNAL struct node *no_children[1];

ALWAYS_INLINE uint32_t node_region(const struct node *node) {
    return node->handle.words[0] >> HANDLE_ID_SHIFT;
}

ALWAYS_INLINE uint32_t node_key(const struct node *node) {
    return node->handle.words[0] | (LOAD(node->manner) & KEY_BITS);
}

ALWAYS_INLINE bool node_is_folded(const struct node *node) {
    return LOAD(node->manner) & KEY_FOLDED;
}

/* False for a frame that is only counted. */
ALWAYS_INLINE bool node_is_running(const struct node *node) {
    return node->ticks < 0;
}

static inline void node_set_manner(struct node *node, uint32_t bits, bool on) {
    STORE(node->manner, (uint8_t)(on ? node->manner | bits : node->manner & ~bits));
}

/* Makes a node that is no region and has no parent. */
static inline void node_clear(struct node *node) {
    *node = no_node;
    node->inside.open = node;
}

static inline struct node *tree_node(const struct tree *tree, uint32_t index) {
    return shelf_at(&tree->nodes, index, sizeof(struct node));
}

/* Ids are handed out in sequence, so the children of one parent get slots in sequence too: no collisions, and
 * few cache misses. The probes after the first jump about, or two such runs would pile up. */
ALWAYS_INLINE size_t tree_first_slot(const struct node *parent, uint32_t key) {
    return (key >> HANDLE_ID_SHIFT) + (size_t)(hash_mix((uintptr_t)parent) >> 32);
}

ALWAYS_INLINE size_t tree_stride(const struct node *parent, uint32_t key) {
    return (size_t)hash_pair((uintptr_t)parent, key) | 1;
}

ALWAYS_INLINE struct node *tree_find(const struct tree *tree, const struct node *parent, uint32_t key) {
    for (size_t at = tree_first_slot(parent, key);; at += tree_stride(parent, key)) {
        /* In this order, since a start in a signal handler may put a larger table in its place. */
        const size_t slot = at & tree->children_mask;
        __atomic_signal_fence(__ATOMIC_ACQUIRE);
        struct node *node = tree->children[slot];
        if (UNLIKELY(!node) || LIKELY(node_key(node) == key && node->parent == parent))
            return node;
    }
}

/* Both give NULL when memory has run out. */
struct node *tree_add_root(struct tree *tree);
struct node *tree_add(struct tree *tree, struct node *parent, uint32_t key, uint32_t flags);
/* Gives back the memory that finds children, for a thread that starts no more regions. Only the tree's own
 * thread may call it, but from a signal handler too: a lookup that was interrupted just misses. */
void tree_drop_index(struct tree *tree);
