/* A run's tree with its repetition folded away. Siblings that form a series become one node, named like
 * "Iteration #", and their subtrees merge by name. */
#pragma once

#include "analysis/choice.h"
#include "profile/run/numbering.h"

enum { LONG_SERIES = 10 };

struct outline_rules {
    uint32_t fewest_members;            /* that make a series fold; UINT32_MAX folds none */
    uint32_t depth;                     /* anything deeper becomes self time of its ancestor at this depth */
    bool merges_recursion;              /* a region or series that nests in itself becomes one node */
    const struct view_options *options; /* may be NULL. A series stays apart if --match picks members of it */
};

struct outline_node {
    uint32_t source; /* the first of the run's nodes that it stands for */
    uint32_t depth;
    uint32_t members; /* the distinct names of a series; else 0 */
    uint32_t lowest;  /* the names with the lowest and the highest number */
    uint32_t highest;
    bool is_recursive;
    bool is_shared; /* threads divided its members among them, so its busiest times are estimates */
};

struct outline {
    struct run run; /* a model for the other models, with no records; the source's names keep their indexes */
    VEC(struct outline_node) nodes; /* beside run.nodes */
    index_vec node_of;              /* by the source's node */
    index_vec next_source;          /* by the source's node: the next with the same node_of, or NONE */
    struct arena storage;
};

/* What --depth, --min-percent and --match ask for. */
struct outline_rules usual_outline_rules(const struct view_options *options);
/* Fills a zeroed outline, which must not outlive the source. Takes linear time. */
void outline_build(struct outline *outline, const struct run *source, struct outline_rules rules);
void outline_free(struct outline *outline);

/* True if --match picks the node's name, or the members of its series. */
bool outline_node_matches(const struct outline *outline, uint32_t node, const struct view_options *options);

/* Like "Step #", for the series that a name of the run belongs to. It lasts until the buffer's next use. */
struct text series_label(const struct run *run, uint32_t member, char_vec *buffer);

/* The routine or loop that a node is the timer of, or NULL. */
static inline const struct code_parts *outline_code(const struct outline *outline, uint32_t node) {
    const struct outline_node *detail = &outline->nodes.items[node];
    return region_code(&outline->run.regions,
                       detail->members > 0 ? detail->lowest : outline->run.nodes.items[node].name);
}

/* Replaces `sources` with the run's nodes that the node stands for. */
void outline_list_sources(const struct outline *outline, uint32_t node, index_vec *sources);

/* Children that ran side by side on different threads can add up to more than this. */
static inline uint128 time_in_children(const struct run_node *node) {
    return node->time.busiest_total - MIN(node->time.busiest_self, node->time.busiest_total);
}
