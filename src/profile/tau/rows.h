/* A profile as TAU sees it: for each thread, flat rows, "a => b" rows and event rows. Safe in a signal
 * handler. The functions that give a bool give false when memory has run out. */
#pragma once

#include "base/map.h"
#include "profile/derive.h"

#define TAU_ROOT_NAME ".TAU application"
#define TAU_THROTTLED_MARK "[THROTTLED]"
/* Our own. A group leaves the names as they are, and TAU's tools accept any. */
#define TAU_ESTIMATED_GROUP "PHASE_ESTIMATED"

enum tau_paths { TAU_PATHS_NONE, TAU_PATHS_PHASE, TAU_PATHS_CALL };

struct tau_layout {
    enum tau_paths paths;
    uint32_t depth; /* the names in a call path, at least 2 */
};

static inline struct tau_layout tau_layout_of(const struct process *process) {
    const uint32_t depth = process->tau_path_depth;
    return (struct tau_layout){depth == 0   ? TAU_PATHS_PHASE
                               : depth == 1 ? TAU_PATHS_NONE
                                            : TAU_PATHS_CALL,
                               MAX(depth, 2)};
}

struct tau_row {
    uint32_t node; /* the first of those that it adds up */
    bool is_path;
    bool is_phase;
    bool is_throttled;
    bool is_estimated;
    uint64_t calls;
    uint64_t child_calls;
    uint64_t self;
    uint64_t total;
};

struct tau_event_row {
    uint32_t name;
    uint32_t node; /* its context, or NONE for the row without one */
    struct statistics values;
};

/* Of one node. */
struct tau_children {
    uint32_t count;
    uint32_t context; /* a number for what stands before their names in an "a => b" row */
    uint64_t calls;
    uint64_t total;
};

/* Tells which regions get rows, by the index of their name. */
struct tau_row_filter {
    bool (*passes)(uint32_t name, const void *context);
    const void *context;
};

/* Working memory, prepared once for all threads. Links hold an index + 1, so 0 is "none". Zeros are never
 * stored, so that the pages for a long run of leaves, or of names that stand once, take no memory. */
struct tau_rows {
    const struct profile *profile;
    struct tau_layout layout;
    const struct tau_row_filter *filter; /* the caller's to set; NULL for all rows */
    uint32_t metric;                     /* an index, or WALL_TIME */
    VEC(struct tau_children) children;   /* by node */
    index_vec outer;                     /* from derive_recursion; empty until a row has several nodes */
    index_vec next_namesake;             /* by node */
    index_vec first_namesake;            /* by name */
    index_vec row_of_context;
    index_vec first_event; /* by thread */
    index_vec next_event;
    index_vec path;
    struct map path_ids;
    VEC(struct tau_row) path_rows;
    VEC(struct tau_event_row) events; /* the result of tau_rows_collect_events */
};

/* `rows` is zeroed, or was prepared before and lends its memory. Call tau_rows_free at last, even if this
 * fails. */
bool tau_rows_prepare(struct tau_rows *rows, const struct profile *profile, struct tau_layout layout,
                      uint32_t metric);
void tau_rows_free(struct tau_rows *rows);

/* Their amounts are nanoseconds then, which TAU gives as microseconds. */
static inline bool tau_rows_are_times(const struct tau_rows *rows) {
    return rows->metric == WALL_TIME || rows->profile->metrics.items[rows->metric].unit == UNIT_NANOSECONDS;
}

typedef void tau_row_visitor(struct tau_rows *rows, const struct tau_row *row, void *context);
bool tau_rows_each(struct tau_rows *rows, uint32_t thread, tau_row_visitor *visit, void *context);
bool tau_rows_collect_events(struct tau_rows *rows, uint32_t thread);

/* These leave the nodes whose names make up a row's path in rows->path, innermost first. */
bool tau_rows_trace(struct tau_rows *rows, const struct tau_row *row);
bool tau_rows_trace_event(struct tau_rows *rows, const struct tau_event_row *row);
