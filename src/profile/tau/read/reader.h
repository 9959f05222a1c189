/* What the three steps of reading a TAU file share: collecting rows, placing them in a tree, and events.
 *
 * Names and contexts keep their ids from file to file, and their state is valid only with the current stamp.
 * Until a thread is finished, its nodes and events hold such name ids, and node indexes that count from its
 * root. */
#pragma once

#include "base/map.h"
#include "profile/derive.h"
#include "profile/tau/read/parse.h"
#include "profile/tau/read/read.h"

/* Besides enum node_flag: a sample, call-site or parameter row, whose time another row counts already. */
enum { ROW_REPEATS_TIME = 1 << 30 };
enum { THREAD_ROOT = 0, EMPTY_CONTEXT = 0 };

struct row_figures {
    uint64_t calls;
    uint64_t self_ns;
    uint64_t total_ns;
};

struct tau_name {
    const struct name *name;
    uint32_t rank_stamp;
    uint32_t index; /* in the profile of that rank */
    uint32_t stamp; /* this and the rest: as a region of the current file */
    uint32_t group;
    uint32_t flags;
    bool has_flat_row;
    bool has_callees; /* it stands before an arrow */
    struct row_figures flat;
    struct row_figures in_paths;
};

/* The names before the last in a path. Cut paths and phases let several rows end in the same context. */
struct tau_context {
    uint32_t stamp;
    uint32_t node;          /* the one that gets the rows of this context as children, or NONE */
    uint32_t first_waiting; /* the rows that wait for that node */
    bool is_claimed;
};

struct path_row {
    struct row_figures figures;
    uint32_t name;
    uint32_t context;
    uint32_t length;
    uint32_t path;     /* where its names start in `paths` */
    uint32_t leads[2]; /* the contexts that are its whole path, and its path less the first name; or NONE */
    uint32_t next_waiting;
};

enum tau_oddity {
    ODD_FLAT,
    ODD_PHASES,
    ODD_POOLED,
    ODD_ORPHAN,
    ODD_REPEAT,
    ODD_TIME,
    ODD_SUM,
    ODD_EVENT,
    ODDITIES
};

struct tau_reader {
    struct names table;
    VEC(struct tau_name) names;
    struct map context_ids; /* from a context and a name to the longer context */
    VEC(struct tau_context) contexts;
    uint32_t root_name;
    uint32_t stamp;
    uint32_t rank_stamp;

    struct profile *profile; /* this and the rest: of the current file */
    uint32_t first_node;
    index_vec regions;
    VEC(struct path_row) rows;
    index_vec paths;
    index_vec pending;
    figure_vec sums;
    uint32_t depth; /* the most names in a path */
    bool has_phases;
    uint64_t oddities[ODDITIES];
};

static inline struct profile_node *tau_node(const struct tau_reader *reader, uint32_t node) {
    return &reader->profile->nodes.items[reader->first_node + node];
}

static inline uint64_t *tau_self_ns(const struct tau_reader *reader, uint32_t node) {
    return &reader->profile->stated_self_ns.items[reader->first_node + node];
}

static inline uint32_t tau_node_count(const struct tau_reader *reader) {
    return (uint32_t)reader->profile->nodes.count - reader->first_node;
}

/* timers.c */
uint32_t tau_name_id(struct tau_reader *reader, struct text text);
/* Takes the first name off a path, and says whether more follow. */
bool tau_take_name(struct text *path, struct text *name);
/* NULL unless a timer of the current file has that name. */
const struct tau_name *tau_find_region(const struct tau_reader *reader, struct text text);
bool tau_collect_rows(struct tau_reader *reader, struct tau_parser *parser);

/* tree.c */
uint32_t tau_add_node(struct tau_reader *reader, uint32_t parent, uint32_t name, struct row_figures figures);
void tau_build_tree(struct tau_reader *reader);

/* events.c */
bool tau_collect_events(struct tau_reader *reader, struct tau_parser *parser);
