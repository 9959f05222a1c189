/* What the steps of reading a TAU file share: collecting rows, placing them in a tree, samples and events.
 *
 * Names and contexts keep their ids from file to file, and their state is valid only with the current stamp.
 * Until a thread is finished, its nodes and events hold such name ids, and node indexes that count from its
 * root. */
#pragma once

#include "base/map.h"
#include "profile/derive.h"
#include "profile/tau/read/parse.h"
#include "profile/tau/read/read.h"

#define CALL_SITE_MARK "[CALLSITE] "

/* Besides enum node_flag: a call-site or parameter row, whose time another row counts already. */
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
    uint32_t node; /* once it is placed */
};

/* A row that ends in a sample. */
struct sample_row {
    struct row_figures figures;
    uint32_t context; /* the path of its timer */
    uint32_t timer;   /* the last name of that, or NONE */
    uint32_t place;   /* these two are indexes into the reader's places, or NONE */
    uint32_t start;
    uint32_t stack; /* these two as in struct sample */
    uint32_t reach;
    bool is_flat;
    bool is_summary;  /* it ends in one instead */
    bool has_summary; /* anywhere in its path */
};

/* Where the timers of one file have their nodes. */
struct timer_nodes {
    struct map by_context; /* these two hold an index into the profile's nodes, plus 1 */
    struct map by_name;    /* of several, the one with the most self time */
    struct map has_several;
};

struct sample_reader {
    VEC(struct sample_row) rows; /* of the current file */
    index_vec frames;            /* of the current row: places, the outermost first */
    struct map calls;            /* the rest is of the current rank; this by caller and place */
    struct timer_nodes first_thread;
    uint64_t unwind_depth;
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
    ODD_SAMPLE_PLACE,
    ODD_SAMPLE_TIMER,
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
    struct tau_places places;
    struct sample_reader samples;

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

static inline void tau_add_figures(struct row_figures *sum, struct row_figures figures) {
    sum->calls += figures.calls;
    sum->self_ns += figures.self_ns;
    sum->total_ns += figures.total_ns;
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

/* samples.c, in the order of their use */
void tau_begin_samples(struct tau_reader *reader);
/* `rest` is the row's name from its first mark on. */
void tau_add_sample_row(struct tau_reader *reader, uint32_t context, uint32_t timer, struct text rest,
                        struct row_figures figures);
void tau_place_samples(struct tau_reader *reader, uint32_t thread);
void tau_free_samples(struct sample_reader *samples);

/* events.c */
bool tau_collect_events(struct tau_reader *reader, struct tau_parser *parser);
