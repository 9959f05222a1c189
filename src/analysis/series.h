/* The members of one series in numeric order, their trend, and what explains those that stand out. Times are
 * those of the busiest threads, summed over ranks. */
#pragma once

#include "analysis/outline.h"
#include "analysis/trend.h"

struct series_point {
    uint32_t name;
    bool is_outlier;
    double number;
    uint64_t calls;
    uint128 ns;
};

struct series_outlier {
    uint32_t point;
    /* The outline's node that accounts for most of the excess: one below the series, or the series itself if
     * the members' own time does. NONE if nothing accounts for half. */
    uint32_t cause;
    double excess_ns; /* over the trend; negative for a quick one */
    double cause_excess_ns;
    /* If one rank was slow and the others waited for it, the cause is where it was slow, in this point or the
     * one before. Its excess counts once for each rank, like the other times. Else NONE. */
    uint32_t slow_rank;
    uint32_t slow_point;
};

struct series {
    VEC(struct series_point) points;
    struct statistics ns; /* of the points */
    struct trend trend;
    size_t outlier_count;
    VEC(struct series_outlier) outliers; /* the largest of them, largest first */
};

/* Lists the series of an outline that --depth and --match leave. One matching member is enough. */
void series_list(const struct outline *outline, const struct run *source, const struct view_options *options,
                 candidate_vec *list);

/* Fills a zeroed series from an outline's node that has members. */
void series_build(struct series *series, const struct outline *outline, const struct run *source,
                  uint32_t node, size_t most_outliers);
void series_free(struct series *series);
