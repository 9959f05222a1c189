/* TAU's file formats, for one thread at a time. Safe in a signal handler. Each gives 0 or ENOMEM. */
#pragma once

#include "profile/tau/sample_rows.h"

struct tau_file {
    struct tau_rows *rows;
    uint32_t thread;             /* below tau_thread_count */
    struct tau_samples *samples; /* NULL for a file without them */
};

/* profile.N.C.T. This is a file_writer for a struct tau_file. */
int tau_write_file(struct output *output, const void *file);

/* The ids that the earlier parts of one snapshot file gave to row names. Zeroed for a new file. */
struct tau_snapshot_ids {
    bool has_head;
    struct names rows;
    struct names events;
};

/* One part to append to snapshot.N.C.T. */
int tau_write_snapshot(struct output *output, struct tau_rows *rows, uint32_t thread, struct text label,
                       struct tau_snapshot_ids *ids);
