#include "profile/derive.h"

bool derive_self(const struct profile *profile, uint32_t metric, figure_vec *self) {
    if (!VEC_RESIZE(*self, profile->nodes.count))
        return false;
    if (metric == WALL_TIME && profile->stated_self_ns.count > 0) {
        memcpy(self->items, profile->stated_self_ns.items, self->count * sizeof *self->items);
        return true;
    }
    for (size_t i = 0; i < profile->nodes.count; i++) {
        const uint32_t parent = profile->nodes.items[i].parent;
        self->items[i] = node_total(profile, metric, i);
        if (parent != NONE)
            self->items[parent] -= MIN(self->items[parent], self->items[i]);
    }
    return true;
}

/* Links are stored as index + 1, so that zeroed memory means "none". */
struct walk {
    index_vec first_child;
    index_vec next_sibling;
    index_vec innermost; /* by name: the node on the current path */
};

static void walk_from(struct tree_shape tree, uint32_t root, struct walk *walk, uint32_t *outer) {
    for (uint32_t node = root;;) {
        uint32_t *innermost = &walk->innermost.items[tree_link_at(tree, node).name];
        outer[node] = *innermost - 1;
        *innermost = node + 1;
        uint32_t next = walk->first_child.items[node];
        for (; next == 0; node = tree_link_at(tree, node).parent) {
            walk->innermost.items[tree_link_at(tree, node).name] = outer[node] + 1;
            if (node == root)
                return;
            next = walk->next_sibling.items[node];
        }
        node = next - 1;
    }
}

/* False if no name has a second node below a root, which is quicker to find out than to walk the tree. True
 * also when memory has run out. */
static bool may_recurse(struct tree_shape tree) {
    SCOPED_VEC VEC(bool) is_seen = {0};
    if (!VEC_RESIZE(is_seen, tree.name_count))
        return true;
    for (uint32_t node = 0; node < tree.node_count; node++) {
        const struct tree_link link = tree_link_at(tree, node);
        if (is_seen.items[link.name] && link.parent != NONE)
            return true;
        is_seen.items[link.name] = true;
    }
    return false;
}

bool derive_recursion(struct tree_shape tree, index_vec *outer) {
    if (!VEC_RESIZE(*outer, tree.node_count))
        return false;
    if (!may_recurse(tree)) {
        for (size_t node = 0; node < tree.node_count; node++)
            outer->items[node] = NONE;
        return true;
    }
    struct walk walk = {0};
    const bool fits = VEC_RESIZE(walk.first_child, tree.node_count) &&
                      VEC_RESIZE(walk.next_sibling, tree.node_count) &&
                      VEC_RESIZE(walk.innermost, tree.name_count);
    /* Going backwards, a root's subtree is complete when the root is reached. */
    for (uint32_t node = (uint32_t)tree.node_count; fits && node-- > 0;) {
        const uint32_t parent = tree_link_at(tree, node).parent;
        if (parent == NONE) {
            walk_from(tree, node, &walk, outer->items);
        } else {
            walk.next_sibling.items[node] = walk.first_child.items[parent];
            walk.first_child.items[parent] = node + 1;
        }
    }
    VEC_FREE(walk.first_child);
    VEC_FREE(walk.next_sibling);
    VEC_FREE(walk.innermost);
    if (!fits)
        VEC_FREE(*outer);
    return fits;
}
