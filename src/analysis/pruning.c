#include "analysis/pruning.h"

static void add_node(pruning *nodes, struct pruned_node node, bool has_run) {
    node.is_in_match = node.matches;
    if (node.parent != NONE) {
        const struct pruned_node *parent = &nodes->items[node.parent];
        node.depth = parent->depth + 1;
        node.percent = MIN(node.percent, parent->percent);
        node.is_in_match |= parent->is_in_match;
    }
    node.is_wanted = node.is_in_match && (has_run || node.parent == NONE);
    VEC_PUSH(*nodes, node);
}

/* Call it for parents first. */
static void keep_if(pruning *nodes, uint32_t index, bool condition) {
    struct pruned_node *node = &nodes->items[index];
    node->kept_as = node->parent == NONE || (condition && is_kept(nodes, node->parent))
                        ? index
                        : nodes->items[node->parent].kept_as;
}

static void apply_options(pruning *nodes, const struct view_options *options) {
    for (size_t i = nodes->count; i-- > 0;) {
        const struct pruned_node *node = &nodes->items[i];
        if (node->parent != NONE && node->depth <= options->depth) {
            nodes->items[node->parent].leads_to_match |= node->matches || node->leads_to_match;
            nodes->items[node->parent].is_wanted |= node->is_wanted;
        }
    }
    for (uint32_t i = 0; i < nodes->count; i++) {
        const struct pruned_node *node = &nodes->items[i];
        keep_if(nodes, i,
                node->depth <= options->depth && node->percent >= options->min_percent &&
                    (node->is_in_match || node->leads_to_match));
    }
}

void prune_rank(pruning *nodes, const struct merged_rank *rank, const struct view_options *options) {
    const struct profile *profile = rank->profile;
    const struct profile_node *own = profile->nodes.items;
    nodes->count = 0;
    for (size_t i = 0; i < profile->nodes.count; i++) {
        const uint32_t enclosing = profile_details(profile, i).enclosing;
        add_node(nodes,
                 (struct pruned_node){enclosing != NONE ? enclosing : own[i].parent, own[i].name,
                                      .percent = percent_of((double)own[i].total_ns, (double)own[0].total_ns),
                                      .self_ns = rank->self_ns[i],
                                      .matches = name_matches(options, rank->texts[own[i].name]->text)},
                 own[i].calls > 0 || own[i].total_ns > 0);
    }
    apply_options(nodes, options);
    for (size_t i = nodes->count; i-- > 0;)
        if (own[i].parent != NONE && nodes->items[i].depth > options->depth)
            nodes->items[own[i].parent].self_ns += nodes->items[i].self_ns;
}

void prune_outline(pruning *nodes, const struct outline *outline, const struct view_options *options) {
    nodes->count = 0;
    for (uint32_t i = 0; i < outline->nodes.count; i++) {
        const struct run_node *node = &outline->run.nodes.items[i];
        add_node(nodes,
                 (struct pruned_node){node->parent, node->name,
                                      .percent = percent_of_run(&outline->run, node->time.busiest_total),
                                      .matches = outline_node_matches(outline, i, options)},
                 node_ran(node));
    }
    apply_options(nodes, options);
}

void number_kept_nodes(const pruning *nodes, index_vec *ids) {
    VEC_RESIZE(*ids, nodes->count);
    for (uint32_t i = 0, next = 0; i < nodes->count; i++)
        ids->items[i] = is_kept(nodes, i) ? next++ : ids->items[nodes->items[i].kept_as];
}

/* No node outweighs its parent, and ties go to the parent, so the heaviest form a tree. */
bool prune_to_fit(pruning *nodes, const struct outline *outline, struct tree_room room) {
    SCOPED_VEC index_vec outer = {0};
    SCOPED_VEC candidate_vec rows = {0};
    if (room.cuts_cycles)
        derive_recursion(TREE_SHAPE(outline->run), &outer);
    for (uint32_t i = 0; i < nodes->count; i++) {
        const struct pruned_node *node = &nodes->items[i];
        const bool is_third_round = room.cuts_cycles && outer.items[i] != NONE &&
                                    outer.items[outer.items[i]] != NONE &&
                                    nodes->items[node->parent].is_in_match;
        keep_if(nodes, i,
                node->is_wanted && node->depth <= room.depth && node->percent >= room.min_percent &&
                    !is_third_round);
        if (is_kept(nodes, i))
            VEC_PUSH(rows, {i, i, NULL, node->percent, node->percent});
    }
    if (rows.count <= room.most_nodes)
        return false;
    size_t shown = choose_rows(&rows, &USUAL_VIEW_OPTIONS, room.most_nodes);
    while (shown > room.fewest_nodes && rows.items[shown - 1].percent < room.min_percent_in_a_crowd)
        shown--;
    for (size_t i = shown; i < rows.count; i++)
        nodes->items[rows.items[i].item].kept_as = NONE;
    for (uint32_t i = 0; i < nodes->count; i++)
        keep_if(nodes, i, is_kept(nodes, i));
    return true;
}

struct hidden_children hidden_children_of(const pruning *nodes, const struct run *tree, uint32_t parent) {
    const struct run_node *all = tree->nodes.items;
    const bool overlaps = tree->process_flags & PROCESS_OVERLAPS;
    struct hidden_children hidden = {0};
    for (uint32_t i = all[parent].first_child; i != NONE; i = all[i].next_sibling) {
        if (nodes->items[i].is_wanted && !is_kept(nodes, i)) {
            hidden.count++;
            hidden.calls += all[i].calls;
            hidden.ns += overlaps ? all[i].time.busiest_self : all[i].time.busiest_total;
        }
    }
    hidden.ns = overlaps ? hidden.ns : MIN(hidden.ns, time_in_children(&all[parent]));
    return hidden;
}

static void move_sources(struct outline *outline, const uint32_t *to) {
    for (size_t i = 0; i < outline->nodes.count; i++)
        outline->nodes.items[i].source = NONE;
    for (uint32_t i = (uint32_t)outline->node_of.count; i-- > 0;) {
        const uint32_t node = outline->node_of.items[i] = to[outline->node_of.items[i]];
        outline->next_source.items[i] = outline->nodes.items[node].source;
        outline->nodes.items[node].source = i;
    }
}

static void empty_node(struct run *tree, uint32_t index) {
    struct run_node *node = &tree->nodes.items[index];
    *node = (struct run_node){node->parent, node->name, node->first_child, node->next_sibling};
    for (uint32_t metric = 0; metric < tree->columns.count; metric++)
        *columns_cell(&tree->columns, metric, index) = (struct amounts){0};
}

void build_pruned_outline(struct outline *outline, pruning *nodes, const struct run *run,
                          const struct view_options *options, bool folds_small) {
    struct view_options cuts = *options;
    cuts.min_percent = folds_small ? options->min_percent : -1;
    outline_build(outline, run, usual_outline_rules(options));
    prune_outline(nodes, outline, &cuts);
    struct run *tree = &outline->run;
    SCOPED_VEC index_vec time_to = {0};
    for (uint32_t i = 0; i < nodes->count; i++) {
        const struct pruned_node *node = &nodes->items[i];
        VEC_PUSH(time_to, node->is_in_match || node->leads_to_match ? node->kept_as : i);
        if (VEC_LAST(time_to) != i) {
            tree->nodes.items[node->kept_as].time.self += tree->nodes.items[i].time.self;
            columns_add(&tree->columns, node->kept_as, &tree->columns, i, NESTED);
        }
        if (!is_kept(nodes, i))
            empty_node(tree, i);
    }
    move_sources(outline, time_to.items);
}
