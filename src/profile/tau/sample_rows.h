/* A profile's samples as the rows that TAU gives its own: see marks.h. Safe in a signal handler. */
#pragma once

#include "profile/tau/rows.h"
#include "profile/tau/sampled_frames.h"

/* One name of a path, and so the row that ends there. */
struct tau_sample_row {
    uint32_t parent; /* NONE for a flat row, and for the timers that a path begins with */
    const struct name *name;
    uint32_t kind;
    uint32_t last_sample; /* that it has counted, plus 1 */
    uint64_t length;      /* of its whole name */
    uint64_t count;
    uint64_t cpu_ns;
};

/* A zeroed one has no samples. */
struct tau_samples {
    /* Threads that were sampled but have no regions get files too, which follow those of the profile's. */
    uint32_t added_threads;
    index_vec thread_of; /* by sample: the index of its file */
    struct sampled_frames frames;

    VEC(struct tau_sample_row) rows; /* this and the rest: of the latest thread */
    size_t row_count;                /* of those that are written */
    uint64_t bytes;
    struct map row_index;
    struct names names;
    char *text;
};

/* Leaves them without samples if memory runs out. Call tau_samples_free at last. */
void tau_samples_prepare(struct tau_samples *samples, const struct profile *profile, tau_locator *locate,
                         void *context);
void tau_samples_free(struct tau_samples *samples);

/* How many files the profile has, and the thread number of each. `samples` may be NULL. */
static inline uint32_t tau_thread_count(const struct profile *profile, const struct tau_samples *samples) {
    return (uint32_t)profile->threads.count + (samples ? samples->added_threads : 0);
}

static inline uint32_t tau_thread_number(const struct profile *profile, uint32_t thread) {
    const uint32_t last = (uint32_t)profile->threads.count - 1;
    return profile->threads.items[MIN(thread, last)].number + (thread - MIN(thread, last));
}

/* Makes the rows of one file, and gives the time of its samples. There are none if memory runs out. */
uint64_t tau_samples_collect(struct tau_samples *samples, struct tau_rows *rows, uint32_t thread);
void tau_put_sample_rows(struct output *output, struct tau_rows *rows, const struct tau_samples *samples);
