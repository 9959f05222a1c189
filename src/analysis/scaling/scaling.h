/* One program on several sizes of ranks and threads. Regions are matched, and their times taken, as in a
 * comparison. The runs of one size make a point, and are averaged. The smallest point is the base.
 *
 * A region's ideal time is its time at the base, divided by the growth in cores unless the scaling is weak.
 * Its loss is its time beyond that. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/scaling/size.h"

/* What one run shows while its ranks are merged. Make it with scaling_reader_for. */
struct scaling_reader {
    struct spreads totals;
    struct spreads selves;
    uint32_t ranks;
};

struct scaling_reader scaling_reader_for(const struct view_options *options);
/* A run_source's visit, with the reader as its context. */
void scaling_see_rank(const struct run *run, const struct merged_rank *rank, void *context);
void scaling_reader_free(struct scaling_reader *reader);

/* A region's self time over the ranks. */
struct rank_times {
    double slowest_ns;
    double mean_ns;
};

struct scaled_run {
    const char *folder;
    struct run_size size;
    bool is_size_stated;
    struct run_size in_profile;
    double busy_cores;
    double slowest_rank_ns;
    uint32_t point;
    VEC(struct rank_times) over_ranks; /* by region; it may end early */
};

struct scaling_point {
    struct run_size size;
    uint32_t runs;
    double least_ns; /* of the whole of one of its runs */
    double most_ns;
};

/* The self time of a construct that works, in one run, below one region. */
struct teamwork {
    uint32_t run;
    uint32_t construct;
    uint32_t around; /* the nearest region above it that is no such construct */
    double ns;
};

/* A zeroed one is empty, and is of strong scaling. */
struct scaling {
    bool is_weak;
    struct comparison comparison;
    VEC(struct scaled_run) runs;      /* beside the comparison's */
    VEC(struct scaling_point) points; /* the smallest first, once finished */
    VEC(struct teamwork) teamwork;
    bool has_dissolved_constructs; /* those that the base lacks count for the regions around them */
};

enum { BASE_POINT = 0 };

static inline uint32_t last_point(const struct scaling *scaling) {
    return (uint32_t)scaling->points.count - 1;
}

static inline const struct name *region_name(const struct scaling *scaling, uint32_t region) {
    return scaling->comparison.regions.items[region].name;
}

/* Keeps what it needs, so that the run and its reader may be freed. `folder` must last. `stated` is zeroed
 * unless the user gave the size. */
void scaling_add(struct scaling *scaling, const char *folder, struct run_size stated, const struct run *run,
                 const struct scaling_reader *reader, const struct view_options *options);
/* Call after the last run. */
void scaling_finish(struct scaling *scaling);
void scaling_free(struct scaling *scaling);

/* A measure of the comparison in one run. */
double measured_in_run(const struct scaling *scaling, size_t run, uint32_t region, uint32_t measure);
/* Its mean over the runs of a point. */
double measured_at(const struct scaling *scaling, uint32_t point, uint32_t region, uint32_t measure);
bool ran_at(const struct scaling *scaling, uint32_t point, uint32_t region);
