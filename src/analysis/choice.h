/* Which rows to show, and in what order: the options that all views and exports share. */
#pragma once

#include "profile/run/run.h"

enum sort_key { SORT_USUAL, SORT_TOTAL, SORT_SELF, SORT_CALLS, SORT_NAME, SORT_FIRST };

struct view_options {
    uint32_t depth;     /* UINT32_MAX for no limit */
    double min_percent; /* negative to let the view choose what fits */
    enum sort_key sort;
    const char *match; /* or NULL */
};

#define USUAL_VIEW_OPTIONS ((struct view_options){.depth = UINT32_MAX, .min_percent = -1})

/* Then not even series and recursion are folded. */
static inline bool wants_every_row(const struct view_options *options) {
    return options->min_percent == 0;
}

/* True without --match, or if the name contains its text or fits it as a pattern with * and ?, in any letter
 * case. A series' name like "Step #" picks its members. A routine's label and its "file:line" count as its
 * name too. */
bool name_matches(const struct view_options *options, const char *name);

/* What order_rows should go by. */
static inline double sort_weight(enum sort_key key, uint128 total_ns, uint128 self_ns, uint64_t calls) {
    return (double)(key == SORT_CALLS ? calls : key == SORT_SELF ? self_ns : total_ns);
}

static inline double node_weight(const struct run_node *node, enum sort_key key) {
    return sort_weight(key, node->time.busiest_total, node->time.busiest_self, node->calls);
}

struct candidate {
    uint32_t item;  /* the caller's own index */
    uint32_t first; /* lower for what appeared earlier in the run; also settles ties */
    const struct name *name;
    double weight;  /* the heaviest are shown */
    double percent; /* what --min-percent is compared with */
};

typedef VEC(struct candidate) candidate_vec;

/* Moves the rows to show to the front, in their order, and gives their number. They are those that reach
 * --min-percent or, without that option, the `usual_count` heaviest. */
size_t choose_rows(candidate_vec *rows, const struct view_options *options, size_t usual_count);
/* By name or by first appearance if the key says so, and else heaviest first. */
void order_rows(struct candidate *rows, size_t count, enum sort_key key);
