/* A metric is something other than wall time that is measured for each node, such as CPU time or page faults.
 * A profile describes its own metrics, so merging, views and exports know none of them by name. */
#pragma once

#include "profile/records.h"

struct profile;

/* In place of a metric's index. Wall time is kept in the node. */
#define WALL_TIME (NONE - 1)

enum { MAX_METRICS = 16 };

/* A later release's unit is shown as a count, and its combination as a sum. */
enum metric_unit { UNIT_COUNT, UNIT_NANOSECONDS, UNIT_BYTES };
enum combination { COMBINE_SUM, COMBINE_MEAN, COMBINE_MOST };

struct metric_declaration {
    const char *name;  /* as in TAU_METRICS, JSON and TAU's folders */
    const char *title; /* for the head of a column */
    enum metric_unit unit;
    enum combination over_threads; /* COMBINE_MOST or COMBINE_SUM */
    enum combination over_ranks;
};

/* A declaration, with its texts as names of the profile. */
struct metric {
    uint32_t name;
    uint32_t title;
    uint32_t unit;
    uint32_t over_threads;
    uint32_t over_ranks;
};

/* Includes the node's children. */
struct metric_value {
    uint64_t total;
};

/* Files and exports also have this one in fields of their own. */
extern const struct metric_declaration cpu_time_metric;

/* For a profile that has all its nodes. Gives the new column, zeroed, which is valid until the next call;
 * NULL when memory has run out. */
struct metric_value *profile_add_metric(struct profile *profile,
                                        const struct metric_declaration *declaration);
/* The metric's index, or NONE. */
uint32_t profile_find_metric(const struct profile *profile, const char *name);
/* UNAVAILABLE if it was not measured. */
uint64_t node_cpu_ns(const struct profile *profile, size_t node);
