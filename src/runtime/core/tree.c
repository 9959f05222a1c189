#include "runtime/core/tree.h"

#include "base/pages.h"
#include "profile/profile.h"

enum { FIRST_CAPACITY = 512, SPARSE_UP_TO = 1 << 14 };

struct node *no_children[1];
struct node no_node = {
    .inside = {&no_node, &no_node},
    .after = {&no_node, NULL},
    .spelling = {(const char *)&no_node, 0},
    .handle = {{UINT32_MAX, 0x6a09e667}},
    .manner = KEY_PHASE,
};

static void insert(struct tree *tree, struct node *node) {
    size_t at = tree_first_slot(node->parent, node_key(node));
    while (tree->children[at & tree->children_mask])
        at += tree_stride(node->parent, node_key(node));
    tree->children[at & tree->children_mask] = node;
}

void tree_drop_index(struct tree *tree) {
    if (tree->children != no_children)
        pages_discard(tree->children, (tree->children_mask + 1) * sizeof(struct node *));
}

static bool make_room(struct tree *tree) {
    const size_t old_capacity = tree->children_mask + 1;
    if (tree->nodes.count < old_capacity / 8 * (old_capacity < SPARSE_UP_TO ? 1 : 5))
        return true;
    const size_t capacity = MAX(2 * old_capacity, FIRST_CAPACITY);
    struct node **children = pages_map(capacity * sizeof(struct node *));
    if (!children)
        return false;
    /* The old table stays readable, as this may be a signal handler that interrupted a lookup. And in this
     * order, a start inside a handler finds a sound table at every step. */
    tree_drop_index(tree);
    tree->children = children;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    tree->children_mask = capacity - 1;
    for (uint32_t i = 1; i < tree->nodes.count; i++)
        insert(tree, tree_node(tree, i));
    return true;
}

static struct node *prepare(struct tree *tree) {
    struct node *node = shelf_prepare(&tree->nodes, sizeof *node);
    if (node) {
        node_clear(node);
        node->shortest = INT64_MAX;
        node->index = tree->nodes.count;
    }
    return node;
}

struct node *tree_add_root(struct tree *tree) {
    struct node *root = prepare(tree);
    if (root)
        shelf_commit(&tree->nodes);
    return root;
}

struct node *tree_add(struct tree *tree, struct node *parent, uint32_t key, uint32_t flags) {
    struct node *node = make_room(tree) ? prepare(tree) : NULL;
    if (!node)
        return NULL;
    const uint32_t region = key >> HANDLE_ID_SHIFT;
    node->parent = parent;
    node->spelling = spelling_of(name_text(catalog_name(region)));
    node->handle = handle_of(region, HANDLE_REGION);
    node->depth = (uint16_t)(parent->depth + 1);
    node->flags = (uint8_t)(flags | (key & KEY_PHASE ? NODE_PHASE : 0) |
                            (region_flags(region) & REGION_AUTOMATIC ? NODE_AUTOMATIC : 0));
    node->manner = key & KEY_BITS;
    shelf_commit(&tree->nodes);
    insert(tree, node);
    return node;
}
