/* Narrows a profile to some of its threads, so that nothing after it needs to know of --thread. */
#pragma once

#include "profile/derive.h"
#include "profile/files/selection.h"

/* Memory that serves one rank after another. A zeroed one is ready. */
struct thread_filter {
    struct profile kept;
    index_vec new_index; /* by the original's node; NONE if it was dropped */
    index_vec stand_in;  /* by the original's node: its latest stand-in */
    index_vec path;
};

/* The profile without the other threads and the records of their nodes, or NULL if no thread is left. It is
 * valid as long as the original, and until the next call. Enclosing nodes that are dropped leave stand-ins
 * without calls or self time, so a worker's regions keep their paths. Samples go by their own thread's
 * number, even if that thread has no tree. */
const struct profile *filter_threads(struct thread_filter *filter, const struct profile *profile,
                                     const struct selection *threads);
void thread_filter_free(struct thread_filter *filter);
