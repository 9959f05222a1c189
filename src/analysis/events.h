/* The values of each event, pooled over ranks and threads: in all, and by the node that was open. */
#pragma once

#include "analysis/pruning.h"

struct event_sum {
    uint32_t subject; /* the event's name, or a context's node */
    uint32_t next;    /* an event's first context, or a context's next; NONE at the end */
    struct statistics values;
};

struct event_sums {
    VEC(struct event_sum) events;
    VEC(struct event_sum) contexts;
    uint64_t values;
};

/* Fills zeroed sums. Contexts are nodes of the outline; without one there are none. With `pruned`, only the
 * values in nodes that are kept count. */
void events_sum(struct event_sums *sums, const struct run *run, const struct outline *outline,
                const pruning *pruned);
void events_free(struct event_sums *sums);

/* Both replace the list with rows that are weighed by their count, or by their sum if --sort names a time.
 * The first lists what --match picks. */
void events_list(const struct event_sums *sums, const struct run *run, const struct view_options *options,
                 candidate_vec *list);
void events_list_contexts(const struct event_sums *sums, const struct event_sum *event,
                          const struct run *tree, enum sort_key sort, candidate_vec *list);

/* Removes TAU's events on allocated blocks, which the reports on memory tell of in better words. */
void drop_events_of_blocks(candidate_vec *list);
