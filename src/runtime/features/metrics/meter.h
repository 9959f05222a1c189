/* A meter reads one metric for a thread: a figure that only rises, such as the CPU time used so far. It knows
 * nothing of nodes; metrics.c reads it at each start and stop, and makes a column of the differences. A
 * collector is a file's list of meters, and joins the others with REGISTER(collector, name). */
#pragma once

#include "base/registry.h"
#include "profile/metrics.h"
#include "runtime/process/perf_event.h"

/* One meter on one thread. */
struct probe {
    const struct meter *meter;
    uint32_t tid;
    struct perf_event event; /* for `open` to fill in, if the meter needs one */
};

struct reading {
    uint64_t value;  /* or UNAVAILABLE */
    bool is_partial; /* the hardware was shared, and did not count all the time */
};

/* All three functions may change errno, and must be safe in a signal handler. */
struct meter {
    const struct metric_declaration *metric; /* its name is the one for TAU_METRICS */
    /* `is_own` says that this is the probe's thread. If it is not, that thread is running on. */
    struct reading (*read)(const struct probe *probe, bool is_own);
    /* Both or neither. `open` runs on the probe's thread, and gives NULL, or else why it cannot be done.
     * `close` runs when that thread ends, and in the child of a fork. */
    const char *(*open)(struct probe *probe);
    void (*close)(const struct probe *probe);
    uint32_t type, config; /* for functions that serve several meters */
};

struct collector {
    const struct meter *meters;
    size_t count;
};

DECLARE_REGISTRY(collector);
